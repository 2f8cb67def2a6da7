import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../../base/errors.js';
import { quote } from '../../../base/text.js';
import type { Membership, StoreWriter } from '../store.js';
import { assignClusters, lockKeyOf, LOCKS, type ClusterLocks } from './locks.js';
import type { PostgresServer } from './server.js';
import { Session } from './session.js';
import { PostgresWriter } from './writer.js';

/** A replica briefly locks an orphaned cluster to clean it up, so a job retries for a while before giving up. */
const [CLAIM_TIMEOUT_MS, CLAIM_RETRY_INTERVAL_MS] = [3000, 100];

/** Joins the replicas by taking each cluster's shared `offer` lock. The membership lasts as long as one connection. */
export async function joinReplicas(server: PostgresServer, clusters: readonly string[]): Promise<Membership> {
  const session = await Session.open(server);
  const keys = new Map(clusters.map((cluster) => [cluster, lockKeyOf(cluster)]));
  const [own] = await session
    .run<{ pid: number }>(
      'SELECT pg_backend_pid() AS pid, count(pg_advisory_lock_shared($1, key)) FROM unnest($2::integer[]) AS key',
      [LOCKS.offer, [...keys.values()]],
    )
    .catch((error: unknown) => closeAndThrow(session, error));

  return {
    lost: session.lost,
    async assignedClusters() {
      const assigned = assignClusters(await readLocks(session));
      return [...keys].flatMap(([cluster, key]) => (assigned.get(key) === own?.pid ? [cluster] : []));
    },
    async orphanedClusters() {
      const stored = await session.run<{ cluster: string }>('SELECT DISTINCT cluster FROM sources');
      const locked = new Set((await readLocks(session)).map(({ key }) => key));
      return stored.map(({ cluster }) => cluster).filter((cluster) => !locked.has(lockKeyOf(cluster)));
    },
    async claim(cluster) {
      if (!(await tryLock(session, cluster))) return undefined;
      return new PostgresWriter(session, [cluster], () =>
        // If unlocking fails, close the session: a leaked lock would keep every replica from the cluster.
        session
          .run('SELECT pg_advisory_unlock($1, $2)', [LOCKS.hold, lockKeyOf(cluster)])
          .catch(() => session.close()),
      );
    },
    leave: () => session.close(),
  };
}

/** Locks clusters for a one-off job, without joining the replicas. Throws if another process keeps one locked. */
export async function claimForJob(server: PostgresServer, clusters: readonly string[]): Promise<StoreWriter> {
  const session = await Session.open(server);
  try {
    for (const cluster of clusters.toSorted()) {
      const end = performance.now() + CLAIM_TIMEOUT_MS;
      while (!(await tryLock(session, cluster))) {
        if (performance.now() > end)
          throw new InputError(
            `another "kube-usher index" is collecting ${quote(cluster)} into ${server.redactedLocation}; stop it, or leave that cluster out`,
          );
        await sleep(CLAIM_RETRY_INTERVAL_MS);
      }
    }
  } catch (error) {
    return closeAndThrow(session, error);
  }
  return new PostgresWriter(session, clusters, () => session.close());
}

async function closeAndThrow(session: Session, error: unknown): Promise<never> {
  await session.close();
  throw error;
}

async function tryLock(session: Session, cluster: string): Promise<boolean> {
  const sql = 'SELECT WHERE pg_try_advisory_lock($1, $2)';
  return (await session.run(sql, [LOCKS.hold, lockKeyOf(cluster)])).length > 0;
}

function readLocks(session: Session): Promise<ClusterLocks[]> {
  return session.run<ClusterLocks>(
    `SELECT objid::integer AS key, coalesce(array_agg(pid) FILTER (WHERE classid = $1), '{}') AS offers,
        min(pid) FILTER (WHERE classid = $2) AS holder
      FROM pg_locks WHERE locktype = 'advisory' AND objsubid = 2 AND classid IN ($1, $2) AND granted
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
      GROUP BY objid`,
    [LOCKS.offer, LOCKS.hold],
  );
}
