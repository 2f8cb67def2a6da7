import { InputError } from '../../base/errors.js';
import type { JsonMap } from '../../base/json.js';
import { stringAt, type Path } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import { RULE_SET_TYPE_META, RULE_TEST_KIND } from '../../engine/rules-schema.js';
import { createValidator } from '../../engine/schema-check.js';
import { staticLookups } from '../../engine/static-lookups.js';
import { keyOf, kindName, groupVersionKindOf } from '../../kubernetes/objects.js';
import type { Lookups } from '../../rules/framework/lookups.js';
import { readDocuments } from '../../yaml/documents.js';
import { readExpectation, type Expectation } from './expectation.js';
import { ruleTestSchema, type RawTestCase, type RawRuleTest } from './schema.js';
import { TestDocument, type ReadSources } from './test-document.js';
import { readTestedRules, type TestedRules } from './tested-rules.js';

/** One test case: a create or an update, and its expected outcome. */
export interface TestCase {
  name: string;
  /** `file:line`. */
  location: string;
  object: JsonMap;
  old?: JsonMap;
  user: string;
  groups: string[];
  expectation: Expectation;
}

/** One RuleTest, with its rules, lookup objects and cases loaded. */
export interface Suite extends TestedRules {
  file: string;
  lookups: Lookups;
  cases: TestCase[];
}

/** How to read files, and the namespace in which no rule applies. */
export interface LoadTestsOptions {
  read: ReadSources;
  installNamespace: string;
}

const validateSchema = createValidator(ruleTestSchema);

/** Loads every RuleTest in the files. Throws one `InputError` that lists every problem with its file, line and key. */
export async function loadTests(files: readonly string[], options: LoadTestsOptions): Promise<Suite[]> {
  const suites: Suite[] = [];
  const problems: string[] = [];
  for (const file of files) {
    try {
      for (const document of await readTestDocuments(file, options.read)) {
        const suite = await readSuite(document, options.installNamespace);
        if (suite) suites.push(suite);
        problems.push(...document.problems);
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(error.message);
    }
  }
  if (problems.length > 0) throw new InputError(problems.join('\n'));
  return suites;
}

/**
 * Reads a file's RuleTests. RuleSets may share the file, and are skipped. Any other document is treated as a test, so
 * that a misspelled kind is reported.
 */
async function readTestDocuments(file: string, read: ReadSources): Promise<TestDocument[]> {
  const tests = (await read([file])).flatMap((source) =>
    readDocuments(source)
      .filter(({ value }) => value !== null && stringAt(value, ['kind']) !== RULE_SET_TYPE_META.kind)
      .map((yaml) => new TestDocument(source.name, yaml, read)),
  );
  if (tests.length === 0)
    throw new InputError(`${file}: the file holds no ${RULE_TEST_KIND}, so no case to run`);
  return tests;
}

async function readSuite(document: TestDocument, installNamespace: string): Promise<Suite | undefined> {
  const violations = validateSchema(document.yaml.value);
  // If the kind is wrong, report only that, since the other violations follow from it.
  const kindViolations = violations.filter(({ at }) => at[0] === 'kind');
  for (const { at, message } of kindViolations.length > 0 ? kindViolations : violations)
    document.refuse(at, message);
  if (violations.length > 0) return undefined;
  const raw = document.yaml.value as unknown as RawRuleTest;

  const rules = await readTestedRules(document, raw, installNamespace);
  const objects: JsonMap[][] = [];
  for (const [index, given] of (raw.objects ?? []).entries()) {
    const found = await document.readObjectsAt(['objects', index], given);
    if (found?.length === 0) document.refuse(['objects', index], 'it holds no objects');
    objects.push(found ?? []);
  }
  const cases: TestCase[] = [];
  for (const [index, rawCase] of raw.cases.entries()) {
    const testCase = await readCase(document, ['cases', index], rawCase);
    if (testCase) cases.push(testCase);
  }
  return (
    rules && { ...rules, file: document.file, lookups: staticLookups(rules.ruleSet, objects.flat()), cases }
  );
}

async function readCase(document: TestDocument, at: Path, raw: RawTestCase): Promise<TestCase | undefined> {
  const { name, user = '', groups = [] } = raw;
  const object = await document.readObjectAt([...at, 'object'], raw.object);
  const old = raw.old === undefined ? undefined : await document.readObjectAt([...at, 'old'], raw.old);
  const expectation = await readExpectation(document, [...at, 'expect'], raw.expect);
  if (!object) return undefined;
  if (old && identityOf(old) !== identityOf(object))
    document.refuse(
      [...at, 'old'],
      `an update keeps kind, namespace and name, but old is ${identityOf(old)} and object is ${identityOf(object)}`,
    );
  return { name, location: document.yaml.locate(at), object, old, user, groups, expectation };
}

function identityOf(object: JsonMap): string {
  return `${kindName(groupVersionKindOf(object))} ${quote(keyOf(object))}`;
}
