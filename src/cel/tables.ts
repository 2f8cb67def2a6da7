import {
  allOf,
  anyOf,
  celList,
  celString,
  choose,
  costOf,
  MAX_WALKED,
  REQUEST_NAMESPACE,
  withTexts,
  withWalkLimit,
  type CelTest,
} from './writer.js';
import { unionOf, type NamespaceSet } from '../kubernetes/namespace-set.js';

// Many tests as little code: those of one shape share it, and each is a row of a table.

/** A test, and where it applies. */
export interface ScopedTest {
  namespaces: NamespaceSet;
  /** It counts only for objects that pass this. All selectors have the same code. */
  selector?: CelTest;
  test: CelTest;
}

/** The tests that have the same scope. Expressions know a group by its position. */
interface Group extends Omit<ScopedTest, 'test'> {
  tests: CelTest[];
}

// CEL refuses an expression of 100,000 characters, and fails one that costs 1,000,000 to evaluate.
export const MAX_EXPRESSION_LENGTH = 99_000;
const MAX_FIXED_COST = 400_000;
const MAX_COST = 900_000;
/** The time to compile code grows with the square of its length, and writes wait for it. */
const MAX_CODE_LENGTH = 20_000;
const TABLE_LOOKUP_COST = 25;

/** One expression that holds when any test does, or nothing if that would pass a limit of CEL's. */
export function anyTest(tests: readonly ScopedTest[], maxWalked = MAX_WALKED): string | undefined {
  const groups = groupsOf(tests);
  const codes = codesOf(groups);
  const walked = walkLimit(tests);
  if (walked === undefined || codes.join('').length > MAX_CODE_LENGTH) return undefined;
  const anyRow = (code: string): string => {
    const { rows, body } = tableOf(groups, code, Math.min(walked, maxWalked));
    return rows === undefined ? body : `${rows}.exists(p, ${body})`;
  };
  const holds = allOf([isObjectSelected(groups), anyOf(codes.map(anyRow))]);
  const [first, second] = groups;
  const expression = second
    ? `${groupsInForce(groups)}.exists(g, ${holds})`
    : allOf([first ? isIn(first.namespaces) : 'false', holds]);
  return expression.length > MAX_EXPRESSION_LENGTH ? undefined : expression;
}

/** For each shape of test, code that joins what its rows give in the request's namespace. It heeds no selector. */
export function joinedByShape(
  tests: readonly ScopedTest[],
  walked: number,
  { none, all }: { none: string; all: (list: string) => string },
): string[] {
  return groupBy(tests, ({ test }) => test.code).map((same) => {
    const groups = groupsOf(same);
    const { rows, body } = tableOf(groups, same[0].test.code, walked);
    const joined = rows === undefined ? body : all(`${rows}.map(p, ${body})`);
    const [first, second] = groups;
    return second
      ? all(`${groupsInForce(groups)}.map(g, ${joined})`)
      : choose(first ? isIn(first.namespaces) : 'false', joined, none);
  });
}

/** How many elements each test may walk, so that all of them fit the cost of one expression. Nothing if they cannot. */
export function walkLimit(tests: readonly ScopedTest[]): number | undefined {
  const { fixed, perElement } = costOfAll(tests);
  return fixed > MAX_FIXED_COST ? undefined : Math.min((MAX_COST - fixed) / perElement, MAX_WALKED);
}

/** The most that tests cost together in any one namespace: whatever the object, and for each element they may walk. */
export function costOfAll(tests: readonly ScopedTest[]): { fixed: number; perElement: number } {
  const groups = groupsOf(tests);
  const lookups = codesOf(groups).length * TABLE_LOOKUP_COST;
  const fixed = worstCost(groups, ({ code, extraCost }) => costOf(code) + extraCost, lookups);
  return { fixed, perElement: worstCost(groups, (test) => test.costPerElement) };
}

function codesOf(groups: Group[]): string[] {
  return [...new Set(groups.flatMap(({ tests }) => tests.map(({ code }) => code)))];
}

