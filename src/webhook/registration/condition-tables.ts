import {
  allOf,
  anyOf,
  celList,
  celString,
  costOf,
  withWalkLimit,
  type CelTest,
} from '../../kubernetes/cel.js';
import { unionOf, type NamespaceSet } from '../../kubernetes/namespace-set.js';

/** One reason for the API server to call. */
export interface Reason {
  operation: 'CREATE' | 'UPDATE';
  namespaces: NamespaceSet;
  /** It counts only for objects that pass this. All selectors have the same code. */
  selector?: CelTest;
  test: CelTest;
}

/** The reasons that have the same scope. Expressions know a group by its position. */
interface Group extends Pick<Reason, 'namespaces' | 'selector'> {
  reasons: Reason[];
}

// CEL refuses an expression of 100,000 characters, and fails one that costs 1,000,000 to evaluate.
const MAX_LENGTH = 99_000;
const MAX_FIXED_COST = 400_000;
const MAX_WALKING_COST = 500_000;
/** The time to compile code grows with the square of its length, and writes wait for it. */
const MAX_CODE_LENGTH = 12_000;
const MAX_WALKED = 1000;
const TABLE_LOOKUP_COST = 25;

/** `request.namespace` is an error when it is empty. */
const NAMESPACE = '(has(request.namespace) ? request.namespace : "")';

/** One expression that holds when any reason does, or nothing if that would pass a limit of CEL's. */
export function conditionFor(reasons: readonly Reason[]): string | undefined {
  const groups = groupsOf(reasons);
  const codes = [...new Set(reasons.map(({ test }) => test.code))];
  const fixedCost = worstCost(
    groups,
    ({ code, extraCost }) => costOf(code) + extraCost,
    codes.length * TABLE_LOOKUP_COST,
  );
  if (fixedCost > MAX_FIXED_COST || codes.join('').length > MAX_CODE_LENGTH) return undefined;

  const costPerElement = worstCost(groups, (test) => test.costPerElement);
  const walked = Math.min(MAX_WALKING_COST / costPerElement, MAX_WALKED);
  const anyTest = (operation: Reason['operation']): string =>
    anyOf(codes.map((code) => anyRow(groups, operation, code, walked)));
  const holds = allOf([
    isObjectSelected(groups),
    `(request.operation=="CREATE" ? ${anyTest('CREATE')} : ${anyTest('UPDATE')})`,
  ]);
  const [first, second] = groups;
  const expression =
    first && !second
      ? allOf([isIn(first.namespaces), holds])
      : `${groupsInForce(groups)}.exists(g, ${holds})`;
  return expression.length > MAX_LENGTH ? undefined : expression;
}

/** A test that many rules share is made once, wherever any of them applies. */
function groupsOf(reasons: readonly Reason[]): Group[] {
  const distinct = groupBy(reasons, ({ operation, selector, test }) => [
    operation,
    selector?.row,
    test.code,
    test.row,
  ]).map((same) => ({
    ...same[0],
    namespaces: unionOf(same.map(({ namespaces }) => namespaces)),
  }));
  return groupBy(distinct, ({ namespaces, selector }) => [namespaces, selector?.row]).map((same) => ({
    namespaces: same[0].namespaces,
    selector: same[0].selector,
    reasons: same,
  }));
}

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): [Item, ...Item[]][] {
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
  for (const { namespaces, selector, reasons } of groups) {
    const cost = reasons.reduce(
      (sum, { test }) => sum + costOfTest(test),
      costPerGroup + (selector ? costOfTest(selector) : 0),
    );
    if (!namespaces.only) everywhere += cost;
    else for (const name of namespaces.names) byNamespace.set(name, (byNamespace.get(name) ?? 0) + cost);
  }
  return everywhere + [...byNamespace.values()].reduce((most, cost) => Math.max(most, cost), 0);
}

/** Whether the code holds for any of its rows: with several groups, any row of the group `g`. */
function anyRow(groups: Group[], operation: Reason['operation'], code: string, walked: number): string {
  const tables = groups.flatMap(({ reasons }, position): [number, string][] => {
    const rows = reasons.filter((reason) => reason.operation === operation && reason.test.code === code);
    return rows.length > 0 ? [[position, `[${rows.map(({ test }) => celList(test.row)).join(',')}]`]] : [];
  });
  const [first] = tables;
  if (!first) return 'false';
  if (groups.length === 1 && code === 'true') return code;
  const rows = groups.length === 1 ? first[1] : `${celMap(tables)}[?g].orValue([])`;
  return `${rows}.exists(p, ${withWalkLimit(code, walked)})`;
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
  return `${only ? '' : '!'}(${NAMESPACE} in ${celList(names)})`;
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
  return `(${byName}[?${NAMESPACE}].orValue([]) + [${celMap(exclusions)}].map(x, x.filter(g, !(${NAMESPACE} in x[g])))[0])`;
}

function celMap(entries: readonly [key: string | number, value: string][]): string {
  return `{${entries.map(([key, value]) => `${key}:${value}`).join(',')}}`;
}
