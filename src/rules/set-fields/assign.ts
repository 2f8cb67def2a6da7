import { bindPath, elementName, placesOf, type Place } from '../../base/elements.js';
import { deepEqual, textOf, type Json, type JsonMap } from '../../base/json.js';
import { formatPath, listAt, pathsOverlap, valueAt, type Path } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import { guardedImmutableFields } from '../../kubernetes/immutable-fields.js';
import { safeLabel } from '../../kubernetes/labels.js';
import {
  hasController,
  isLabelPath,
  isTerminating,
  sameKind,
  type GroupKind,
} from '../../kubernetes/objects.js';
import { EPHEMERAL_CONTAINERS } from '../../kubernetes/pods.js';
import { NAMESPACES, lookUpNamespaceValue } from '../framework/namespace.js';
import { whyUndecided } from '../framework/unresolved-values.js';
import type { Evaluator } from '../framework/behaviour.js';
import type { Change, Verdict } from '../framework/verdict.js';
import type { Write } from '../framework/write.js';
import { fieldTestHolds } from '../framework/when.js';
import { appendEdits, restoringEdits } from './appending.js';
import { holdsText, removesElements, valueReads, type Assignment } from './assignment.js';
import { removableElements, removalEdits } from './removing.js';
import { whyAssignmentUnresolved } from './unresolved.js';

/** If these differ from the template in the object's controller, the controller creates replacements without end. */
const TEMPLATED_PATHS: Path[] = [
  ['spec', 'template'],
  ['spec', 'selector'],
];

/** Checks whether a field overlaps those that a controller fills in from its own template. */
export function isTemplated(field: Path): boolean {
  return TEMPLATED_PATHS.some((path) => pathsOverlap(path, field));
}

/** Returns the evaluator for one assignment. It looks up the Namespace only if there is a field to write. */
export function assignmentEvaluator(assignment: Assignment): Evaluator {
  const name = formatPath(assignment.field);
  // Most pods have no init containers, and an explanation need not say so for each entry.
  const inNoElement = {
    reason: assignment.field.includes('initContainers') ? '' : `${name} is in no element`,
  };
  const isOwnMetadata = assignment.field[0] === 'metadata';
  const isFromTemplate = isTemplated(assignment.field);

  // The paths that decide the outcome. The field's own value matters only to a default, not to an overwrite or append.
  const decidedBy = [
    ...valueReads(assignment),
    ...(assignment.overwrite || assignment.append ? [] : [assignment.field]),
  ];

  /** Skips the assignment with a warning. A guessed value would be committed, and then never be corrected. */
  function leaveUndecided(cause: string): Verdict {
    const reason = `${name} is skipped, since ${cause}`;
    return { reason, warnings: [reason], undecided: [assignment.field] };
  }

  /** Returns the verdict for writing to `places`. `lookedUp` is the Namespace's value for `fromNamespace`. */
  function verdictFor(places: Place[], object: JsonMap, lookedUp?: Json): Verdict {
    const warnings: string[] = [];
    const edits = assignment.remove ? removalEdits(places, object) : [];
    for (const { path } of assignment.remove ? [] : places)
      for (const edit of editsAt(path, assignment, object, lookedUp, warnings)) edits.push(edit);
    if (edits.length === 0) return { reason: `${name} needs nothing`, warnings };
    if (assignment.isEphemeral) for (const edit of edits) edit.isUpdatable = true;
    if (!isFromTemplate || !hasController(object))
      return { reason: `${name} needs ${assignment.remove ? 'removing' : 'writing'}`, edits, warnings };
    const reason = `${name} is left as it is: the object has a controller, so write the rule for that`;
    return { reason, warnings: [reason] };
  }

  function evaluatePlaces(touched: Place[], object: JsonMap, write: Write): ReturnType<Evaluator> {
    const { fromNamespace, overwrite, append } = assignment;
    const writable =
      overwrite || append ? touched : touched.filter(({ path }) => (valueAt(object, path) ?? null) === null);
    if (writable.length === 0) return verdictFor(writable, object);
    const cause = whyUndecided(decidedBy, write);
    if (cause !== undefined) return leaveUndecided(cause);
    if (!fromNamespace) return verdictFor(writable, object);
    return lookUpNamespaceValue(fromNamespace, object, write).then((lookedUp) =>
      'unknown' in lookedUp ? leaveUndecided(lookedUp.unknown) : verdictFor(writable, object, lookedUp.value),
    );
  }

  return (object, write) => {
    const { stored, repairs } = write;
    if (isTerminating(stored)) return { reason: 'the object is being deleted' };
    if (repairs === 'metadata' && !isOwnMetadata)
      return { reason: `changing ${name} could restart a workload` };
    const before = repairs && !assignment.isEphemeral ? undefined : stored;
    const all = placesFor(assignment, object, before);
    if (before && isImmutable(assignment, write, before))
      return restoreStored(all, assignment, object, before);
    const cause = write.hasPlaceholders ? whyAssignmentUnresolved(assignment, all, object, write) : undefined;
    if (cause !== undefined) return leaveUndecided(cause);

    const wanted = all.filter(({ path }) => whenHolds(assignment, object, path));
    if (wanted.length === 0) return all.length > 0 ? { reason: `${name} fails its when` } : inNoElement;
    const touched = before ? wanted.filter((place) => isTouched(place, assignment, object, write)) : wanted;
    if (touched.length === 0) return { reason: `the update does not change ${name}` };
    return evaluatePlaces(touched, object, write);
  };
}

