import { bind, choose } from '../../cel/writer.js';
import { passesLimit } from '../../cel/places.js';
import { changed, isUnsetValue, NEW, NOTHING, OLD, withValues, type FrozenLocation } from './cel-findings.js';
import type { FrozenField } from './frozen-field.js';

// The parts of `changesAt` and `differencesOutside` that need no walk through a list.

/** A key is cheaper than an element, so a check may see this many times more of them. */
const KEYS_PER_ELEMENT = 5;
const KEY_COST = 125;
/** The most keys that a map on the way to a free path may have. */
export const KEY_LIMIT = `@1*${KEYS_PER_ELEMENT}`;

/** What comes of a field's being unset in either version, and otherwise `compare`. */
export function unlessUnset(location: FrozenLocation, from: FrozenField['from'], compare: string): string {
  const [wasUnset, isUnset] = [isUnsetValue(OLD), isUnsetValue(NEW)];
  if (from === 'set') return choose(wasUnset, NOTHING, choose(isUnset, changed(location), compare));
  return choose(
    `${wasUnset} && ${isUnset}`,
    NOTHING,
    withValues(`${wasUnset} ? ${NOTHING} : ${OLD}`, NEW, compare),
  );
}

/** `body`, in which an absent value is an empty one: a parent may come and go with what is free in it. */
export function withEmptyParents(body: string): string {
  const empty = `type(${OLD})==list || type(${NEW})==list ? dyn([]) : dyn({})`;
  return bind('v', `v.map(x, x!=null ? x : ${empty})`, body);
}

/** What `compareKeys` passes over, and what it finds when no key tells. */
export interface KeyComparison {
  /** Code for the list of keys to pass over, and the most that it holds. */
  skipped: string;
  count: number;
  tooWide: string;
  /** The finding if no other key changes. They are in the list `K`. */
  otherwise: string;
}

/** Compares the two maps in hand, key by key. */
export function compareKeys(
  location: FrozenLocation,
  { skipped, count, tooWide, otherwise }: KeyComparison,
): string {
  location.cel.costPerElement += KEYS_PER_ELEMENT * (KEY_COST + 2 * count);
  const isTooWide = [OLD, NEW].map((map) => passesLimit(map, location.lengths, KEY_LIMIT));
  const altered = `K.filter(k, !(k in ${NEW}) || [${OLD}[k]]!=[${NEW}[k]])`;
  const added = `${NEW}.filter(k, !(k in ${OLD} || k in F))`;
  const finding = bind('D', `${altered}+${added}`, choose('size(D)>0', changed(location, 'D[0]'), otherwise));
  return choose(
    isTooWide.join(' || '),
    tooWide,
    bind('F', skipped, bind('K', `${OLD}.filter(k, !(k in F))`, finding)),
  );
}
