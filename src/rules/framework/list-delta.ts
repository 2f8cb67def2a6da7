import type { Summary } from './lookups.js';

/** How a cache's list came from the one before it. An edit is a removal and then an addition. */
export interface ListDelta {
  previous: readonly Summary[];
  changes: { item: Summary; isAdded: boolean }[];
}

const deltas = new WeakMap<readonly Summary[], ListDelta>();

/** Lets what was derived from the previous list be updated, and not derived again. */
export function recordListDelta(list: readonly Summary[], delta: ListDelta): void {
  // Or each list would keep all earlier ones alive.
  deltas.delete(delta.previous);
  deltas.set(list, delta);
}

/** Known only for the newest list of a cache. */
export function listDeltaOf(list: readonly Summary[]): ListDelta | undefined {
  return deltas.get(list);
}