/** A test that many rules share is made once, wherever any of them applies. */
function groupsOf(tests: readonly ScopedTest[]): Group[] {
  const distinct = groupBy(tests, ({ selector, test }) => [selector?.row, test.code, test.row]).map(
    (same) => ({ ...same[0], namespaces: unionOf(same.map(({ namespaces }) => namespaces)) }),
  );
  return groupBy(distinct, ({ namespaces, selector }) => [namespaces, selector?.row]).map((same) => ({
    namespaces: same[0].namespaces,
    selector: same[0].selector,
    tests: same.map(({ test }) => test),
  }));
}

/** The items that have the same key, in the order in which each key first appears. */
export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** The most that the tests can add up to in any one namespace. */
function worstCost(groups: Group[], costOfTest: (test: CelTest) => number, costPerGroup = 0): number {
  const byNamespace = new Map<string, number>();
  let everywhere = 0;
  for (const { namespaces, selector, tests } of groups) {
    const cost = tests.reduce(
      (sum, test) => sum + costOfTest(test),
      costPerGroup + (selector ? costOfTest(selector) : 0),
    );
    if (!namespaces.only) everywhere += cost;
    else for (const name of namespaces.names) byNamespace.set(name, (byNamespace.get(name) ?? 0) + cost);
  }
  return everywhere + [...byNamespace.values()].reduce((most, cost) => Math.max(most, cost), 0);
}

/** A text up to this length is written into the code, if all rows have it. */
const MAX_INLINED_LENGTH = 80;

/**
 * The rows of one shape, which with several groups are those of the group `g`, and the code for a row `p`.
 * What all rows share goes into the code, where it is quicker. So a single row may need no table.
 */
function tableOf(groups: Group[], code: string, walked: number): { rows?: string; body: string } {
  const tables = groups.map(({ tests }) => tests.filter((test) => test.code === code).map(({ row }) => row));
  const all = tables.flat();
  const [first = []] = all;
  const varying = [...first.entries()].flatMap(([column, text]) =>
    text.length > MAX_INLINED_LENGTH || all.some((row) => row[column] !== text) ? [column] : [],
  );
  const body = withTexts(withWalkLimit(code, walked), (column) =>
    varying.includes(column) ? varying.indexOf(column) : (first[column] ?? ''),
  );
  const printed = tables.flatMap((rows, position): [number, string][] => {
    const cells = rows.map((row) => celList(varying.map((column) => row[column] ?? '')));
    return rows.length > 0 ? [[position, `[${cells.join()}]`]] : [];
  });
  if (groups.length > 1) return { rows: `${celMap(printed)}[?g].orValue([])`, body };
  return { rows: varying.length > 0 ? printed[0]?.[1] : undefined, body };
}

/** Whether the object passes the selector of the group `g`, if that has one. */
function isObjectSelected(groups: Group[]): string {
  const rows = groups.flatMap(({ selector }, position): [number, string][] =>
    selector ? [[position, `[${celList(selector.row)}]`]] : [],
  );
  const code = groups.find(({ selector }) => selector)?.selector?.code;
  if (code === undefined) return 'true';
  return `${celMap(rows)}[?${groups.length === 1 ? '0' : 'g'}].orValue([]).all(p, ${code})`;
}

function isIn({ only, names }: NamespaceSet): string {
  if (names.length === 0) return String(!only);
  return `${only ? '' : '!'}(${REQUEST_NAMESPACE} in ${celList(names)})`;
}

/** The positions of the groups that apply in the request's namespace. */
function groupsInForce(groups: Group[]): string {
  const listed = new Map<string, number[]>();
  const exclusions: [number, string][] = [];
  for (const [position, { namespaces }] of groups.entries()) {
    if (!namespaces.only) exclusions.push([position, celList(namespaces.names)]);
    else for (const name of namespaces.names) listed.set(name, [...(listed.get(name) ?? []), position]);
  }
  const byName = celMap([...listed].map(([name, positions]) => [celString(name), `[${positions.join()}]`]));
  return `(${byName}[?${REQUEST_NAMESPACE}].orValue([]) + [${celMap(exclusions)}].map(x, x.filter(g, !(${REQUEST_NAMESPACE} in x[g])))[0])`;
}

function celMap(entries: readonly [key: string | number, value: string][]): string {
  return `{${entries.map(([key, value]) => `${key}:${value}`).join(',')}}`;
}
