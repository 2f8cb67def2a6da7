import type { CollectionPlan } from '../collect/collection-runner.js';
import { Collector } from '../collect/collector.js';
import type { PageSemaphore } from '../collect/page-semaphore.js';
import type { StoreWriter } from '../store/store.js';
import { FIRST_PASS_DONE_KEY } from './metadata-cache.js';

/** Runs one cluster's collector while this replica holds its advisory lock. */
export class ClusterAssignment {
  /** Settles once the collector has finished its last writes and the lock is released. */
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

  /** Starts collecting a claimed cluster from its stored state. Closes `writer` if that fails. */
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

  /** Saves the state that other replicas need promptly: RBAC changes, and the end of the first pass. */
  async publish(): Promise<void> {
    if (this.stopping.signal.aborted) return;
    const mustSaveFirstPass = this.collector.isFirstPassDone && !this.#hasSavedFirstPass;
    await this.collector.publishAccess();
    if (!mustSaveFirstPass) return;
    await this.writer.saveMetadata(this.cluster, FIRST_PASS_DONE_KEY, '');
    this.#hasSavedFirstPass = true;
  }
}
