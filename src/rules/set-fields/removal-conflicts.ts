import { commonPrefixLength } from '../../base/elements.js';
import type { Json } from '../../base/json.js';
import { EVERY_ELEMENT, matchingIndexes, valuesAt } from '../../base/paths.js';
import { fieldTestHolds } from '../framework/when.js';
import { removesElements, type Assignment } from './assignment.js';
import { elementId } from './merge-key.js';

/**
 * Returns how two assignments to overlapping fields conflict, where at least one is a removal, or `undefined` if they do
 * not. The text follows the later one's path, and `other` names the earlier one.
 */
export function conflictWithRemoval(
  earlier: Assignment,
  later: Assignment,
  other: string,
): string | undefined {
  const [removal, write] = earlier.remove ? [earlier, later] : [later, earlier];
  const [inner, outer] = [earlier, later].toSorted((left, right) => right.field.length - left.field.length);
  const isInsideElements =
    outer && inner && removesElements(outer) && inner.field.length >= outer.field.length;
  // Removing an element moves those after it.
  if (isInsideElements && typeof inner.field[outer.field.length - 1] === 'number')
    return `finds an element by its position in a list that loses elements, here or in ${other}; write [name=x]`;
  if (write.remove || (removesElements(removal) && write.field.length > removal.field.length))
    return undefined;
  if (write.append && write.field.length < removal.field.length)
    return conflictWithAdded(removal, write, removal === earlier, other);
  return `is both removed and written, here and by ${other}; give them a when that keeps them apart`;
}

/** A removal inside a list to which elements are added. */
function conflictWithAdded(
  removal: Assignment,
  addition: Assignment,
  isRemovedFirst: boolean,
  other: string,
): string | undefined {
  const { append = [], mergeKey } = addition;
  const areKeyed = append.every((element) => elementId(element, mergeKey));
  const [step = EVERY_ELEMENT, ...rest] = removal.field.slice(addition.field.length);
  if (typeof step === 'number')
    return `finds an element by its position in a list that gains elements, here or in ${other}; write [name=x]`;
  const depth = addition.field.length + 1;
  const isTargeted = (element: Json): boolean =>
    matchingIndexes([element], step).length > 0 &&
    valuesAt(element, rest).length > 0 &&
    removal.when.every(
      (test) =>
        commonPrefixLength(test.field, removal.field) < depth ||
        fieldTestHolds(test, element, test.field.slice(depth)),
    );
  if (append.some(isTargeted))
    return `would be removed and added again, here and by ${other}; narrow the removal with a when`;
  // An element of the user's may stand in for one to add, and no longer do so after the removal.
  const isApartByKey = typeof step === 'object' && step.key === mergeKey;
  const keepsIdentity = rest.length > 0 && rest[0] !== mergeKey;
  return isRemovedFirst || (areKeyed && (isApartByKey || keepsIdentity))
    ? undefined
    : `may remove an element that ${other} has counted on; put the removal first`;
}
