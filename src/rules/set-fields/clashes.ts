import { elementName, pickedKeysOf, sharedStart, withPickedKeys } from '../../base/elements.js';
import { isMap, type Json } from '../../base/json.js';
import { formatPath, isFanOut, pathsOverlap } from '../../base/paths.js';
import { isContradictory } from '../../kubernetes/selectors.js';
import type { FieldTest } from '../when.js';
import { valueReads, type Assignment } from './assignment.js';

/**
 * Why two assignments that can apply to one object cannot work together: they would fight, or a second pass
 * would differ from the first. `other` names the earlier one, for the message.
 */
export function whyClash(earlier: Assignment, later: Assignment, other: string): string | undefined {
  const written = formatPath(later.field);
  const read = [...withPickedKeys(valueReads(earlier)), ...pickedKeysOf(earlier.field)].find((path) =>
    pathsOverlap(path, later.field),
  );
  if (read) return `${other} reads ${formatPath(read)} before ${written} is written`;
  if (!pathsOverlap(earlier.field, later.field)) return undefined;
  if (earlier.field.slice(later.field.length).some((step) => typeof step !== 'string'))
    return `${other} writes to elements of ${written} before they are there; put this first`;
  if (excludeEachOther(earlier, later)) return undefined;
  const reason =
    earlier.field.length === later.field.length ? onOneField(earlier, later) : nested(earlier, later);
  return reason && `${written} ${reason} ${other}`;
}

function onOneField(earlier: Assignment, later: Assignment): string | undefined {
  if (!earlier.append || !later.append) {
    if (earlier.overwrite && later.overwrite) return 'is also overwritten by';
    const whole = earlier.append ? later : earlier;
    return whole.overwrite && (earlier.append ?? later.append)
      ? 'is both overwritten and appended to, here and by'
      : undefined;
  }
  if (!later.overwrite) return undefined;
  const [before, after] = [earlier.append.map(elementName), later.append.map(elementName).filter(Boolean)];
  if (earlier.overwrite && after.some((name) => before.includes(name)))
    return 'has an element that is also overwritten by';
  // An element with no name may be held by the one that is then replaced.
  return after.length > 0 && earlier.append.some((element) => isMap(element) && !elementName(element))
    ? 'has elements replaced after it is searched for one with no name by'
    : undefined;
}

function nested(earlier: Assignment, later: Assignment): string | undefined {
  const [outer, inner] = earlier.field.length < later.field.length ? [earlier, later] : [later, earlier];
  if (!outer.append)
    return outer.overwrite ? 'overlaps a map or list that is overwritten whole, here or by' : undefined;
  const [step, key = 'name'] = inner.field.slice(outer.field.length);
  const isAbout = (element: Json): boolean =>
    typeof step !== 'object' || step.key !== 'name' || step.text === elementName(element);
  const isCompared = (element: Json): boolean =>
    elementName(element)
      ? outer.overwrite || (inner.overwrite && key === 'name')
      : inner.overwrite || inner.append !== undefined;
  return outer.append.some((element) => isAbout(element) && isCompared(element))
    ? 'changes an element that would be appended or replaced again by'
    : undefined;
}

/** Whether their `when`s ask opposite things of one value, so that no place is ever written by both. */
function excludeEachOther(earlier: Assignment, later: Assignment): boolean {
  const isOneValue = ({ field }: FieldTest): boolean =>
    [earlier, later].every(
      (each) =>
        !field.slice(sharedStart(field, each.field)).some(isFanOut) && !pathsOverlap(field, each.field),
    );
  const requirements = [...earlier.when, ...later.when]
    .filter((test) => isOneValue(test) && test.operator !== 'Gt' && test.operator !== 'Lt')
    .map(({ field, operator, values }) => ({
      key: formatPath(field),
      values: values.length > 0 ? new Set(values) : undefined,
      negated: operator === 'NotIn' || operator === 'DoesNotExist',
    }));
  return isContradictory(requirements);
}
