import { allOf, anyOf, bind, choose } from '../../kubernetes/cel.js';
import type { CelPlace } from '../../kubernetes/cel-places.js';
import type { Search } from '../../kubernetes/cel-search.js';
import {
  areComparable,
  constant,
  differ,
  hasOtherSpelling,
  holdsLargeNumber,
  isCopiedExactly,
  isLabelText,
  isScalar,
  matchesConstant,
} from '../../kubernetes/cel-values.js';
import { holdsLabelValue } from '../../kubernetes/objects.js';
import { editAt, isUnknown, UNKNOWN, valueInNamespace } from '../cel-facts.js';
import type { Scene } from '../cel-step.js';
import { MAX_ANNOTATION_LENGTH } from '../lookups.js';
import { allHold } from '../when-in-cel.js';
import { asWritten } from './assign.js';
import { holdsText, type Assignment } from './assignment.js';

/** One place of an assignment, in the code that visits it. There, `c` is the value that the place holds. */
export interface Spot {
  scene: Scene;
  place: CelPlace;
  search: Search;
  assignment: Assignment;
}

/** The finding of writing a value at the place, unless `isUnsure` holds. */
export function setHere({ scene, place, assignment }: Spot, value: () => string, isUnsure: string): string {
  const { found } = scene;
  return editAt(scene, place, assignment.field, (target) =>
    choose(isUnsure, found.unsure, found.set(target, value)),
  );
}

/** As `setHere`, for a value that is taken from an object. */
export function copyHere(spot: Spot, value: string, isUnsure = 'false'): string {
  const { cel, found } = spot.scene;
  const { field, fromNamespace, value: fallback = null } = spot.assignment;
  const isSafe = holdsText(field) || (fromNamespace !== undefined && !holdsLargeNumber(fallback));
  const isHarmed = found.indexed && !(isSafe && value === 'v') ? `!${isCopiedExactly(cel, value)}` : 'false';
  return setHere(spot, () => value, anyOf([isUnsure, isHarmed]));
}

/** `editsAt` for `value`, `from` and `fromNamespace`. `ifTouched` is asked last, since most places need nothing. */
export function valueFindings(spot: Spot, ifTouched: (finding: string) => string): string {
  const { scene, assignment } = spot;
  const { cel, found } = scene;
  const { from, fromNamespace, overwrite } = assignment;
  const fallback = asWritten(assignment.value, assignment.field);
  if (!from && !fromNamespace && fallback !== undefined) {
    const isDone = overwrite ? matchesConstant(cel, 'c', fallback, 'equals') : 'false';
    const edit = setHere(spot, () => constant(cel, fallback), String(holdsLargeNumber(fallback)));
    return choose(isDone, found.none, ifTouched(edit));
  }
  const isDone = anyOf([
    'v==null',
    overwrite ? allOf([mayEqual(spot, 'c'), `!${differ(cel, 'v', 'c')}`]) : 'false',
  ]);
  const isUnsure = scene.namespace === 'trusted' ? 'false' : isUnknown('v');
  return bind('v', wantedValue(spot), choose(isDone, found.none, ifTouched(copyHere(spot, 'v', isUnsure))));
}

/** Whether the wanted value `v` can be compared with the field's. Only `from` can give a map or list of another type. */
function mayEqual({ assignment: { from, field } }: Spot, value: string): string {
  return from && !holdsText(field) ? areComparable('v', value) : 'true';
}

/** What a source gives, or else the fallback. It is null if there is nothing to write, and may be `UNKNOWN`. */
function wantedValue({ scene, place, search, assignment }: Spot): string {
  const { cel } = scene;
  const { field, from, fromNamespace } = assignment;
  const fallback = asWritten(assignment.value, field);
  const otherwise = fallback === undefined ? 'dyn(null)' : `dyn(${constant(cel, fallback)})`;
  const isHard = anyOf([
    hasOtherSpelling('x'),
    holdsLabelValue(field) ? `(x!="" && !${isLabelText(cel, 'string(x)')})` : 'false',
  ]);
  let value = holdsText(field)
    ? choose(isScalar('x'), choose(isHard, UNKNOWN, 'dyn(string(x))'), 'dyn(null)')
    : 'x';
  if (!fromNamespace)
    return bind('x', search.first(place.here(from ?? [])), choose('x==null', otherwise, value));
  // The engine skips an annotation that is too long to keep, and then all that depends on the field.
  if (fromNamespace[1] === 'annotations' && scene.namespace === 'visible')
    value = choose(`size(x)>${MAX_ANNOTATION_LENGTH}`, UNKNOWN, value);
  const known = scene.namespace === 'visible' ? value : choose(isUnknown('x'), 'x', value);
  return bind('x', valueInNamespace(scene, fromNamespace), choose('x==null', otherwise, known));
}

/** `restore` where `c` differs from the stored `s`: it comes back if it was dropped, or is what an overwrite gives. */
export function restoredValue(spot: Spot): string {
  const { scene, place, search, assignment } = spot;
  const { cel, found } = scene;
  const { from, fromNamespace, overwrite, when, field } = assignment;
  if (!overwrite || fromNamespace) return choose('c==null', copyHere(spot, 's'), found.none);
  const value = from
    ? wantedValue(spot)
    : `dyn(${constant(cel, asWritten(assignment.value, field) ?? null)})`;
  const isGiven = `${allHold(when, place.here, search)} && ${bind('v', value, anyOf([isUnknown('v'), allOf([mayEqual(spot, 's'), '[v]==[s]'])]))}`;
  // Whether a hash or a large integer is the stored value takes the webhook to tell.
  const isUnsure = from && holdsText(field) ? `c!=null && ${isUnknown(wantedValue(spot))}` : 'false';
  return choose(`c==null || ${isGiven}`, copyHere(spot, 's', isUnsure), found.none);
}
