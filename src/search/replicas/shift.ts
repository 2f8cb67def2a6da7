import type { CollectionPlan } from '../collect/collecting.js';
import { Collector } from '../collect/collector.js';
import type { ListTurns } from '../collect/list-turns.js';
import type { StoreWriter } from '../store/store.js';
import { TRIED } from './mirror.js';

/** One replica's time with one cluster: from its claim until it lets go, or has lost the lock. */
export class Shift {
  /** Settles once all is stored that can be, and the cluster is free. */
  readonly ended: Promise<void>;
  #hasToldTried = false;

  private constructor(
    readonly cluster: string,
    readonly collector: Collector,
    private readonly writer: StoreWriter,
    private readonly stopping: AbortController,
  ) {
    this.ended = collector.run().finally(() => writer.close());
  }

  /** Takes up a claimed cluster from what is stored of it. */
  static async begin(
    plan: CollectionPlan,
    cluster: string,
    writer: StoreWriter,
    turns: ListTurns,
  ): Promise<Shift> {
    const stopping = new AbortController();
    try {
      const collector = await Collector.open(
        { ...plan, contexts: [cluster], signal: stopping.signal },
        writer,
        turns,
      );
      return new Shift(cluster, collector, writer, stopping);
    } catch (error) {
      await writer.close();
      throw error;
    }
  }

  stop(): void {
    this.stopping.abort();
  }

  /** Stores what other replicas must soon know: changes of RBAC, and that the first pass has ended. */
  async publish(): Promise<void> {
    if (this.stopping.signal.aborted) return;
    const isNews = this.collector.hasTried && !this.#hasToldTried;
    await this.collector.publishAccess();
    if (!isNews) return;
    await this.writer.saveNote(this.cluster, TRIED, '');
    this.#hasToldTried = true;
  }
}
