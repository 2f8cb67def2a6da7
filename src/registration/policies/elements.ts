import { escapePointer } from '../../base/patch.js';
import type { Path } from '../../base/paths.js';
import { sizeOf } from '../../cel/cost.js';
import { all, concat, map, TRUE, variable, type Expr } from '../../cel/expression.js';
import { Field } from '../../cel/field.js';
import { walkLimit } from '../../cel/limits.js';
import { isSelectedBy, type View } from '../../cel/view.js';
import type { CelContext } from '../../rules/framework/cel-context.js';
import { elementOf } from '../work-condition.js';
import type { Variables } from './variables.js';

/** The elements of some lists, as a policy walks them. Every loop over them uses the same two variables. */
export interface Elements {
  /** The lists, each as a path that ends in `[*]` or `[name=x]`. They all have `depth` steps. */
  lists: readonly Path[];
  depth: number;
  /** A map from each element's JSON pointer to the element, and the same for their stored versions. */
  byPointer: Expr;
  stored: Expr;
  variables: [pointer: Expr, element: Expr];
  element: Field;
}

/** Returns a path with no `[*]` or `[name=x]` as a JSON pointer. */
export function pointerTo(path: Path): string {
  return path
    .map((step) => `/${escapePointer(typeof step === 'number' ? String(step) : (step as string))}`)
    .join('');
}

/** Returns how the JSON pointers of a list's elements start. */
export function pointerInto(list: Path): string {
  return `${pointerTo(list.slice(0, -1))}/`;
}

/** Defines the variables for the elements of some lists, and for their stored versions. */
export function elementsOf(lists: readonly Path[], cel: CelContext, variables: Variables): Elements {
  const [first = []] = lists;
  const [element, limit] = [elementOf(lists, cel), walkLimit(cel.limit)];
  const [each, index, elements] = [element.value, variable('index', 'int'), variable('elements', 'list')];
  const prefix = variable('prefix', 'string', Math.max(...lists.map((list) => pointerInto(list).length)));
  const pointer = concat('string', prefix, index.passTo('string', 'string'));
  const isSelected = (value: Expr): Expr => isSelectedBy(first.at(-1), Field.of(value, element.schema));
  const listsIn = (object: View): Expr =>
    map(...lists.map((list): [string, Expr] => [pointerInto(list), object.field(list.slice(0, -1)).list]));
  const submitted = variables.define('lists', listsIn(cel.submitted));
  const byPointer = (entry: Expr): Expr => {
    const ofOneList = elements
      .limited(limit)
      .loop('transformMapEntry', [index, each], isSelected(each), entry);
    return submitted
      .loop('transformMapEntry', [prefix, elements], TRUE, ofOneList)
      .atMost(lists.length * limit);
  };

  // As `placesOf` does, this pairs the nth element of a name with the nth stored one of that name.
  const paired = element.at('name').text.bind('name', (name) => {
    const hasName = (value: Expr): Expr =>
      all(isSelected(value), Field.of(value, element.schema).at('name').text.differsFrom(name).not);
    const [before, other] = [variable('before', 'int'), variable('other')];
    const nth = elements
      .atMost(limit)
      .loop('transformList', [before, other], all(before.is('<', index), hasName(other)), before).size;
    const old = variables.define('old_lists', listsIn(cel.stored)).get(prefix, 'list');
    return old.limited(limit).each('filter', 'other', 'dyn', hasName).maybe(nth);
  });
  const stored = byPointer(map([pointer, paired]).with({ name: '?' }));
  return {
    lists,
    depth: first.length,
    stored: variables.define(
      `old_${each.name}s`,
      cel.isCreate.choose(map(), stored).commented('The stored element of the same name'),
    ),
    byPointer: variables.define(`${each.name}s`, byPointer(map([pointer, each]))),
    variables: [variable('path', 'string', sizeOf(pointer)), each],
    element,
  };
}
