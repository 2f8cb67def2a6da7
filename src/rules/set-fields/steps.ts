import { elementNamePaths, withFilterKeyPaths } from '../../base/elements.js';
import { isEveryOrFilter, pathCovers, type Path } from '../../base/paths.js';
import { allOf, anyOf, bind, choose, share } from '../../cel/writer.js';
import { atEachPlace, valueFrom, type CelPlace } from '../../cel/places.js';
import { Search } from '../../cel/search.js';
import { differ, holdsLargeNumber } from '../../cel/values.js';
import {
  isLabelPath,
  OWNER_REFERENCES,
  sameKind,
  TEMPLATE_LABELS,
  type GroupKind,
} from '../../kubernetes/objects.js';
import { byController, IS_TERMINATING, IS_UPDATE, isFixed, STORED } from '../framework/cel-facts.js';
import type { CelStep, CodegenContext } from '../framework/cel-step.js';
import { NAMESPACES } from '../framework/namespace.js';
import { allHold } from '../framework/cel-when.js';
import { isTemplated } from './assign.js';
import { holdsText, asNamespaceAssignment, valueReads, type Assignment } from './assignment.js';
import { appendFindings, restoredElements } from './cel-appending.js';
import { restoredValue, valueFindings, type Location } from './cel-assigning.js';

/** The longest text of a list or map in which 1.0 is still told from a rounded integer. */
const MAX_COMPARED_LENGTH = 400;

/** `assigner` in CEL. */
export function assignmentStep(given: Assignment, kind: GroupKind): CelStep {
  const assignment = sameKind(kind, NAMESPACES)
    ? { ...asNamespaceAssignment(given), fromNamespace: undefined }
    : given;
  const { field, fromNamespace, overwrite } = assignment;
  const source = fromNamespace?.[1];
  const leaves = hardPartOf(assignment);
  const result = leaves ? 'edit-or-unsure' : source === 'labels' ? 'edit' : 'edit-or-skip';
  return {
    reads: [
      ...withFilterKeyPaths([field, ...valueReads(assignment)]),
      ...elementNamePaths(field),
      ...(isTemplated(field) ? [OWNER_REFERENCES] : []),
    ],
    writes: [field],
    leaves,
    ...(source !== undefined && source !== 'name' && { lookup: { result, showsWhenDone: !overwrite } }),
    findings: (context) => choose(IS_TERMINATING, context.found.none, findings(assignment, kind, context)),
  };
}

function hardPartOf({
  field,
  value = null,
  from,
  fromNamespace,
  append = [],
  overwrite,
}: Assignment): string | undefined {
  if (isLabelPath(field) && (from ?? fromNamespace?.[1] === 'annotations')) return 'a value to hash';
  if (overwrite && field.length > 1 && pathCovers(field, TEMPLATE_LABELS))
    return "the template labels that a workload's selector needs";
  return !holdsText(field) && holdsLargeNumber([value, ...append]) ? 'an integer past 2^53' : undefined;
}

function findings(assignment: Assignment, kind: GroupKind, context: CodegenContext): string {
  const { cel, found, object } = context;
  const { field } = assignment;
  const fixed = isFixed(field, kind);
  const atEach = (other: string | undefined, visit: (location: Location) => string): string => {
    const joined = atEachPlace(cel, found, { root: object, other, pattern: field }, (place) => {
      const search = new Search(cel, place.lengths);
      const finding = visit({ context, place, search, assignment });
      return choose(search.isTooLong(), found.unsure, finding);
    });
    return field.some(isEveryOrFilter) ? found.unlessBlocked(joined) : joined;
  };

  const seesUpdates = found.indexed !== undefined && fixed !== IS_UPDATE;
  let written = atEach(seesUpdates ? STORED : undefined, writing);
  if (isTemplated(field)) written = byController(context, [object], found.none, written);
  if (fixed === 'false') return written;
  const whole = field.some(isEveryOrFilter) ? field.slice(0, field.findIndex(isEveryOrFilter)) : field;
  const isKept = `[${cel.value(object, whole)}]==[${cel.value(STORED, whole)}]`;
  const restored = found.indexed && fixed === IS_UPDATE ? atEach(STORED, restoring) : found.unsure;
  return choose(fixed, choose(isKept, found.none, restored), written);
}

/** What the assignment finds at a place, where `c` is the value that is there. */
function writing(location: Location): string {
  const { context, place, search, assignment } = location;
  const { cel, found } = context;
  const { field, when, append, overwrite } = assignment;
  const ifTouched = (finding: string): string => {
    if (!place.oldElement) return finding;
    const isLeft = allOf([place.oldElement.exists, `!${isTouched(location, place.oldElement)}`]);
    return choose(place.oldElement.isUnknown, found.unsure, choose(isLeft, found.none, finding));
  };
  const isOpen = allOf([append || overwrite ? 'true' : 'c==null', allHold(when, place.here, search)]);
  const finding = append ? appendFindings(location, append, ifTouched) : valueFindings(location, ifTouched);
  return share('c', valueFrom(cel, place.here, field), choose(isOpen, finding, found.none));
}

function isTouched(
  { context: { cel }, place, search, assignment }: Location,
  oldElement: NonNullable<CelPlace['oldElement']>,
): string {
  const { field, from, when, append, overwrite } = assignment;
  const stored = valueFrom(cel, oldElement.here, field);
  // Without a twin its lists cannot be read, not even to measure them.
  const before = new Search(cel, place.lengths);
  const changes = (path: Path): string =>
    differ(cel, search.first(place.here(path)), before.first(oldElement.here(path)), MAX_COMPARED_LENGTH);
  const tests = [
    append || overwrite ? differ(cel, 'c', stored, MAX_COMPARED_LENGTH) : `${stored}!=null`,
    from ? changes(from) : 'false',
    overwrite && when.length > 0 ? `!${allHold(when, oldElement.here, before)}` : 'false',
  ];
  search.giveUpIf(allOf([oldElement.exists, before.isTooLong()]));
  return `(${anyOf(tests)})`;
}

/** `restore` at a place, where `c` is the value that is there and `s` the stored one. */
function restoring(location: Location): string {
  const { context, place, assignment } = location;
  const { cel, found } = context;
  const { field, append } = assignment;
  if (!place.oldElement) return found.unsure;
  const stored = choose(place.oldElement.exists, valueFrom(cel, place.oldElement.here, field), 'dyn(null)');
  const restored = append ? restoredElements(location, append) : restoredValue(location);
  const finding = bind('s', stored, choose('s==null || [c]==[s]', found.none, restored));
  return choose(
    place.oldElement.isUnknown,
    found.unsure,
    bind('c', valueFrom(cel, place.here, field), finding),
  );
}
