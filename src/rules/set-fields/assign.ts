import { boundTo, placesOf, type Place } from '../../base/elements.js';
import { sameContent, textOf, type Json, type JsonMap } from '../../base/json.js';
import { formatPath, listAt, pathsOverlap, valueAt, type Path } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import { fixedFields } from '../../kubernetes/fixed-fields.js';
import { safeLabel } from '../../kubernetes/labels.js';
import { hasController, holdsLabelValue, isTerminating, sameKind } from '../../kubernetes/objects.js';
import { NAMESPACES, namespaceValue } from '../namespace.js';
import { whyAwaited } from '../open-values.js';
import type { Change, Judge, Verdict, Write } from '../rule.js';
import { holds } from '../when.js';
import { appendEdits, restoringEdits } from './appending.js';
import { holdsText, valueReads, type Assignment } from './assignment.js';
import { whyUnfilled } from './unfilled.js';

/** A controller whose object differs from its own template in these makes another, without end. */
const FROM_A_TEMPLATE: Path[] = [
  ['spec', 'template'],
  ['spec', 'selector'],
];

/** Whether a field overlaps what a controller gives an object from its own template. */
export function isTemplated(field: Path): boolean {
  return FROM_A_TEMPLATE.some((path) => pathsOverlap(path, field));
}

/** The judge of one assignment. It waits for a lookup only if there is a place to write. */
export function assigner(assignment: Assignment): Judge {
  const name = formatPath(assignment.field);
  const isOwnMetadata = assignment.field[0] === 'metadata';
  const isFromTemplate = isTemplated(assignment.field);

  // An overwrite wins whatever came before, and elements are appended beside any others.
  const decidedBy = [
    ...valueReads(assignment),
    ...(assignment.overwrite || assignment.append ? [] : [assignment.field]),
  ];

  /** A guess would be committed, and then kept. */
  function leaveOpen(cause: string): Verdict {
    const reason = `${name} is skipped, since ${cause}`;
    return { reason, warnings: [reason], undecided: [assignment.field] };
  }

  /** `looked` is what the Namespace gave for a `fromNamespace`. */
  function finish(places: Place[], object: JsonMap, looked?: Json): Verdict {
    const warnings: string[] = [];
    const edits: Change[] = [];
    for (const { path } of places)
      for (const edit of editsAt(path, assignment, object, looked, warnings)) edits.push(edit);
    if (edits.length === 0) return { reason: `${name} needs nothing`, warnings };
    if (!isFromTemplate || !hasController(object))
      return { reason: `${name} needs writing`, edits, warnings };
    const reason = `${name} is left as it is: the object has a controller, so write the rule for that`;
    return { reason, warnings: [reason] };
  }

  function fill(touched: Place[], object: JsonMap, write: Write): ReturnType<Judge> {
    const { fromNamespace, overwrite, append } = assignment;
    const open =
      overwrite || append ? touched : touched.filter(({ path }) => (valueAt(object, path) ?? null) === null);
    if (open.length === 0) return finish(open, object);
    const cause = whyAwaited(decidedBy, write);
    if (cause !== undefined) return leaveOpen(cause);
    if (!fromNamespace) return finish(open, object);
    return namespaceValue(fromNamespace, object, write).then((looked) =>
      'unknown' in looked ? leaveOpen(looked.unknown) : finish(open, object, looked.value),
    );
  }

  return (object, write) => {
    const { stored, repairs } = write;
    if (isTerminating(stored)) return { reason: 'the object is being deleted' };
    if (repairs === 'metadata' && !isOwnMetadata)
      return { reason: `changing ${name} could restart a workload` };
    const before = repairs ? undefined : stored;
    const all = placesOf(object, assignment.field, before);
    if (before && fixedFields(write, before).some((path) => pathsOverlap(path, assignment.field)))
      return restore(all, assignment, object, before);
    const cause = write.hasPlaceholders ? whyUnfilled(assignment, all, object, write) : undefined;
    if (cause !== undefined) return leaveOpen(cause);

    const wanted = all.filter(({ path }) => whenHolds(assignment, object, path));
    if (wanted.length === 0)
      return { reason: all.length > 0 ? `${name} fails its when` : `${name} is in no element` };
    const touched = before ? wanted.filter((place) => isTouched(place, assignment, object, write)) : wanted;
    if (touched.length === 0) return { reason: `the update does not change ${name}` };
    return fill(touched, object, write);
  };
}

