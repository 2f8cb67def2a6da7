import { collectFiles, type FileFilter } from '../../base/collect-files.js';
import type { Outcome, RuleResult } from '../../engine/apply-rule.js';
import { runRules } from '../../engine/run-rules.js';
import { namespaceInAdmission } from '../../engine/scope.js';
import { kindName } from '../../kubernetes/objects.js';
import { namespaceFinder } from '../../rules/framework/namespace.js';
import { writeOf } from '../offline-write.js';
import { mismatchesOf, type Mismatch } from './compare.js';
import { loadTests, type LoadTestsOptions, type Suite, type TestCase } from './load-tests.js';
import type { DeclaredRule } from './tested-rules.js';

/** What came of one case. It passed if it has no mismatch. */
export interface CaseResult {
  name: string;
  /** `file:line`. */
  location: string;
  mismatches: Mismatch[];
  ruleResults: RuleResult[];
  /** Why a cluster might answer otherwise, or the case proves less than it seems to. */
  warnings: string[];
}

/** What came of one run. */
export interface TestRun {
  suites: { file: string; cases: CaseResult[] }[];
  /** The rules that changed and denied nothing, in all the tests that name their file. */
  idleRules: DeclaredRule[];
  /** From finding the tests, and from loading their rules. */
  warnings: string[];
}

const TEST_FILES: FileFilter = {
  include: /\.test\.ya?ml$/i,
  description: '*.test.yaml file, so no case to run',
};
const ACTED_OUTCOMES: readonly Outcome[] = ['patched', 'denied', 'would-patch', 'would-deny'];

/** Runs the tests in files and folders. If any cannot be loaded, none is run and the `InputError` says why. */
export async function runTests(paths: readonly string[], options: LoadTestsOptions): Promise<TestRun> {
  const skipWarnings: string[] = [];
  const loaded = await loadTests(
    collectFiles(paths, TEST_FILES, (message) => skipWarnings.push(message)),
    options,
  );
  const idle = new Map(loaded.flatMap(({ declared }) => declared.map((rule) => [rule.id, rule] as const)));
  const suites: TestRun['suites'] = [];
  for (const suite of loaded) {
    const cases: CaseResult[] = [];
    for (const testCase of suite.cases) cases.push(await runCase(testCase, suite, options.installNamespace));
    const acted = new Set(
      cases.flatMap(({ ruleResults }) => ruleResults.filter(hasActed).map(({ rule }) => rule.name)),
    );
    for (const { id, name } of suite.declared) if (acted.has(name)) idle.delete(id);
    suites.push({ file: suite.file, cases });
  }
  const warnings = new Set(loaded.flatMap(({ ruleSet }) => ruleSet.warnings));
  return { suites, idleRules: [...idle.values()], warnings: [...skipWarnings, ...warnings] };
}

function hasActed({ outcome }: RuleResult): boolean {
  return ACTED_OUTCOMES.includes(outcome);
}

async function runCase(
  { name, location, object, old, user, groups, expectation }: TestCase,
  { ruleSet, lookups }: Suite,
  installNamespace: string,
): Promise<CaseResult> {
  const write = writeOf(object, old, 'default');
  const result = await runRules(
    ruleSet,
    {
      ...write,
      user,
      userGroups: groups,
      lookups,
      findNamespace: namespaceFinder(write.namespace, lookups),
      isNamespaceAssumed: namespaceInAdmission(object) === '',
    },
    { installNamespace },
  );
  const { ruleResults } = result;
  const warnings =
    ruleResults.length > 0 ? ruleResults.flatMap(warningsOf) : [`no rule matches ${kindName(write)}`];
  return { name, location, mismatches: mismatchesOf(expectation, object, result), ruleResults, warnings };
}

/** Leaves out those that only announce an edit, which would bury the ones that matter. */
function warningsOf({ rule, outcome, edits, warnings, missingLookups = [] }: RuleResult): string[] {
  const editWarnings = new Set(edits.map(({ warning }) => warning));
  const otherWarnings = warnings.filter((warning) => !editWarnings.has(warning));
  const subject = outcome.startsWith('would-') ? `${rule.name} (mode: warn)` : rule.name;
  const missingObjectsWarning = `a cluster's result may differ; objects has no ${missingLookups.join(', ')}`;
  return [
    ...otherWarnings.map(rewordForRuleTest),
    ...(missingLookups.length > 0 ? [missingObjectsWarning] : []),
  ].map((warning) => `${subject}: ${warning}`);
}

/** Rewords the engine's advice, which names flags for which a test has keys. */
export function rewordForRuleTest(text: string): string {
  return text
    .replaceAll('; pass -n', '; give it a metadata.namespace')
    .replaceAll('; pass it in --objects, or serve with --cluster', '; add it to objects')
    .replaceAll('; pass --objects with ', '; add to objects: ');
}
