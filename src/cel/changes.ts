import { groupBy } from '../base/multimap.js';
import { formatPath, type Path } from '../base/paths.js';
import type { FieldType } from '../kubernetes/field-type.js';
import { any, list, named, of, TRUE, variable, type Expr } from './expression.js';
import { Field } from './field.js';
import { withoutGuards } from './limits.js';
import { listPrefix, View } from './view.js';

// Compares the object with its stored version.

/** The object of the request. */
export const OBJECT = named('object');
/** The stored object, which is null for a create. */
export const OLD_OBJECT = named('oldObject');

/** A value as text, with every digit of each number in it. The list gives a string its quotes. */
export function formatted(value: Expr): Expr {
  return of('%s').call('format', 'string', list([list([value])]));
}

/**
 * Whether Kubernetes may store two values of unknown type differently. CEL rounds an integer to compare it with a
 * double, so this compares their texts too. It therefore also holds for 1 and 1.0.
 */
function mayDiffer(left: Expr, right: Expr): Expr {
  return any(left.differsFrom(right), formatted(left).differsFrom(formatted(right)));
}

/** Whether two fields differ, where null is the same as absent. `doubt` is the result for 1 against 1.0. */
export function fieldsDiffer(left: Field, right: Field, doubt: 'differ' | 'same'): Expr {
  const { type, presence } = left.schema;
  if (type !== 'dyn' && presence !== 'nullable' && left.schema === right.schema) {
    const [one, other] = [left.asOptional, right.asOptional];
    return type === 'bool' || type === 'int' ? one.atMost(1).is('!=', other) : one.differsFrom(other);
  }
  if (doubt === 'same' || (type !== 'dyn' && right.schema.type !== 'dyn'))
    return left.orNull.differsFrom(right.orNull);
  return left.orNull.bind('value', (one) => right.orNull.bind('other', (other) => mayDiffer(one, other)));
}

/** Whether an update may change what is at any of some paths. It walks each list once, and compares a long one whole. */
export function changesAny(
  paths: readonly Path[],
  { type, limit }: { type: FieldType; limit: number },
): Expr {
  const viewOf = (root: Expr): View => new View(Field.of(root, type), limit);
  const isTyped = (path: Path): boolean => viewOf(OBJECT).field(path).schema.type !== 'dyn';
  // Fields of unknown type are compared with null the same as absent. That is wrong for a label, whose null is stored as "".
  const groups = groupBy(paths, (path) => String(isTyped(path)));
  return any(...groups.map((same) => valuesDiffer(same, viewOf, isTyped(same[0]))));
}

function valuesDiffer(paths: readonly Path[], viewOf: (root: Expr) => View, isTyped: boolean): Expr {
  const version = variable('version');
  const valuesIn = (root: Expr): Expr => valuesOf(viewOf(root), paths, 0, isTyped);
  if (isTyped && !paths.some((path) => listPrefix(path))) {
    const [now, before] = [valuesIn(OBJECT), valuesIn(OLD_OBJECT)];
    return now.kind === 'list' ? now.is('!=', before) : now.differsFrom(before);
  }
  const both = list([OBJECT, OLD_OBJECT]).loop('map', [version], TRUE, valuesIn(version));
  return both.bind('values', (each) =>
    isTyped ? each.get(0).differsFrom(each.get(1)) : mayDiffer(each.get(0), each.get(1)),
  );
}

/** One value that holds what is at all the paths. The view has walked their first `depth` steps, which are the same. */
function valuesOf(view: View, paths: readonly Path[], depth: number, isTyped: boolean): Expr {
  const each = variable('elements', 'list', view.limit);
  const items: Expr[] = [];
  const lists: { range: Expr; values: Expr }[] = [];
  for (const group of groupBy(paths, (path) => formatPath(listPrefix(path, depth) ?? path))) {
    const [loop, field] = [view.loopFor(group[0]), view.field(group[0])];
    if (loop) {
      const inner = valuesOf(loop.view, group, loop.prefix.length, isTyped);
      const walked = each.loop('map', [loop.element.value], loop.isSelected, inner);
      lists.push({
        range: withoutGuards(loop.range),
        values: each.isLongerThan(view.limit).choose(each, walked),
      });
    } else if (field !== Field.ABSENT) items.push(isTyped ? field.asOptional : field.orNull);
  }
  for (const same of groupBy(lists, ({ values }) => values.fingerprint()))
    items.push(list(same.map(({ range }) => range)).loop('map', [each], TRUE, same[0].values));
  return items.length === 1 && items[0] ? items[0] : list(items);
}