function whenHolds({ when, field }: Assignment, object: Json | undefined, place: Path): boolean {
  return when.every((test) => holds(test, object, boundTo(test.field, field, place)));
}

/** Whether an update changes the field or its source, adds its element, or turns an overwrite's `when` true. */
function isTouched({ path, twin }: Place, assignment: Assignment, object: JsonMap, write: Write): boolean {
  if (!twin) return true;
  const { field, fromNamespace, overwrite } = assignment;
  const from = assignment.from ?? (sameKind(write, NAMESPACES) ? fromNamespace : undefined);
  const changes = (read: Path): boolean =>
    !sameContent(
      valueAt(object, boundTo(read, field, path)) ?? null,
      valueAt(write.stored, boundTo(read, field, twin)) ?? null,
    );
  return (
    changes(field) ||
    (from !== undefined && changes(from)) ||
    (overwrite && !whenHolds(assignment, write.stored, twin))
  );
}

/** Where nothing can change, an update only gets back what is stored: what it drops, and what an overwrite gave. */
function restore(places: Place[], assignment: Assignment, object: JsonMap, stored: JsonMap): Verdict {
  const { field, append, mergeKey } = assignment;
  const edits = places.flatMap(({ path, twin }): Change[] => {
    const [current, value] = [valueAt(object, path) ?? null, (twin && valueAt(stored, twin)) ?? null];
    if (current === null && !append) return value === null ? [] : [{ path, value }];
    const kept = overwritesTo(value, path, assignment, object);
    return append ? [...kept, ...restoringEdits(path, current, value, append, mergeKey)] : kept;
  });
  return {
    reason: `an update cannot change ${formatPath(field)}, and ${edits.length > 0 ? 'gets back what is stored' : 'drops nothing of it'}`,
    edits: edits.map((edit) => ({ ...edit, restores: true })),
  };
}

/** An overwrite's edits that lead to the stored value. Without them, applying a Job's file again would be refused. */
function overwritesTo(stored: Json, path: Path, assignment: Assignment, object: JsonMap): Change[] {
  const { overwrite, append, fromNamespace } = assignment;
  if (!overwrite || fromNamespace || !whenHolds(assignment, object, path)) return [];
  const values = append ? listAt(stored, []) : [stored];
  return editsAt(path, assignment, object, undefined, []).filter(
    (edit) => edit.warning !== undefined && values.some((value) => sameContent(value, edit.value)),
  );
}

function editsAt(
  path: Path,
  assignment: Assignment,
  object: JsonMap,
  looked: Json | undefined,
  warnings: string[],
): Change[] {
  const { field, from, append, mergeKey, overwrite } = assignment;
  const current = valueAt(object, path) ?? null;
  if (append) {
    const edits = appendEdits(path, current, append, mergeKey, overwrite);
    if (!edits) warnings.push(`${formatPath(path)} is not a list, so nothing is appended`);
    return edits ?? [];
  }
  const source = (from ? valueAt(object, boundTo(from, field, path)) : looked) ?? assignment.value;
  if (source === undefined) return [];
  const value = asWritten(source, field);
  if (value === undefined) warnings.push(`${formatPath(path)} holds text, and its source is a list or map`);
  if (value === undefined || sameContent(value, current)) return [];
  return [
    {
      path,
      value,
      warning: current === null ? undefined : `${formatPath(path)} was overwritten with ${quote(value)}`,
    },
  ];
}

/** A value as a field can hold it: in a label or annotation, as text. A list or map has none. */
export function asWritten(value: Json | undefined, field: Path): Json | undefined {
  if (!holdsText(field)) return value;
  const text = textOf(value);
  return text !== undefined && holdsLabelValue(field) ? safeLabel(text) : text;
}
