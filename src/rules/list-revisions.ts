import type { Summary } from './lookups.js';

/** How a cache's list came from the one before it. An edit is a removal and then an addition. */
export interface Revision {
  previous: readonly Summary[];
  changes: { item: Summary; isAdded: boolean }[];
}

const revisions = new WeakMap<readonly Summary[], Revision>();

/** Lets what was derived from the previous list be updated, and not derived again. */
export function recordRevision(list: readonly Summary[], revision: Revision): void {
  // Or each list would keep all earlier ones alive.
  revisions.delete(revision.previous);
  revisions.set(list, revision);
}

/** Known only for the newest list of a cache. */
export function revisionOf(list: readonly Summary[]): Revision | undefined {
  return revisions.get(list);
}
