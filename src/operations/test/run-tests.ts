import { collectFiles, type FileFilter } from '../../base/collect-files.js';
import type { Outcome, RuleResult } from '../../engine/apply-rule.js';
import { runRules } from '../../engine/run-rules.js';
import { kindName } from '../../kubernetes/objects.js';
import { namespaceFinder } from '../../rules/framework/namespace.js';
import { writeOf } from '../offline-write.js';
import { mismatchesOf, type Mismatch } from './compare.js';
import { loadTests, type LoadTestsOptions, type Suite, type TestCase } from './load-tests.js';
import type { DeclaredRule } from './tested-rules.js';

/** The result of one test case. The case passed if it has no mismatches. */
export interface CaseResult {
  name: string;
  /** `file:line`. */
  location: string;
  mismatches: Mismatch[];
  ruleResults: RuleResult[];
  /** Reasons why a cluster might give another result, or why the case proves less than it seems to. */
  warnings: string[];
}

/** The results of one `kube-usher test` run. */
export interface TestRun {
  suites: { file: string; cases: CaseResult[] }[];
  /** The rules that no case caused to patch or deny, across all the tests that load the rule's file. */
  idleRules: DeclaredRule[];
  /** Warnings from finding the test files and loading their rules. */
  warnings: string[];
}

const TEST_FILES: FileFilter = {
  include: /\.test\.ya?ml$/i,
  description: '*.test.yaml file, so no case to run',
};
const ACTED_OUTCOMES: readonly Outcome[] = ['patched', 'denied', 'would-patch', 'would-deny'];

/** Runs the tests in files and folders. If any cannot be loaded, none is run and the `InputError` says why. */
export async function runTests(
  paths: readonly string[],
  options: LoadTestsOptions & { enforce?: boolean },
): Promise<TestRun> {
  const skipWarnings: string[] = [];
  const loaded = await loadTests(
    collectFiles(paths, TEST_FILES, (message) => skipWarnings.push(message)),
    options,
  );
  const idle = new Map(loaded.flatMap(({ declared }) => declared.map((rule) => [rule.id, rule] as const)));
  const suites: TestRun['suites'] = [];
  for (const suite of loaded) {
    const cases: CaseResult[] = [];
    const ruleSet = options.enforce ? suite.ruleSet.enforced() : suite.ruleSet;
    for (const testCase of suite.cases)
      cases.push(await runCase(testCase, { ...suite, ruleSet }, options.installNamespace));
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
    },
    { installNamespace },
  );
  const { ruleResults } = result;
  const warnings =
    ruleResults.length > 0 ? ruleResults.flatMap(warningsOf) : [`no rule matches ${kindName(write)}`];
  return { name, location, mismatches: mismatchesOf(expectation, object, result), ruleResults, warnings };
}

/**
 * Returns a rule's warnings. Those that only announce an edit are left out, since they would bury the important ones.
 */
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

/** Rewords the engine's advice to name the keys of a RuleTest instead of command-line flags. */
export function rewordForRuleTest(text: string): string {
  return text
    .replaceAll('; pass -n', '; give it a metadata.namespace')
    .replaceAll('; pass it in --objects, or serve with --cluster', '; add it to objects')
    .replaceAll('; pass --objects with ', '; add to objects: ');
}
