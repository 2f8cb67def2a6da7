import { textOf } from '../base/json.js';
import { isEveryOrFilter, type Path } from '../base/paths.js';
import { celTest, costOf, type CelTest, type CelWriter } from './writer.js';
import { equalsString } from './values.js';
import { LABELS } from '../kubernetes/objects.js';
import type { Requirement } from '../kubernetes/selectors.js';

/** A prefix, a slash and a name. */
export const LONGEST_LABEL_KEY = 317;
/** CEL charges 10 for each list that code writes out, however short its text. */
const LIST_LITERALS_COST = 70;

/**
 * `v` holds the new and the old value, each in a list of its own, since a comparison costs by the size of its
 * operands. CEL rounds an integer to compare it with a double, so what may hold a number is also compared as text.
 * So 1.0 differs from 1, which costs a call and no more. `differ` is for code that must take them for the same.
 */
const DIFFERS =
  '(v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])';

function comparing(cel: CelWriter, path: Path, test: string): string {
  return `[[[${cel.value('object', path)}],[${cel.value('oldObject', path)}]]].exists(v, ${test})`;
}

/** Whether an update changes what is at a path. */
export function changes(path: Path): CelTest {
  return { ...celTest((cel) => comparing(cel, path, DIFFERS)), fallback: changesLongList(path) };
}

/** Whether an update changes or removes a value that was set. */
export function changesSetValue(path: Path): CelTest {
  const wasSet = `v[1][0]!=null && !${equalsString('v[1][0]', '""')}`;
  const test = celTest((cel) => comparing(cel, path, `${wasSet} && ${DIFFERS}`));
  return { ...test, fallback: changesLongList(path) };
}

/** A list that is too long to walk is compared whole. That is slow, so all paths through it share one test. */
function changesLongList(path: Path): CelTest | undefined {
  const split = path.findIndex(isEveryOrFilter);
  if (split === -1) return undefined;
  return celTest(
    (cel) => `${cel.hasLongList('oldObject', path)} && ${comparing(cel, path.slice(0, split), DIFFERS)}`,
  );
}

/** Whether an update removes what is at a path, or makes it null. */
export function removes(path: Path): CelTest {
  return celTest((cel) => comparing(cel, path, 'v[0][0]==null && v[1][0]!=null'));
}

/** Whether an update changes the map at a path, other than at these keys. An absent map counts as an empty one. */
export function changesOtherKey(path: Path, keys: readonly string[]): CelTest {
  return celTest((cel) => {
    const isOther = `!(k in [${keys.map((key) => cel.text(key)).join()}])`;
    const anyKey = (map: string, test: string): string =>
      `type(${map})!=map || ${cel.isTooLong(map, costOf(isOther + test) + LIST_LITERALS_COST)} || ${map}.exists(k, ${isOther} && ${test})`;
    const removed = anyKey('m[1]', '!(k in m[0])');
    const changed = anyKey('m[0]', `(!(k in m[1]) || [[[m[0][k]],[m[1][k]]]].exists(v, ${DIFFERS}))`);
    const maps = '[v.map(x, x[0]==null ? dyn({}) : x[0])]';
    return comparing(
      cel,
      path,
      `${DIFFERS} && ${maps}.exists(m, type(m[0])!=map || ${removed} || ${changed})`,
    );
  });
}

/** A list that holds one map: the labels. */
function labelsInAList(cel: CelWriter, root: string): string {
  return `[${cel.value(root, LABELS)}].map(l, type(l)==map ? l : dyn({}))`;
}

/** Whether the object's labels meet the requirements, before or after the write. With none, there is no test. */
export function meetsSelector(requirements: readonly Requirement[]): CelTest | undefined {
  if (requirements.length === 0) return undefined;
  return celTest((cel) => {
    const isSelected = `[object,oldObject].exists(o, o!=null && ${labelsMeet(cel, 'o', requirements)})`;
    cel.extraCost = 2 * cel.extraCost + costOf(isSelected);
    return isSelected;
  });
}

/** Whether the labels of an object meet the requirements. */
export function labelsMeet(cel: CelWriter, root: string, requirements: readonly Requirement[]): string {
  if (requirements.length === 0) return 'true';
  // As one text, so that all selectors share their code. No label holds a `;`, `|` or `,`.
  const terms = requirements.map(({ key, values, negated }) =>
    [negated ? '-' : '+', key, ...(values ? [[...values].map(textOf).join()] : [])].join('|'),
  );
  const meets = '(t[1] in m && (size(t)==2 || m[t[1]] in t[2].split(","))) == (t[0]=="+")';
  cel.extraCost += terms.length * costOf(meets) + 2 * terms.join().length;
  const all = `${cel.text(terms.join(';'))}.split(";").map(r, r.split("|")).all(t, ${meets})`;
  return `${labelsInAList(cel, root)}.exists(m, ${all})`;
}

/** Whether an update adds, changes or removes a label under a prefix. */
export function changesLabelUnder(prefix: string): CelTest {
  return celTest((cel) => {
    const hasOther = (from: string, to: string): string => {
      const test = `size(k)>${LONGEST_LABEL_KEY} || k.startsWith(${cel.text(prefix)}) && !(k in ${to} && ${to}[k]==${from}[k])`;
      return `${cel.isTooLong(from, costOf(test) + LONGEST_LABEL_KEY / 10)} || ${from}.exists(k, ${test})`;
    };
    return `${labelsInAList(cel, 'object')}.exists(a, ${labelsInAList(cel, 'oldObject')}.exists(b, [a]!=[b] && (${hasOther('a', 'b')} || ${hasOther('b', 'a')})))`;
  });
}
