import { escapePointer } from '../../base/patch.js';
import { isEveryOrFilter, type Path } from '../../base/paths.js';
import { WITHHELD } from '../../engine/cel-safeguards.js';
import { allOf, bind, choose, type CelWriter } from '../../cel/writer.js';
import { TWO_VARIABLE_MAP } from '../../cel/places.js';
import { NONE_MISSING } from '../../rules/framework/cel-facts.js';
import type { CelTarget, Findings } from '../../rules/framework/cel-step.js';

// In a policy a finding is a map, since CEL can merge maps and cannot flatten lists. Each edit is under its JSON
// pointer, as `[missing, value]` or, to remove, `[missing]`. In a pointer, marks that no key can spell stand before
// an index, and for the end of a list.

export const INDEX_MARK = '~2';
export const END_MARK = '~3';
const [NONE, UNSURE, BLOCKED] = ['{}', '{"!":[]}', '{"#":[]}'];
/** What one operation of the patch costs to make. */
const OPERATION_COST = 130;

/** Whether a finding leaves the write to the webhook. */
export function isUnsure(finding: string): string {
  return `"!" in ${finding}`;
}

/** How findings that are maps of edits are joined. */
export const EDIT_MAPS = {
  none: NONE,
  all(list: string): string {
    const mayBeBlocked = list.includes(BLOCKED) ? 'z.exists(x, "#" in x)' : 'false';
    const merged = choose(mayBeBlocked, BLOCKED, 'z.transformMapEntry(i, x, x)');
    return bind('z', list, choose(`z.exists(x, ${isUnsure('x')})`, UNSURE, merged));
  },
};

/** What the edits of a policy may hold. Its patch needs code for nothing else. */
export interface Repertoire {
  /** The depths at which a parent may be missing. */
  depths: Set<number>;
  /** The most steps in a pointer. */
  deepest: number;
  hasIndexes: boolean;
  mostAppended: number;
  hasWithheld: boolean;
}

/** The repertoire of a policy before any step is written. */
export function emptyRepertoire(): Repertoire {
  return { depths: new Set(), deepest: 3, hasIndexes: false, mostAppended: 0, hasWithheld: false };
}

/** Findings that are edits. It notes in `repertoire` what kinds it has written. */
export function editFindings(cel: CelWriter, repertoire: Repertoire): Findings {
  function edit(target: CelTarget, entry: string, operations: number, end = ''): string {
    repertoire.hasIndexes ||= target.path.some((step) => typeof step !== 'string');
    repertoire.deepest = Math.max(repertoire.deepest, target.path.length + 1);
    cel.extraCost += operations * (OPERATION_COST + 5 * target.path.length);
    return `{${pointerTo(cel, target, end)}:[${entry}]}`;
  }
  return {
    ...EDIT_MAPS,
    unsure: UNSURE,
    blocked: BLOCKED,
    indexed: TWO_VARIABLE_MAP,
    unlessBlocked: (joined) => bind('z', joined, choose('"#" in z', NONE, 'z')),
    set(target, value) {
      const depths = parentDepths(target.key === undefined ? target.path : [...target.path, '']);
      for (const depth of depths) repertoire.depths.add(depth);
      return edit(target, `dyn(${target.missing}),dyn(${value()})`, depths.length + 1);
    },
    remove(target) {
      repertoire.hasWithheld ||= target.path === WITHHELD;
      return edit(target, `dyn(${NONE_MISSING})`, 1);
    },
    append(target, elements, most) {
      repertoire.mostAppended = Math.max(repertoire.mostAppended, most);
      return edit(target, `dyn(${NONE_MISSING}),dyn(${elements()})`, most, `/${END_MARK}`);
    },
  };
}

/** The parents that a write may have to create: those after its last list, and a null element of that. */
function parentDepths(path: Path): number[] {
  const lowest =
    path[0] === 'metadata' ? 2 : Math.max(1, path.findLastIndex((step) => typeof step !== 'string') + 1);
  return [...path.keys()].filter((depth) => depth >= lowest);
}

function pointerTo(cel: CelWriter, { path, indexes, key }: CelTarget, end: string): string {
  const parts: string[] = [];
  let text = '';
  for (const step of path) {
    text +=
      typeof step === 'string'
        ? `/${escapePointer(step)}`
        : `/${INDEX_MARK}${isEveryOrFilter(step) ? '' : step}`;
    if (!isEveryOrFilter(step)) continue;
    parts.push(cel.text(text), `string(${indexes[parts.length / 2] ?? ''})`);
    text = '';
  }
  text += key === undefined ? end : '/';
  if (text !== '') parts.push(cel.text(text));
  if (key !== undefined) parts.push(`${key}.replace("~","~0").replace("/","~1")`);
  cel.extraCost += JSON.stringify(path).length;
  return parts.join('+');
}

/**
 * The JSON patch for some maps of edits, in their order. Two of them may each find a parent missing, and the
 * second would empty it again. So the operations then go by depth, which changes nothing else: no step edits
 * around what an earlier one wrote.
 */
export function patchFor(maps: readonly string[], repertoire: Repertoire): string {
  const operations = maps.map((edits) => operationsFor(edits, repertoire)).join(' + ');
  if (maps.length === 1) return operations;
  const byDepth = Array.from(
    { length: repertoire.deepest },
    (_item, index) => `o.transformList(i, x, n[i]==${index + 2}, x)`,
  );
  return bind('o', operations, bind('n', 'o.map(x, size(x.path.split("/")))', byDepth.join('+')));
}

/** The missing parents come first, the outermost first. */
function operationsFor(edits: string, { depths, hasIndexes, mostAppended, hasWithheld }: Repertoire): string {
  const pathOf = (pointer: string): string =>
    hasIndexes ? `${pointer}.replace("${INDEX_MARK}","")` : pointer;
  const write = (pointer: string, value: string): string => {
    // On a list `add` would insert.
    const op = choose(
      hasIndexes ? `${pointer}.matches("${INDEX_MARK}[0-9]+$")` : 'false',
      '"replace"',
      '"add"',
    );
    return `JSONPatch{op:${op},path:${pathOf(pointer)},value:${value}}`;
  };
  const parents = [...depths]
    .sort((left, right) => left - right)
    .map((depth) => {
      const start = `^(/[^/]*){${depth}}`;
      const missing = `m.map(k, e[k][0]<=${depth} && k.matches("${start}/"), k.find("${start}"))`;
      // To make one twice is harmless, and mostly all are the same.
      return bind('l', missing, `l.transformList(i, k, i==0 || k!=l[0], ${write('k', '{}')})`);
    });
  const isAppend = mostAppended > 0 ? `k.endsWith("${END_MARK}")` : 'false';
  const isOwn = allOf([
    mostAppended > 0 ? `!${isAppend}` : 'true',
    hasWithheld ? `!k.startsWith("/${WITHHELD.join()}/")` : 'true',
  ]);
  const own = choose('size(e[k])==1', `JSONPatch{op:"remove",path:k}`, write('k', 'e[k][1]'));
  const appended = Array.from({ length: mostAppended }, (_item, index) => {
    const path = pathOf(`k.replace("${END_MARK}","-")`);
    return `e.map(k, ${isAppend} && size(e[k][1])>${index}, JSONPatch{op:"add",path:${path},value:e[k][1][${index}]})`;
  });
  const needy = `e.filter(k, e[k][0]<${NONE_MISSING})`;
  const made = parents.length > 0 ? [bind('m', needy, parents.join('+'))] : [];
  return bind('e', edits, [...made, `e.map(k, ${isOwn}, ${own})`, ...appended].join('+'));
}
