import { messageOf } from '../../base/errors.js';
import { repeat, rested } from '../../base/repeat.js';
import type { CollectionPlan } from '../collect/collecting.js';
import { Collector, ROUND_MS } from '../collect/collector.js';
import { ListTurns } from '../collect/list-turns.js';
import { toleratingStore } from '../collect/store-problems.js';
import type { Membership } from '../store/store.js';
import { Shift } from './shift.js';

/** How often it looks for clusters to take or hand over. */
const BALANCE_MS = 1000;
/** How late a change of RBAC may reach the database. */
const PUBLISH_MS = 200;
const LAST_WRITES_MS = 5000;

/** The clusters that a replica collects during one membership. */
export class Share {
  readonly shifts = new Map<string, Shift>();
  readonly #plan: CollectionPlan;
  readonly #turns = new ListTurns();
  readonly #fault = new AbortController();
  readonly #ending: AbortSignal;

  constructor(
    plan: CollectionPlan,
    private readonly membership: Membership,
  ) {
    const { lost } = membership;
    // The loss of the database is told once, and not for each cluster.
    const tell = (): void => plan.warn('', messageOf(lost.reason));
    this.#plan = { ...plan, warn: (cluster, message) => lost.aborted || plan.warn(cluster, message) };
    this.#ending = AbortSignal.any([plan.signal, lost, this.#fault.signal]);
    this.#ending.addEventListener('abort', () => lost.aborted && tell());
  }

  /** Runs until the signal or the loss of the membership, and then lets go of all. Only a fault of ours rejects. */
  async run(): Promise<void> {
    const done = new AbortController();
    // To leave ends every statement, so a database that is cut off cannot hold up a shutdown.
    const leaveLate = async (): Promise<unknown> =>
      (await rested(LAST_WRITES_MS, done.signal)) && this.membership.leave();
    this.#ending.addEventListener('abort', () => void leaveLate());
    await Promise.all([
      this.#every(BALANCE_MS, () => this.#balance()),
      this.#every(PUBLISH_MS, async () => {
        for (const shift of this.shifts.values()) await shift.publish();
      }),
      this.#tidyUnwanted(),
    ]);
    const shifts = [...this.shifts.values()];
    for (const shift of shifts) shift.stop();
    await Promise.allSettled(shifts.map(({ ended }) => ended));
    done.abort();
    await this.membership.leave();
    this.#fault.signal.throwIfAborted();
  }

  async #balance(): Promise<void> {
    const ours = new Set(await this.membership.share());
    for (const [cluster, shift] of this.shifts) if (!ours.has(cluster)) shift.stop();
    for (const cluster of ours) if (!this.shifts.has(cluster)) await this.#take(cluster);
  }

  async #take(cluster: string): Promise<void> {
    const writer = await this.membership.claim(cluster);
    if (!writer) return;
    const shift = await Shift.begin(this.#plan, cluster, writer, this.#turns);
    this.shifts.set(cluster, shift);
    this.#plan.onHandover(cluster, true);
    void shift.ended.catch(this.#fail).finally(() => {
      this.shifts.delete(cluster);
      this.#plan.onHandover(cluster, false);
    });
  }

  /** Marks the clusters that nobody offers to collect as stale, and removes them in time. */
  async #tidyUnwanted(): Promise<void> {
    // After an outage, the others need a moment to offer theirs again.
    if (!(await rested(ROUND_MS, this.#ending))) return;
    // A collector that is stopped from the start makes one round.
    const plan: CollectionPlan = { ...this.#plan, contexts: [], mode: 'watch', signal: AbortSignal.abort() };
    await this.#every(ROUND_MS, async () => {
      for (const cluster of await this.membership.unwanted()) {
        const writer = await this.membership.claim(cluster);
        if (!writer) continue;
        await Collector.open(plan, writer)
          .then((collector) => collector.run())
          .finally(() => writer.close());
      }
    });
  }

  #every(gapMs: number, work: () => Promise<void>): Promise<void> {
    const tryTo = toleratingStore((message) => this.#plan.warn('', message));
    return repeat(() => tryTo(work), gapMs, this.#ending).catch(this.#fail);
  }

  readonly #fail = (error: unknown): void => this.#fault.abort(error);
}
