import type { Path } from '../base/paths.js';
import { celTest, costOf, type CelTest, type CelWriter } from './cel.js';
import { LABELS } from './objects.js';

/** A prefix, a slash and a name. */
const LONGEST_LABEL_KEY = 317;

/**
 * `v` holds the new and the old value, each in a list of its own, since a comparison costs by the size of its
 * operands. CEL rounds an integer to compare it with a double, so what may hold a number is also compared as text.
 */
const DIFFERS =
  '(v[0]!=v[1] || type(v[0][0])!=string && v[0][0]!=null && ["%s".format(v[0])]!=["%s".format(v[1])])';

function comparing(cel: CelWriter, path: Path, test: string): string {
  return `[[[${cel.value('object', path)}],[${cel.value('oldObject', path)}]]].exists(v, ${test})`;
}

/** Whether an update changes what is at a path. */
export function changes(path: Path): CelTest {
  return celTest((cel) => comparing(cel, path, DIFFERS));
}

/** Whether an update changes or removes a value that was set. */
export function changesSetValue(path: Path): CelTest {
  return celTest((cel) => comparing(cel, path, `v[1][0]!=null && v[1][0]!="" && ${DIFFERS}`));
}

/** Whether an update adds, changes or removes a label under a prefix. */
export function changesLabelUnder(prefix: string): CelTest {
  return celTest((cel) => {
    const labels = (root: string): string =>
      `[${cel.value(root, LABELS)}].map(l, type(l)==map ? l : dyn({}))`;
    const hasOther = (from: string, to: string): string => {
      const test = `size(k)>${LONGEST_LABEL_KEY} || k.startsWith(${cel.text(prefix)}) && !(k in ${to} && ${to}[k]==${from}[k])`;
      return `${cel.isTooLong(from, costOf(test) + LONGEST_LABEL_KEY / 10)} || ${from}.exists(k, ${test})`;
    };
    return `${labels('object')}.exists(a, ${labels('oldObject')}.exists(b, [a]!=[b] && (${hasOther('a', 'b')} || ${hasOther('b', 'a')})))`;
  });
}

/** Code that holds when the new object has a string that is not empty at a path, and `s`, that string, passes a test. */
export function stringSatisfies(cel: CelWriter, path: Path, test: string): string {
  return `[${cel.value('object', path)}].exists(s, type(s)==string && s!="" && ${test})`;
}
