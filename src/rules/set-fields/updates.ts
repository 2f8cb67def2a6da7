import { bindPath, elementName, placesOf, type Place } from '../../base/elements.js';
import { deepEqual, type Json, type JsonMap } from '../../base/json.js';
import {
  EVERY_ELEMENT,
  formatPath,
  listAt,
  pathsOverlap,
  valueAt,
  valuesAt,
  type Path,
} from '../../base/paths.js';
import { guardedImmutableFields } from '../../kubernetes/immutable-fields.js';
import { sameKind, type GroupKind } from '../../kubernetes/objects.js';
import { CONTAINER_LISTS, EPHEMERAL_CONTAINERS, isVolumeList } from '../../kubernetes/pods.js';
import { NAMESPACES } from '../framework/namespace.js';
import type { Change, Verdict } from '../framework/verdict.js';
import type { Write } from '../framework/write.js';
import { whenTester } from '../framework/when.js';
import { restoringEdits } from './appending.js';
import { removesElements, type Assignment } from './assignment.js';
import { editsAt } from './edits.js';
import { removableElements, restoredRemovals } from './removing.js';

// Which places of an assignment an update gets it at. Others are left alone, so that no workload restarts.

/** Returns the places of an assignment. An ephemeral container cannot change once it is stored, and so has none. */
export function placesFor(assignment: Assignment, object: JsonMap, stored?: JsonMap): Place[] {
  const { field, isEphemeral } = assignment;
  const places = (removesElements(assignment) ? removableElements : placesOf)(object, field, stored);
  if (!isEphemeral) return places;
  const storedNames = new Set(listAt(stored, EPHEMERAL_CONTAINERS).map(elementName));
  return places.filter(
    ({ path }) =>
      !storedNames.has(elementName(valueAt(object, path.slice(0, EPHEMERAL_CONTAINERS.length + 1)))),
  );
}

/** Checks whether the API server refuses an update of an assignment's field. */
export function isImmutable({ field, isEphemeral }: Assignment, kind: GroupKind, stored: JsonMap): boolean {
  return !isEphemeral && guardedImmutableFields(kind, stored).some((path) => pathsOverlap(path, field));
}

/** Returns the places where an update changes the field or its source, adds its element, or makes an overwrite's `when` true. */
export function touchedAmong(
  places: Place[],
  assignment: Assignment,
  object: JsonMap,
  write: Write,
): Place[] {
  const { field, fromNamespace, overwrite, when } = assignment;
  const { stored } = write;
  if (mountsNewVolume(assignment, object, stored)) return places;
  const from = assignment.from ?? (sameKind(write, NAMESPACES) ? fromNamespace : undefined);
  // A volume that is only edited stays, since its mounts are not touched, and would be left without it.
  const watched = [
    ...(removesElements(assignment) && isVolumeList(field.slice(0, -1)) ? [] : [field]),
    ...(from ? [from] : []),
  ];
  const heldBefore = whenTester(when, field, stored);
  return places.filter(({ path, pairedPath }) => {
    if (!pairedPath) return true;
    const changes = (read: Path): boolean =>
      !deepEqual(
        valueAt(object, bindPath(read, field, path)) ?? null,
        valueAt(stored, bindPath(read, field, pairedPath)) ?? null,
      );
    return watched.some(changes) || (overwrite && !heldBefore(pairedPath));
  });
}

/**
 * Checks whether an update newly mounts a volume that an assignment adds. A container that joins an older workload gets a
 * rule's mounts, and the API server would refuse it without their volumes.
 */
function mountsNewVolume({ field, append }: Assignment, object: JsonMap, stored?: JsonMap): boolean {
  if (!append || !isVolumeList(field)) return false;
  const uses = CONTAINER_LISTS.flatMap((list) =>
    ['volumeMounts', 'volumeDevices'].map((key): Path => [
      ...field.slice(0, -1),
      list,
      EVERY_ELEMENT,
      key,
      EVERY_ELEMENT,
    ]),
  );
  const isUsedIn = (version: Json | undefined, volume: Json): boolean =>
    uses.some((path) => valuesAt(version, path).some((use) => elementName(use) === elementName(volume)));
  return append.some((volume) => isUsedIn(object, volume) && !isUsedIn(stored, volume));
}

/**
 * Handles an update of an immutable field, such as one in a Pod's spec. If the update omits a stored value, or undoes
 * an earlier overwrite or removal, the stored value is put back so that the API server accepts the update.
 */
export function restoreStored(
  places: Place[],
  assignment: Assignment,
  object: JsonMap,
  stored: JsonMap,
): Verdict {
  const { field, append, mergeKey, remove, when } = assignment;
  const holds = whenTester(when, field, object);
  const restoreAt = ({ path, pairedPath }: Place): Change[] => {
    const [current, value] = [
      valueAt(object, path) ?? null,
      (pairedPath && valueAt(stored, pairedPath)) ?? null,
    ];
    if (current === null && !append) return value === null ? [] : [{ path, value }];
    const kept = holds(path) ? overwritesMatchingStored(value, path, assignment, object) : [];
    return append ? [...kept, ...restoringEdits(path, current, value, append, mergeKey)] : kept;
  };
  const edits = remove
    ? restoredRemovals(
        places.filter(({ path }) => holds(path)),
        object,
        stored,
      )
    : places.flatMap(restoreAt);
  return {
    reason: `an update cannot change ${formatPath(field)}, and ${edits.length > 0 ? 'gets back what is stored' : 'drops nothing of it'}`,
    edits: edits.map((edit) => ({ ...edit, restores: true })),
  };
}

/**
 * Returns those edits of an overwrite that reproduce the stored value. Without them, the API server would reject
 * applying a Job's manifest a second time.
 */
function overwritesMatchingStored(
  stored: Json,
  path: Path,
  assignment: Assignment,
  object: JsonMap,
): Change[] {
  const { overwrite, append, fromNamespace } = assignment;
  if (!overwrite || fromNamespace) return [];
  const values = append ? listAt(stored, []) : [stored];
  return editsAt(path, assignment, object, undefined, []).filter(
    (edit) => edit.warning !== undefined && values.some((value) => deepEqual(value, edit.value)),
  );
}
