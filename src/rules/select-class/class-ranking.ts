import { stringAt } from '../../base/paths.js';
import type { LabelMatcher } from '../../kubernetes/selectors.js';
import { listDeltaOf } from '../framework/list-delta.js';
import { annotationOf, type CachedObject } from '../framework/lookups.js';
import { ALLOWED_NAMESPACES } from './allowed-namespaces.js';

const WEIGHT = 'kube-usher.dev/class-weight';
const IS_DEFAULT = 'resourceclass.crossplane.io/is-default-class';

/** The annotations that are read when picking a class, and so must be cached. */
export const CLASS_ANNOTATIONS = [WEIGHT, IS_DEFAULT, ALLOWED_NAMESPACES];

/** An index of one kind's classes, each list sorted best first. A key is a label's `key=value`, `ALL` or `DEFAULTS`. */
type Ranking = Map<string, CachedObject[]>;

// These keys contain no `=`, so they cannot collide with a label's.
const ALL = 'all';
const DEFAULTS = 'defaults';

const rankings = new WeakMap<readonly CachedObject[], Ranking>();

/**
 * Returns the best eligible class that matches a selector. It scans only the classes with the rarest required label.
 */
export function bestMatch(
  list: readonly CachedObject[],
  { matches, required }: LabelMatcher,
  isEligible: (item: CachedObject) => boolean,
): CachedObject | undefined {
  const ranking = rankingOf(list);
  const [candidates = ranking.get(ALL)] = required
    .map((label) => ranking.get(label) ?? [])
    .sort((left, right) => left.length - right.length);
  return candidates?.find((item) => matches(item.labels) && isEligible(item));
}

/** Returns the classes that are annotated as the default, best first. */
export function defaultClasses(list: readonly CachedObject[]): readonly CachedObject[] {
  return rankingOf(list).get(DEFAULTS) ?? [];
}

/** Returns the classes with a given name, including terminating ones. */
export function classesNamed(list: readonly CachedObject[], name: string): CachedObject[] {
  // Keep an existing ranking current. It can be updated incrementally only if it sees every version of the list.
  if (rankings.has(listDeltaOf(list)?.previous ?? list)) rankingOf(list);
  return list.filter((item) => item.name === name);
}

function rankingOf(list: readonly CachedObject[]): Ranking {
  let ranking = rankings.get(list);
  if (!ranking) rankings.set(list, (ranking = updatePreviousRanking(list) ?? buildRanking(list)));
  return ranking;
}

function buildRanking(list: readonly CachedObject[]): Ranking {
  const ranking: Ranking = new Map();
  for (const item of list.toSorted(bestFirst))
    for (const indexKey of indexKeysOf(item))
      if (!ranking.get(indexKey)?.push(item)) ranking.set(indexKey, [item]);
  return ranking;
}

/** Reuses the previous list's ranking and moves only the classes that changed. Returns `undefined` if there is none. */
function updatePreviousRanking(list: readonly CachedObject[]): Ranking | undefined {
  const delta = listDeltaOf(list);
  const ranking = delta && rankings.get(delta.previous);
  if (!ranking) return undefined;
  rankings.delete(delta.previous);
  for (const { item, isAdded } of delta.changes) {
    for (const indexKey of indexKeysOf(item)) {
      const items = ranking.get(indexKey) ?? [];
      if (isAdded) items.splice(sortedIndexOf(item, items), 0, item);
      else items.splice(sortedIndexOf(item, items), 1);
      if (items.length > 0) ranking.set(indexKey, items);
      else ranking.delete(indexKey);
    }
  }
  return ranking;
}

function indexKeysOf(item: CachedObject): string[] {
  if (item.terminating) return [];
  const labels = Object.keys(item.labels).map((key) => `${key}=${stringAt(item.labels, [key])}`);
  return annotationOf(item, IS_DEFAULT) === 'true' ? [ALL, DEFAULTS, ...labels] : [ALL, ...labels];
}

/** Returns an item's position in a ranked list by binary search, which is the number of items that rank higher. */
function sortedIndexOf(item: CachedObject, ranked: readonly CachedObject[]): number {
  let [low, high] = [0, ranked.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (bestFirst(ranked[middle] ?? item, item) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Orders by highest weight, then newest, then name. The order is total, so every replica picks the same class. */
export function bestFirst(left: CachedObject, right: CachedObject): number {
  return (
    weightOf(right) - weightOf(left) ||
    compareText(right.created, left.created) ||
    compareText(left.name, right.name) ||
    compareText(`${left.kind} ${left.apiVersion}`, `${right.kind} ${right.apiVersion}`) ||
    compareText(left.namespace, right.namespace)
  );
}

function weightOf(item: CachedObject): number {
  const weight = Number(annotationOf(item, WEIGHT));
  return Number.isFinite(weight) ? weight : 0;
}

function compareText(left: string, right: string): number {
  return Number(left > right) - Number(left < right);
}
