import type { CollectionPlan } from '../collect/collection-runner.js';
import { Collector } from '../collect/collector.js';
import type { PageSemaphore } from '../collect/page-semaphore.js';
import type { StoreWriter } from '../store/store.js';
import { FIRST_PASS_DONE_KEY } from './metadata-cache.js';

/** One replica's time with one cluster: from its claim until it lets go, or has lost the lock. */
export class ClusterAssignment {
  /** Settles once all is stored that can be, and the cluster is free. */
  readonly ended: Promise<void>;
  #hasSavedFirstPass = false;

  private constructor(
    readonly cluster: string,
    readonly collector: Collector,
    private readonly writer: StoreWriter,
    private readonly stopping: AbortController,
  ) {
    this.ended = collector.run().finally(() => writer.close());
  }

  /** Takes up a claimed cluster from what is stored of it. */
  static async start(
    plan: CollectionPlan,
    cluster: string,
    writer: StoreWriter,
    pageSemaphore: PageSemaphore,
  ): Promise<ClusterAssignment> {
    const stopping = new AbortController();
    try {
      const collector = await Collector.open(
        { ...plan, contexts: [cluster], signal: stopping.signal },
        writer,
        pageSemaphore,
      );
      return new ClusterAssignment(cluster, collector, writer, stopping);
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
    const mustSaveFirstPass = this.collector.isFirstPassDone && !this.#hasSavedFirstPass;
    await this.collector.publishAccess();
    if (!mustSaveFirstPass) return;
    await this.writer.saveMetadata(this.cluster, FIRST_PASS_DONE_KEY, '');
    this.#hasSavedFirstPass = true;
  }
}
