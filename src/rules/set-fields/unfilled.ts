import type { Place } from '../../base/elements.js';
import type { Json, JsonMap } from '../../base/json.js';
import { listAt, valueAt } from '../../base/paths.js';
import { holdsPlaceholder, isPlaceholder } from '../../kubernetes/placeholders.js';
import { whyOpen } from '../open-values.js';
import type { Write } from '../rule.js';
import type { Assignment } from './assignment.js';
import { elementId } from './merge-key.js';

/** Why a placeholder keeps us from telling what an assignment would write at these places. */
export function whyUnfilled(
  { field, from, when, overwrite, append, mergeKey }: Assignment,
  places: readonly Place[],
  object: JsonMap,
  write: Write,
): string | undefined {
  if (!places.some(({ path }) => overwrite || append || (valueAt(object, path) ?? null) === null))
    return undefined;
  // A requirement compares scalars, and does not look inside a map or list.
  const tested = when.map((test) => test.field);
  return (
    whyOpen(tested, object, write, isPlaceholder) ??
    whyOpen(from ? [from] : [], object, write) ??
    whyOpen(append ? [field] : [], object, { ...write, undecided: [] }, (list) =>
      hidesAnElement(list, mergeKey),
    )
  );
}

/** Whether a list may turn out to hold the element that would be appended. */
function hidesAnElement(list: Json | undefined, mergeKey: string): boolean {
  return (
    isPlaceholder(list) ||
    listAt(list, []).some((element) => holdsPlaceholder(elementId(element, mergeKey) ?? element))
  );
}
