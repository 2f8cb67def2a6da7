import { namesAlong, withPickedKeys } from '../../base/elements.js';
import { isFanOut, pathCovers, type Path } from '../../base/paths.js';
import { allOf, anyOf, bind, choose, share } from '../../kubernetes/cel.js';
import { atEachPlace, valueFrom, type CelPlace } from '../../kubernetes/cel-places.js';
import { Search } from '../../kubernetes/cel-search.js';
import { differ, holdsLargeNumber } from '../../kubernetes/cel-values.js';
import {
  holdsLabelValue,
  OWNERS,
  sameKind,
  TEMPLATE_LABELS,
  type GroupKind,
} from '../../kubernetes/objects.js';
import { byController, IS_TERMINATING, IS_UPDATE, isFixed, STORED } from '../cel-facts.js';
import type { CelStep, Scene } from '../cel-step.js';
import { NAMESPACES } from '../namespace.js';
import { allHold } from '../when-in-cel.js';
import { isTemplated } from './assign.js';
import { holdsText, onNamespace, valueReads, type Assignment } from './assignment.js';
import { appendFindings, restoredElements } from './cel-appending.js';
import { restoredValue, valueFindings, type Spot } from './cel-assigning.js';

/** The longest text of a list or map in which 1.0 is still told from a rounded integer. */
const MAX_COMPARED_LENGTH = 400;

/** `assigner` in CEL. */
export function assignmentStep(given: Assignment, kind: GroupKind): CelStep {
  const assignment = sameKind(kind, NAMESPACES) ? { ...onNamespace(given), fromNamespace: undefined } : given;
  const { field, fromNamespace, overwrite } = assignment;
  const source = fromNamespace?.[1];
  const leaves = hardPartOf(assignment);
  const result = leaves ? 'edit-or-unsure' : source === 'labels' ? 'edit' : 'edit-or-skip';
  return {
    reads: [
      ...withPickedKeys([field, ...valueReads(assignment)]),
      ...namesAlong(field),
      ...(isTemplated(field) ? [OWNERS] : []),
    ],
    writes: [field],
    leaves,
    ...(source !== undefined && source !== 'name' && { lookup: { result, showsWhenDone: !overwrite } }),
    findings: (scene) => choose(IS_TERMINATING, scene.found.none, findings(assignment, kind, scene)),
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
  if (holdsLabelValue(field) && (from ?? fromNamespace?.[1] === 'annotations')) return 'a value to hash';
  if (overwrite && field.length > 1 && pathCovers(field, TEMPLATE_LABELS))
    return "the template labels that a workload's selector needs";
  return !holdsText(field) && holdsLargeNumber([value, ...append]) ? 'an integer past 2^53' : undefined;
}

function findings(assignment: Assignment, kind: GroupKind, scene: Scene): string {
  const { cel, found, object } = scene;
  const { field } = assignment;
  const fixed = isFixed(field, kind);
  const atEach = (other: string | undefined, visit: (spot: Spot) => string): string => {
    const joined = atEachPlace(cel, found, { root: object, other, pattern: field }, (place) => {
      const search = new Search(cel, place.lengths);
      const finding = visit({ scene, place, search, assignment });
      return choose(search.isTooLong(), found.unsure, finding);
    });
    return field.some(isFanOut) ? found.unlessBlocked(joined) : joined;
  };

  const seesUpdates = found.indexed !== undefined && fixed !== IS_UPDATE;
  let written = atEach(seesUpdates ? STORED : undefined, writing);
  if (isTemplated(field)) written = byController(scene, [object], found.none, written);
  if (fixed === 'false') return written;
  const whole = field.some(isFanOut) ? field.slice(0, field.findIndex(isFanOut)) : field;
  const isKept = `[${cel.value(object, whole)}]==[${cel.value(STORED, whole)}]`;
  const restored = found.indexed && fixed === IS_UPDATE ? atEach(STORED, restoring) : found.unsure;
  return choose(fixed, choose(isKept, found.none, restored), written);
}

/** What the assignment finds at a place, where `c` is the value that is there. */
function writing(spot: Spot): string {
  const { scene, place, search, assignment } = spot;
  const { cel, found } = scene;
  const { field, when, append, overwrite } = assignment;
  const ifTouched = (finding: string): string => {
    if (!place.twin) return finding;
    const isLeft = allOf([place.twin.exists, `!${isTouched(spot, place.twin)}`]);
    return choose(place.twin.isUnknown, found.unsure, choose(isLeft, found.none, finding));
  };
  const isOpen = allOf([append || overwrite ? 'true' : 'c==null', allHold(when, place.here, search)]);
  const finding = append ? appendFindings(spot, append, ifTouched) : valueFindings(spot, ifTouched);
  return share('c', valueFrom(cel, place.here, field), choose(isOpen, finding, found.none));
}

function isTouched(
  { scene: { cel }, place, search, assignment }: Spot,
  twin: NonNullable<CelPlace['twin']>,
): string {
  const { field, from, when, append, overwrite } = assignment;
  const stored = valueFrom(cel, twin.here, field);
  // Without a twin its lists cannot be read, not even to measure them.
  const before = new Search(cel, place.lengths);
  const changes = (path: Path): string =>
    differ(cel, search.first(place.here(path)), before.first(twin.here(path)), MAX_COMPARED_LENGTH);
  const tests = [
    append || overwrite ? differ(cel, 'c', stored, MAX_COMPARED_LENGTH) : `${stored}!=null`,
    from ? changes(from) : 'false',
    overwrite && when.length > 0 ? `!${allHold(when, twin.here, before)}` : 'false',
  ];
  search.giveUpIf(allOf([twin.exists, before.isTooLong()]));
  return `(${anyOf(tests)})`;
}

/** `restore` at a place, where `c` is the value that is there and `s` the stored one. */
function restoring(spot: Spot): string {
  const { scene, place, assignment } = spot;
  const { cel, found } = scene;
  const { field, append } = assignment;
  if (!place.twin) return found.unsure;
  const stored = choose(place.twin.exists, valueFrom(cel, place.twin.here, field), 'dyn(null)');
  const restored = append ? restoredElements(spot, append) : restoredValue(spot);
  const finding = bind('s', stored, choose('s==null || [c]==[s]', found.none, restored));
  return choose(place.twin.isUnknown, found.unsure, bind('c', valueFrom(cel, place.here, field), finding));
}
