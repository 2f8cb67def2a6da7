import { hash } from 'node:crypto';

// Replicas of different releases meet on one database, so none of this may change.

/**
 * The first half of each advisory lock's key. Every replica that offers to collect a cluster shares its `offer` lock,
 * and the one that collects it has its `hold` lock alone.
 */
export const LOCKS = { schema: 0x6b757300, offer: 0x6b757301, hold: 0x6b757302 };

/** The second half. Two clusters with one key only go to the same replica. */
export function lockKeyOf(cluster: string): number {
  return hash('sha256', cluster, 'buffer').readUInt32BE() >>> 1;
}

/** Who offers to collect a cluster, and who holds it. A process is known by the ID of its session. */
export interface ClusterLocks {
  key: number;
  offers: number[];
  holder: number | null;
}

/**
 * The replica that should collect each cluster. All work it out alike from the same locks. A cluster moves only if that
 * evens the load, and never from a process that took it for one job.
 */
export function assignClusters(clusters: readonly ClusterLocks[]): Map<number, number> {
  const assigned = new Map<number, number>();
  const loads = new Map<number, number>();
  const loadOf = (replica: number): number => loads.get(replica) ?? 0;
  function assignTo(key: number, replica: number): void {
    const before = assigned.get(key);
    if (before !== undefined) loads.set(before, loadOf(before) - 1);
    loads.set(replica, loadOf(replica) + 1);
    assigned.set(key, replica);
  }
  const leastLoaded = (offers: number[]): number =>
    offers.toSorted((left, right) => loadOf(left) - loadOf(right) || left - right)[0] ?? 0;

  // Those with the fewest offers come first, since they leave the least choice.
  const offered = clusters
    .filter(({ offers }) => offers.length > 0)
    .sort((left, right) => left.offers.length - right.offers.length || left.key - right.key);
  for (const { key, holder } of offered) if (holder !== null) assignTo(key, holder);
  for (const { key, offers, holder } of offered) if (holder === null) assignTo(key, leastLoaded(offers));
  for (const { key, offers, holder } of offered)
    if (holder !== null && offers.includes(holder) && loadOf(holder) - loadOf(leastLoaded(offers)) > 1)
      assignTo(key, leastLoaded(offers));
  return assigned;
}