/** Returns the places of an assignment. An ephemeral container cannot change once it is stored, and so has none. */
function placesFor(assignment: Assignment, object: JsonMap, stored?: JsonMap): Place[] {
  const { field, isEphemeral } = assignment;
  const places = (removesElements(assignment) ? removableElements : placesOf)(object, field, stored);
  if (!isEphemeral) return places;
  const storedNames = new Set(listAt(stored, EPHEMERAL_CONTAINERS).map(elementName));
  return places.filter(
    ({ path }) =>
      !storedNames.has(elementName(valueAt(object, path.slice(0, EPHEMERAL_CONTAINERS.length + 1)))),
  );
}

function isImmutable({ field, isEphemeral }: Assignment, kind: GroupKind, stored: JsonMap): boolean {
  return !isEphemeral && guardedImmutableFields(kind, stored).some((path) => pathsOverlap(path, field));
}

function whenHolds({ when, field }: Assignment, object: Json | undefined, place: Path): boolean {
  return when.every((test) => fieldTestHolds(test, object, bindPath(test.field, field, place)));
}

/** Checks whether an update changes the field or its source, adds its element, or makes an overwrite's `when` true. */
function isTouched(
  { path, pairedPath }: Place,
  assignment: Assignment,
  object: JsonMap,
  write: Write,
): boolean {
  if (!pairedPath) return true;
  const { field, fromNamespace, overwrite } = assignment;
  const from = assignment.from ?? (sameKind(write, NAMESPACES) ? fromNamespace : undefined);
  const changes = (read: Path): boolean =>
    !deepEqual(
      valueAt(object, bindPath(read, field, path)) ?? null,
      valueAt(write.stored, bindPath(read, field, pairedPath)) ?? null,
    );
  return (
    changes(field) ||
    (from !== undefined && changes(from)) ||
    (overwrite && !whenHolds(assignment, write.stored, pairedPath))
  );
}

/**
 * Handles an update of an immutable field, such as one in a Pod's spec. If the update omits a stored value, or undoes
 * an earlier overwrite or removal, the stored value is put back so that the API server accepts the update.
 */
function restoreStored(places: Place[], assignment: Assignment, object: JsonMap, stored: JsonMap): Verdict {
  const { field, append, mergeKey, remove } = assignment;
  const isAdded = ({ path, pairedPath }: Place): boolean =>
    (pairedPath && valueAt(stored, pairedPath)) === undefined && whenHolds(assignment, object, path);
  const edits = remove
    ? removalEdits(places.filter(isAdded), object)
    : places.flatMap(({ path, pairedPath }): Change[] => {
        const [current, value] = [
          valueAt(object, path) ?? null,
          (pairedPath && valueAt(stored, pairedPath)) ?? null,
        ];
        if (current === null && !append) return value === null ? [] : [{ path, value }];
        const kept = overwritesMatchingStored(value, path, assignment, object);
        return append ? [...kept, ...restoringEdits(path, current, value, append, mergeKey)] : kept;
      });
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
  if (!overwrite || fromNamespace || !whenHolds(assignment, object, path)) return [];
  const values = append ? listAt(stored, []) : [stored];
  return editsAt(path, assignment, object, undefined, []).filter(
    (edit) => edit.warning !== undefined && values.some((value) => deepEqual(value, edit.value)),
  );
}

function editsAt(
  path: Path,
  assignment: Assignment,
  object: JsonMap,
  lookedUp: Json | undefined,
  warnings: string[],
): Change[] {
  const { field, from, append } = assignment;
  const current = valueAt(object, path) ?? null;
  if (append) {
    const edits = appendEdits(path, current, assignment);
    if (!edits)
      warnings.push(
        `${formatPath(path)} is not a list, so nothing is ${assignment.isPrepend ? 'prepended' : 'appended'}`,
      );
    return edits ?? [];
  }
  const source = (from ? valueAt(object, bindPath(from, field, path)) : lookedUp) ?? assignment.value;
  if (source === undefined) return [];
  const value = coerceForField(source, field);
  if (value === undefined) warnings.push(`${formatPath(path)} holds text, and its source is a list or map`);
  if (value === undefined || deepEqual(value, current)) return [];
  return [
    {
      path,
      value,
      warning: current === null ? undefined : `${formatPath(path)} was overwritten with ${quote(value)}`,
    },
  ];
}

/** Converts a value for its field. Labels and annotations take text, so there a list or map gives `undefined`. */
export function coerceForField(value: Json | undefined, field: Path): Json | undefined {
  if (!holdsText(field)) return value;
  const text = textOf(value);
  return text !== undefined && isLabelPath(field) ? safeLabel(text) : text;
}
