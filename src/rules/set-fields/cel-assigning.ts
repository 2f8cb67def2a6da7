import { allOf, anyOf, bind, choose } from '../../cel/writer.js';
import type { CelPlace } from '../../cel/places.js';
import type { Search } from '../../cel/search.js';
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
} from '../../cel/values.js';
import { isLabelPath } from '../../kubernetes/objects.js';
import { editAt, isUnknown, UNKNOWN, valueInNamespace } from '../framework/cel-facts.js';
import type { CodegenContext } from '../framework/cel-step.js';
import { MAX_ANNOTATION_LENGTH } from '../framework/lookups.js';
import { allHold } from '../framework/cel-when.js';
import { coerceForField } from './assign.js';
import { holdsText, type Assignment } from './assignment.js';

/** One place of an assignment, in the code that visits it. There, `c` is the value that the place holds. */
export interface Location {
  context: CodegenContext;
  place: CelPlace;
  search: Search;
  assignment: Assignment;
}

/** The finding of writing a value at the place, unless `isUnsure` holds. */
export function setHere(
  { context, place, assignment }: Location,
  value: () => string,
  isUnsure: string,
): string {
  const { found } = context;
  return editAt(context, place, assignment.field, (target) =>
    choose(isUnsure, found.unsure, found.set(target, value)),
  );
}

/** As `setHere`, for a value that is taken from an object. */
export function copyHere(location: Location, value: string, isUnsure = 'false'): string {
  const { cel, found } = location.context;
  const { field, fromNamespace, value: fallback = null } = location.assignment;
  const isSafe = holdsText(field) || (fromNamespace !== undefined && !holdsLargeNumber(fallback));
  const isHarmed = found.indexed && !(isSafe && value === 'v') ? `!${isCopiedExactly(cel, value)}` : 'false';
  return setHere(location, () => value, anyOf([isUnsure, isHarmed]));
}

/** `editsAt` for `value`, `from` and `fromNamespace`. `ifTouched` is asked last, since most places need nothing. */
export function valueFindings(location: Location, ifTouched: (finding: string) => string): string {
  const { context, assignment } = location;
  const { cel, found } = context;
  const { from, fromNamespace, overwrite } = assignment;
  const fallback = coerceForField(assignment.value, assignment.field);
  if (!from && !fromNamespace && fallback !== undefined) {
    const isDone = overwrite ? matchesConstant(cel, 'c', fallback, 'equals') : 'false';
    const edit = setHere(location, () => constant(cel, fallback), String(holdsLargeNumber(fallback)));
    return choose(isDone, found.none, ifTouched(edit));
  }
  const isDone = anyOf([
    'v==null',
    overwrite ? allOf([mayEqual(location, 'c'), `!${differ(cel, 'v', 'c')}`]) : 'false',
  ]);
  const isUnsure = context.namespace === 'trusted' ? 'false' : isUnknown('v');
  return bind(
    'v',
    wantedValue(location),
    choose(isDone, found.none, ifTouched(copyHere(location, 'v', isUnsure))),
  );
}

/** Whether the wanted value `v` can be compared with the field's. Only `from` can give a map or list of another type. */
function mayEqual({ assignment: { from, field } }: Location, value: string): string {
  return from && !holdsText(field) ? areComparable('v', value) : 'true';
}

/** What a source gives, or else the fallback. It is null if there is nothing to write, and may be `UNKNOWN`. */
function wantedValue({ context, place, search, assignment }: Location): string {
  const { cel } = context;
  const { field, from, fromNamespace } = assignment;
  const fallback = coerceForField(assignment.value, field);
  const otherwise = fallback === undefined ? 'dyn(null)' : `dyn(${constant(cel, fallback)})`;
  const isHard = anyOf([
    hasOtherSpelling('x'),
    isLabelPath(field) ? `(x!="" && !${isLabelText(cel, 'string(x)')})` : 'false',
  ]);
  let value = holdsText(field)
    ? choose(isScalar('x'), choose(isHard, UNKNOWN, 'dyn(string(x))'), 'dyn(null)')
    : 'x';
  if (!fromNamespace)
    return bind('x', search.first(place.here(from ?? [])), choose('x==null', otherwise, value));
  // The engine skips an annotation that is too long to keep, and then all that depends on the field.
  if (fromNamespace[1] === 'annotations' && context.namespace === 'visible')
    value = choose(`size(x)>${MAX_ANNOTATION_LENGTH}`, UNKNOWN, value);
  const known = context.namespace === 'visible' ? value : choose(isUnknown('x'), 'x', value);
  return bind('x', valueInNamespace(context, fromNamespace), choose('x==null', otherwise, known));
}

/** `restore` where `c` differs from the stored `s`: it comes back if it was dropped, or is what an overwrite gives. */
export function restoredValue(location: Location): string {
  const { context, place, search, assignment } = location;
  const { cel, found } = context;
  const { from, fromNamespace, overwrite, when, field } = assignment;
  if (!overwrite || fromNamespace) return choose('c==null', copyHere(location, 's'), found.none);
  const value = from
    ? wantedValue(location)
    : `dyn(${constant(cel, coerceForField(assignment.value, field) ?? null)})`;
  const isGiven = `${allHold(when, place.here, search)} && ${bind('v', value, anyOf([isUnknown('v'), allOf([mayEqual(location, 's'), '[v]==[s]'])]))}`;
  // Whether a hash or a large integer is the stored value takes the webhook to tell.
  const isUnsure = from && holdsText(field) ? `c!=null && ${isUnknown(wantedValue(location))}` : 'false';
  return choose(`c==null || ${isGiven}`, copyHere(location, 's', isUnsure), found.none);
}
