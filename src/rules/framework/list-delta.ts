import type { CachedObject } from './lookups.js';

/** The changes between a cache's list and its previous one. A modified object is a removal followed by an addition. */
export interface ListDelta {
  previous: readonly CachedObject[];
  changes: { item: CachedObject; isAdded: boolean }[];
}

const deltas = new WeakMap<readonly CachedObject[], ListDelta>();

/** Records how a list differs from the previous one, so that derived indexes can be updated instead of rebuilt. */
export function recordListDelta(list: readonly CachedObject[], delta: ListDelta): void {
  // Drop the previous delta, or each list would keep all earlier ones from being garbage collected.
  deltas.delete(delta.previous);
  deltas.set(list, delta);
}

/** Returns the delta that produced a list. Only a cache's newest list has one; any other gives `undefined`. */
export function listDeltaOf(list: readonly CachedObject[]): ListDelta | undefined {
  return deltas.get(list);
}
