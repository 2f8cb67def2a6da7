import type { Json } from '../../base/json.js';
import { all, any, concat, FALSE, of, type Expr } from '../../cel/expression.js';
import type { Field } from '../../cel/field.js';
import { constant, hasText, holdsLargeNumber, matchesConstant } from '../../cel/values.js';
import type { CelContext } from '../framework/cel-context.js';
import type { Action } from '../framework/cel-step.js';
import { indexOfMatch } from './appending.js';
import type { Assignment } from './assignment.js';
import { elementId } from './merge-key.js';

/**
 * `appendEdits` in CEL. A policy adds the elements that are missing, and leaves it to the webhook to replace one.
 * `isDue` takes a test of whether the edits would give the stored list back.
 */
export function appendActions(
  { field, mergeKey, overwrite }: Assignment,
  elements: readonly Json[],
  { object, stored, limit }: CelContext,
  isDue: (givesStored: Expr) => Expr,
): Action[] {
  const current = object.field(field);
  const isMatch = (element: Field, wanted: Json): Expr => {
    const id = elementId(wanted, mergeKey);
    return id ? hasText(element.at(mergeKey), [id]) : matchesConstant(element, wanted, 'includes');
  };
  const isMissing = (wanted: Json): Expr =>
    typeof wanted === 'object' || holdsLargeNumber(wanted)
      ? current.some(limit, 'element', (element) => isMatch(element, wanted)).not
      : of(wanted).in(current.list.limited(limit)).not;
  const givesStored = (...added: Json[]): Expr =>
    stored.field(field).list.differsFrom(concat('list', current.list, constant(added))).not;

  const additions = elements.map((wanted, index): Action => ({
    when: all(
      isMissing(wanted),
      current.isOtherThan('list').not,
      isDue(any(givesStored(wanted), givesStored(...elements))),
    ),
    edit: { op: 'append', path: field, value: constant(wanted) },
    // An element that is added may make a later one needless.
    needsWebhook: of(
      indexOfMatch(elements.slice(0, index), wanted, mergeKey) !== -1 || holdsLargeNumber(wanted),
    ),
  }));
  const replaceable = overwrite ? elements.filter((wanted) => elementId(wanted, mergeKey)) : [];
  const isStale = (element: Field): Expr =>
    any(
      ...replaceable.map((wanted) =>
        all(isMatch(element, wanted), matchesConstant(element, wanted, 'equals').not),
      ),
    );
  return [...additions, { when: all(current.some(limit, 'element', isStale), isDue(FALSE)) }];
}
