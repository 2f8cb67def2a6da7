import type { Place } from '../../base/elements.js';
import type { Json, JsonMap } from '../../base/json.js';
import { listAt, valueAt } from '../../base/paths.js';
import { containsPlaceholder, isPlaceholder } from '../../kubernetes/placeholders.js';
import { whyUnresolved } from '../framework/unresolved-values.js';
import { comparedPath } from '../framework/when.js';
import type { Write } from '../framework/write.js';
import type { Assignment } from './assignment.js';
import { elementId } from './merge-key.js';

/** Returns why a placeholder hides what an assignment would write at these places, or `undefined` if none does. */
export function whyAssignmentUnresolved(
  { field, from, when, overwrite, append, mergeKey }: Assignment,
  places: readonly Place[],
  object: JsonMap,
  write: Write,
): string | undefined {
  if (!places.some(({ path }) => overwrite || append || (valueAt(object, path) ?? null) === null))
    return undefined;
  // A `when` compares only scalars, so a placeholder nested deeper does not affect it.
  const tested = when.map(comparedPath);
  return (
    whyUnresolved(tested, object, write, isPlaceholder) ??
    whyUnresolved(from ? [from] : [], object, write) ??
    whyUnresolved(append ? [field] : [], object, { ...write, undecided: [] }, (list) =>
      hasUnresolvedElement(list, mergeKey),
    )
  );
}

/** Checks whether a list may turn out to contain the appended element once its placeholders are substituted. */
function hasUnresolvedElement(list: Json | undefined, mergeKey: string): boolean {
  return (
    isPlaceholder(list) ||
    listAt(list, []).some((element) => containsPlaceholder(elementId(element, mergeKey) ?? element))
  );
}
