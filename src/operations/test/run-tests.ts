import { filesAt, type FileKind } from '../../base/files-at.js';
import type { Outcome, Step } from '../../engine/carry-out.js';
import { runRules } from '../../engine/run-rules.js';
import { namespaceInAdmission } from '../../engine/scope.js';
import { kindName } from '../../kubernetes/objects.js';
import { namespaceFinder } from '../../rules/namespace.js';
import { writeOf } from '../offline-write.js';
import { mismatchesOf, type Mismatch } from './compare.js';
import { loadTests, type LoadTestsOptions, type Suite, type TestCase } from './load-tests.js';
import type { DeclaredRule } from './tested-rules.js';

/** What came of one case. It passed if it has no mismatch. */
export interface CaseResult {
  name: string;
  /** `file:line`. */
  place: string;
  mismatches: Mismatch[];
  steps: Step[];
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

const TEST_FILES: FileKind = { wanted: /\.test\.ya?ml$/i, called: '*.test.yaml file, so no case to run' };
const ACTING: readonly Outcome[] = ['patched', 'denied', 'would-patch', 'would-deny'];

/** Runs the tests in files and folders. If any cannot be loaded, none is run and the `InputError` says why. */
export async function runTests(paths: readonly string[], options: LoadTestsOptions): Promise<TestRun> {
  const passedOver: string[] = [];
  const loaded = await loadTests(
    filesAt(paths, TEST_FILES, (message) => passedOver.push(message)),
    options,
  );
  const idle = new Map(loaded.flatMap(({ declared }) => declared.map((rule) => [rule.id, rule] as const)));
  const suites: TestRun['suites'] = [];
  for (const suite of loaded) {
    const cases: CaseResult[] = [];
    for (const testCase of suite.cases) cases.push(await runCase(testCase, suite, options.installNamespace));
    const acted = new Set(cases.flatMap(({ steps }) => steps.filter(isActing).map(({ rule }) => rule.name)));
    for (const { id, name } of suite.declared) if (acted.has(name)) idle.delete(id);
    suites.push({ file: suite.file, cases });
  }
  const warnings = new Set(loaded.flatMap(({ ruleSet }) => ruleSet.warnings));
  return { suites, idleRules: [...idle.values()], warnings: [...passedOver, ...warnings] };
}

function isActing({ outcome }: Step): boolean {
  return ACTING.includes(outcome);
}

async function runCase(
  { name, place, object, old, user, groups, expectation }: TestCase,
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
  const { steps } = result;
  const warnings = steps.length > 0 ? steps.flatMap(warningsOf) : [`no rule matches ${kindName(write)}`];
  return { name, place, mismatches: mismatchesOf(expectation, object, result), steps, warnings };
}

/** Leaves out those that only announce an edit, which would bury the ones that matter. */
function warningsOf({ rule, outcome, edits, warnings, missingLookups = [] }: Step): string[] {
  const announcements = new Set(edits.map(({ warning }) => warning));
  const doubts = warnings.filter((warning) => !announcements.has(warning));
  const subject = outcome.startsWith('would-') ? `${rule.name} (mode: warn)` : rule.name;
  const lacking = `a cluster's result may differ; objects has no ${missingLookups.join(', ')}`;
  return [...doubts.map(inTestTerms), ...(missingLookups.length > 0 ? [lacking] : [])].map(
    (warning) => `${subject}: ${warning}`,
  );
}

/** Rewords the engine's advice, which names flags for which a test has keys. */
export function inTestTerms(text: string): string {
  return text
    .replaceAll('; pass -n', '; give it a metadata.namespace')
    .replaceAll('; pass it in --objects, or serve with --cluster', '; add it to objects')
    .replaceAll('; pass --objects with ', '; add to objects: ');
}
