import { catchInputError } from '../base/errors.js';
import { getOwn, type Json, type JsonMap } from '../base/json.js';
import type { Edit } from '../base/patch.js';
import { stringAt, valueAt, type Path } from '../base/paths.js';
import {
  ANNOTATIONS,
  hasController,
  labelKeyAt,
  labelsOf,
  sameKind,
  type GroupKind,
} from '../kubernetes/objects.js';
import { selectorMatcher } from '../kubernetes/selectors.js';
import type { Write } from '../rules/framework/write.js';

// A controller that no longer finds an object by its labels makes another, and another. We cannot see what it
// selects by, so we change only labels that we added, and keep a record of those on the object.

/** The annotation that holds the record, as `key=value,…`. */
export const WRITTEN_LABELS = 'kube-usher.dev/written-labels';
const WRITTEN_LABELS_PATH: Path = [...ANNOTATIONS, WRITTEN_LABELS];

const KINDS_FOUND_BY_LABELS: GroupKind[] = [
  { group: '', kind: 'Pod' },
  { group: 'apps', kind: 'ReplicaSet' },
  { group: '', kind: 'ReplicationController' },
  { group: 'apps', kind: 'ControllerRevision' },
];

/** Whether controllers find the objects of a kind by their labels. */
export function mayBeFoundByLabels(kind: GroupKind): boolean {
  return KINDS_FOUND_BY_LABELS.some((other) => sameKind(other, kind));
}

/** Whether a controller made or holds this object, and finds it by its labels. */
export function isFoundByLabels(write: Write): boolean {
  return mayBeFoundByLabels(write) && (hasController(write.submitted) || hasController(write.stored));
}

function writtenLabelsOf(object: JsonMap | undefined): string[] {
  return stringAt(object, WRITTEN_LABELS_PATH).split(',').filter(Boolean);
}

function labelEntry(key: string, value: Json | undefined): string {
  return typeof value === 'string' ? `${key}=${value}` : '';
}

/** Whether a label of an object that is found by its labels may be given this value, or removed. */
export function mayEditLabel(key: string, value: Json | undefined, { submitted, stored }: Write): boolean {
  const storedValue = getOwn(labelsOf(stored), key);
  if (storedValue !== undefined) return writtenLabelsOf(stored).includes(labelEntry(key, storedValue));
  return !Object.hasOwn(labelsOf(submitted), key) && !breaksOwnSelector(submitted, key, value);
}

/** A ReplicaSet has its Deployment's selector, which may ask that a label be absent. */
function breaksOwnSelector(object: JsonMap, key: string, value: Json = null): boolean {
  const selector = catchInputError(() => selectorMatcher(valueAt(object, ['spec', 'selector'])));
  if (!selector) return false;
  return selector.matches(labelsOf(object)) && !selector.matches({ ...labelsOf(object), [key]: value });
}

/**
 * The edit that brings the record up to date, if any. A label that was `withheld` leaves it: the record came
 * with the object, from a template that someone copied.
 */
export function writtenLabelsEdits(
  { submitted, stored }: Write,
  made: readonly Edit[],
  withheld: readonly Edit[],
): Edit[] {
  const keysOf = (edits: readonly Edit[]): string[] => edits.flatMap(({ path }) => labelKeyAt(path) ?? []);
  const isRecorded = (key: string): boolean =>
    writtenLabelsOf(submitted).some((entry) => entry.startsWith(`${key}=`));
  // A second pass finds a withheld label off the record, and so leaves what the first wrote.
  const keys = new Set([...keysOf(made), ...keysOf(withheld).filter(isRecorded)]);
  if (keys.size === 0) return [];
  const kept = writtenLabelsOf(stored ?? submitted).filter((entry) => !keys.has(entry.split('=')[0] ?? ''));
  const added = made.flatMap(({ path, value }) => {
    const key = labelKeyAt(path);
    return key === undefined || value === undefined ? [] : [labelEntry(key, value)];
  });
  const record = [...kept, ...added].sort().join(',');
  return record === stringAt(submitted, WRITTEN_LABELS_PATH)
    ? []
    : [{ path: WRITTEN_LABELS_PATH, value: record || undefined }];
}
