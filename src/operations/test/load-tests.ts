import { InputError } from '../../base/errors.js';
import type { JsonMap } from '../../base/json.js';
import { stringAt, type Path } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import { RULE_SET_HEADER, RULE_TEST_KIND } from '../../engine/rules-schema.js';
import { schemaCheck } from '../../engine/schema-check.js';
import { staticLookups } from '../../engine/static-lookups.js';
import { keyOf, kindName, typeOf } from '../../kubernetes/objects.js';
import type { Lookups } from '../../rules/lookups.js';
import { readDocuments } from '../../yaml/documents.js';
import { readExpectation, type Expectation } from './expectation.js';
import { ruleTestSchema, type WrittenCase, type WrittenTest } from './schema.js';
import { TestDocument, type ReadSources } from './test-document.js';
import { readTestedRules, type TestedRules } from './tested-rules.js';

/** One write, and what must come of it. */
export interface TestCase {
  name: string;
  /** `file:line`. */
  place: string;
  object: JsonMap;
  old?: JsonMap;
  user: string;
  groups: string[];
  expectation: Expectation;
}

/** One RuleTest, with all that it names read in. */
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

const checkShape = schemaCheck(ruleTestSchema);

/** Loads every RuleTest in the files. The `InputError` has a line for every problem, with file, line and key. */
export async function loadTests(files: readonly string[], options: LoadTestsOptions): Promise<Suite[]> {
  const suites: Suite[] = [];
  const problems: string[] = [];
  for (const file of files) {
    try {
      for (const document of await testsIn(file, options.read)) {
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

/** A RuleSet may share a file with its tests. Any other document is taken for a test, so a typo is refused. */
async function testsIn(file: string, read: ReadSources): Promise<TestDocument[]> {
  const tests = (await read([file])).flatMap((source) =>
    readDocuments(source)
      .filter(({ value }) => value !== null && stringAt(value, ['kind']) !== RULE_SET_HEADER.kind)
      .map((yaml) => new TestDocument(source.name, yaml, read)),
  );
  if (tests.length === 0)
    throw new InputError(`${file}: the file holds no ${RULE_TEST_KIND}, so no case to run`);
  return tests;
}

async function readSuite(document: TestDocument, installNamespace: string): Promise<Suite | undefined> {
  const violations = checkShape(document.yaml.value);
  // The keys of some other kind of document are not worth listing.
  const ofKind = violations.filter(({ at }) => at[0] === 'kind');
  for (const { at, message } of ofKind.length > 0 ? ofKind : violations) document.refuse(at, message);
  if (violations.length > 0) return undefined;
  const written = document.yaml.value as unknown as WrittenTest;

  const rules = await readTestedRules(document, written, installNamespace);
  const objects: JsonMap[][] = [];
  for (const [index, given] of (written.objects ?? []).entries()) {
    const found = await document.objectsAt(['objects', index], given);
    if (found?.length === 0) document.refuse(['objects', index], 'it holds no objects');
    objects.push(found ?? []);
  }
  const cases: TestCase[] = [];
  for (const [index, writtenCase] of written.cases.entries()) {
    const testCase = await readCase(document, ['cases', index], writtenCase);
    if (testCase) cases.push(testCase);
  }
  return (
    rules && { ...rules, file: document.file, lookups: staticLookups(rules.ruleSet, objects.flat()), cases }
  );
}

async function readCase(
  document: TestDocument,
  at: Path,
  written: WrittenCase,
): Promise<TestCase | undefined> {
  const { name, user = '', groups = [] } = written;
  const object = await document.objectAt([...at, 'object'], written.object);
  const old = written.old === undefined ? undefined : await document.objectAt([...at, 'old'], written.old);
  const expectation = await readExpectation(document, [...at, 'expect'], written.expect);
  if (!object) return undefined;
  if (old && identityOf(old) !== identityOf(object))
    document.refuse(
      [...at, 'old'],
      `an update keeps kind, namespace and name, but old is ${identityOf(old)} and object is ${identityOf(object)}`,
    );
  return { name, place: document.yaml.locate(at), object, old, user, groups, expectation };
}

function identityOf(object: JsonMap): string {
  return `${kindName(typeOf(object))} ${quote(keyOf(object))}`;
}
