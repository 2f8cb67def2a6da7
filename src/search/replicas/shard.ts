import { messageOf } from '../../base/errors.js';
import { repeatUntilAborted, sleepUnlessAborted } from '../../base/repeat.js';
import type { CollectionPlan } from '../collect/collection-runner.js';
import { Collector, MAINTENANCE_INTERVAL_MS } from '../collect/collector.js';
import { PageSemaphore } from '../collect/page-semaphore.js';
import { storeErrorGuard } from '../collect/store-error-guard.js';
import type { Membership } from '../store/store.js';
import { ClusterAssignment } from './cluster-assignment.js';

/** How often the replica checks for clusters to claim or hand over. */
const BALANCE_INTERVAL_MS = 1000;
/** How often RBAC changes are saved for other replicas to read. */
const PUBLISH_INTERVAL_MS = 200;
const SHUTDOWN_TIMEOUT_MS = 5000;

/** Collects the clusters that are assigned to this replica, for the duration of one membership. */
export class Shard {
  readonly assignments = new Map<string, ClusterAssignment>();
  readonly #plan: CollectionPlan;
  readonly #pageSemaphore = new PageSemaphore();
  readonly #fault = new AbortController();
  readonly #stopSignal: AbortSignal;

  constructor(
    plan: CollectionPlan,
    private readonly membership: Membership,
  ) {
    const { lost } = membership;
    // Report a lost membership once, and suppress the warnings that it would cause for each cluster.
    const reportLoss = (): void => plan.warn('', messageOf(lost.reason));
    this.#plan = { ...plan, warn: (cluster, message) => lost.aborted || plan.warn(cluster, message) };
    this.#stopSignal = AbortSignal.any([plan.signal, lost, this.#fault.signal]);
    this.#stopSignal.addEventListener('abort', () => lost.aborted && reportLoss());
  }

  /**
   * Runs until the signal aborts or the membership is lost, and then releases every cluster. Rejects only on an
   * internal error.
   */
  async run(): Promise<void> {
    const done = new AbortController();
    // Leaving cancels every SQL statement, so an unreachable database cannot block shutdown.
    const leaveAfterTimeout = async (): Promise<unknown> =>
      (await sleepUnlessAborted(SHUTDOWN_TIMEOUT_MS, done.signal)) && this.membership.leave();
    this.#stopSignal.addEventListener('abort', () => void leaveAfterTimeout());
    await Promise.all([
      this.#runEvery(BALANCE_INTERVAL_MS, () => this.#balance()),
      this.#runEvery(PUBLISH_INTERVAL_MS, async () => {
        for (const assignment of this.assignments.values()) await assignment.publish();
      }),
      this.#cleanUpOrphans(),
    ]);
    const assignments = [...this.assignments.values()];
    for (const assignment of assignments) assignment.stop();
    await Promise.allSettled(assignments.map(({ ended }) => ended));
    done.abort();
    await this.membership.leave();
    this.#fault.signal.throwIfAborted();
  }

  async #balance(): Promise<void> {
    const ours = new Set(await this.membership.assignedClusters());
    for (const [cluster, assignment] of this.assignments) if (!ours.has(cluster)) assignment.stop();
    for (const cluster of ours) if (!this.assignments.has(cluster)) await this.#claim(cluster);
  }

  async #claim(cluster: string): Promise<void> {
    const writer = await this.membership.claim(cluster);
    if (!writer) return;
    const assignment = await ClusterAssignment.start(this.#plan, cluster, writer, this.#pageSemaphore);
    this.assignments.set(cluster, assignment);
    this.#plan.onHandover(cluster, true);
    void assignment.ended.catch(this.#fail).finally(() => {
      this.assignments.delete(cluster);
      this.#plan.onHandover(cluster, false);
    });
  }

  /** Marks stored clusters that no replica offers to collect as stale, and removes them when they expire. */
  async #cleanUpOrphans(): Promise<void> {
    // Wait first: after an outage, the other replicas need time to rejoin and offer their clusters.
    if (!(await sleepUnlessAborted(MAINTENANCE_INTERVAL_MS, this.#stopSignal))) return;
    // With an already aborted signal, a collector runs its maintenance once and returns.
    const plan: CollectionPlan = { ...this.#plan, contexts: [], mode: 'watch', signal: AbortSignal.abort() };
    await this.#runEvery(MAINTENANCE_INTERVAL_MS, async () => {
      for (const cluster of await this.membership.orphanedClusters()) {
        const writer = await this.membership.claim(cluster);
        if (!writer) continue;
        await Collector.open(plan, writer)
          .then((collector) => collector.run())
          .finally(() => writer.close());
      }
    });
  }

  #runEvery(intervalMs: number, work: () => Promise<void>): Promise<void> {
    const runGuarded = storeErrorGuard((message) => this.#plan.warn('', message));
    return repeatUntilAborted(() => runGuarded(work), intervalMs, this.#stopSignal).catch(this.#fail);
  }

  readonly #fail = (error: unknown): void => this.#fault.abort(error);
}
