import { groupBy, groupNeighboursBy } from '../../base/multimap.js';
import { formatPath, type Path } from '../../base/paths.js';
import { all, any, concat, Expr, list, map, of, TRUE, variable } from '../../cel/expression.js';
import { listPrefix } from '../../cel/view.js';
import { parentsOf } from '../../engine/cel-steps.js';
import { MAX_LABEL_KEY_LENGTH } from '../../kubernetes/labels.js';
import type { CelContext } from '../../rules/framework/cel-context.js';
import { isDueHere, type PolicyEdit, type PolicyStep } from './earlier-steps.js';
import { pointerTo, type Elements } from './elements.js';

/** Returns the JSON patch of a policy. The edits of a step that is not trusted are made only where `proceeds` holds. */
export function patchOf(steps: readonly PolicyStep[], proceeds: Expr, cel: CelContext): Expr {
  const operations = (isTrusted: boolean): Expr[] => {
    const chosen = steps.filter(({ doneBy }) => (doneBy === 'trusted') === isTrusted);
    return groupNeighboursBy(chosen, ({ title }) => title).map((same) => {
      const parts = same.flatMap(({ edits, elements }) => edits.map((edit) => operationsOf(edit, elements)));
      return concat('list', ...parts).commented(same[0].title);
    });
  };
  const [inLists, others] = [
    steps.filter(({ elements }) => elements),
    steps.filter(({ elements }) => !elements),
  ];
  const rest = concat(
    'list',
    parentOperations(inLists, TRUE, cel).commented('Missing parents in lists'),
    ...operations(false),
  );
  const parents = parentOperations(others, proceeds, cel).commented('Missing parents');
  return concat('list', parents, ...operations(true), proceeds.choose(rest, list([])));
}

/** An `add`, or with no value a `remove`. */
function operation(path: Expr, value?: Expr): Expr {
  const fields = ['op', value ? 'add' : 'remove', 'path', path, ...(value ? ['value', value] : [])];
  return new Expr('struct', 'dyn', 'JSONPatch', fields.map(of));
}

function pointerFor(path: Path, elements: Elements | undefined, end = ''): Expr {
  return concat('string', elements?.variables[0] ?? '', pointerTo(path.slice(elements?.depth)) + end);
}

function operationsOf({ op, path, value, keys, isDue }: PolicyEdit, elements: Elements | undefined): Expr {
  if (op === 'unrecord') return list([]);
  if (keys) {
    const key = variable('key', 'string', MAX_LABEL_KEY_LENGTH);
    const escaped = key.passTo('jsonpatch.escapeKey', 'string').atMost(2 * MAX_LABEL_KEY_LENGTH);
    const atKey = operation(concat('string', pointerFor(path, elements, '/'), escaped), value);
    return isDue.choose(keys.loop('map', [key], TRUE, atKey), list([]));
  }
  const single = operation(pointerFor(path, elements, op === 'append' ? '/-' : ''), value);
  return elements ? isDue.loop('transformList', elements.variables, TRUE, single) : isDue.listOf(single);
}

/** Creates each parent that an edit needs once, the outermost first. A second `add` would empty it again. */
function parentOperations(steps: readonly PolicyStep[], proceeds: Expr, { submitted }: CelContext): Expr {
  const needs = steps.flatMap(({ edits, elements, doneBy }) =>
    edits.flatMap((edit) => {
      const object = elements ? submitted.within(listPrefix(edit.path) ?? [], elements.element) : submitted;
      const missing = parentsOf(edit, object).filter(({ isMissing }) => isMissing.value !== false);
      return missing.map((parent) => ({
        ...parent,
        elements,
        doneBy,
        isDue: isDueHere(edit, elements),
      }));
    }),
  );
  const keyOf = ({ path, elements }: (typeof needs)[number]): string =>
    JSON.stringify([path.slice(elements?.depth), ...(elements?.lists ?? [])].map(formatPath));
  const parts = groupBy(
    needs.toSorted((left, right) => left.path.length - right.path.length),
    keyOf,
  ).map((same) => {
    const [{ path, type, isMissing, elements }] = same;
    const anyDue = (isTrusted: boolean): Expr =>
      any(...same.map(({ doneBy, isDue }) => (doneBy === 'trusted') === isTrusted && isDue));
    const isNeeded = all(isMissing, any(anyDue(true), all(proceeds, anyDue(false))));
    const add = operation(pointerFor(path, elements), type === 'map' ? map() : list([]));
    return elements
      ? elements.byPointer.loop('transformList', elements.variables, isNeeded, add)
      : isNeeded.listOf(add);
  });
  return concat('list', ...parts);
}
