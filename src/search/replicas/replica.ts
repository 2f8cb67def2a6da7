import { InputError } from '../../base/errors.js';
import { repeatUntilAborted, sleepUnlessAborted } from '../../base/repeat.js';
import type { ApiClient } from '../../cluster/client.js';
import { connectOrFailLater, ClusterVerifier } from '../collect/cluster-verifier.js';
import type { CollectionRunner, CollectionPlan, IndexState } from '../collect/collection-runner.js';
import { storeErrorGuard } from '../collect/store-error-guard.js';
import type { SharedStore } from '../store/store.js';
import { MetadataCache } from './metadata-cache.js';
import { Shard } from './shard.js';

const REJOIN_INTERVAL_MS = 1000;
const READINESS_POLL_INTERVAL_MS = 200;

/**
 * One of several replicas that share a database. It collects the clusters that are assigned to it, and reads the state
 * of all clusters from the database to answer queries.
 */
export class Replica implements CollectionRunner {
  readonly #plan: CollectionPlan;
  readonly #metadataCache: MetadataCache;
  /** Clients by context. They outlive a cluster assignment, so their connections and credentials are reused. */
  readonly #clients = new Map<string, ApiClient>();
  readonly #verifiers = new Map<string, { clusterUid?: string; verifier: ClusterVerifier }>();
  #shard?: Shard;
  #isFirstPassDone = false;

  constructor(
    plan: CollectionPlan,
    private readonly store: SharedStore,
  ) {
    this.#plan = { ...plan, connect: (context) => this.#clientOf(context, plan.connect) };
    this.#metadataCache = new MetadataCache(store);
  }

  /** Stays true once set, so that a replica that loses its database answers 503 and stays in its Service. */
  get isFirstPassDone(): boolean {
    return this.#isFirstPassDone;
  }

  get localState(): IndexState {
    const assignments = this.#shard?.assignments;
    return {
      sources: [...(assignments?.values() ?? [])].flatMap(({ collector }) => collector.localState.sources),
      accessOf: (cluster) => assignments?.get(cluster)?.collector.localState.accessOf(cluster),
    };
  }

  readFullState(): Promise<IndexState> {
    return this.#metadataCache.refresh();
  }

  /** Verifies a context against the cluster UID stored by its collector, which may run in another replica. */
  async verify(cluster: string): Promise<void> {
    if (this.#metadataCache.get(cluster)?.clusterUid === undefined) await this.#metadataCache.refresh();
    const clusterUid = this.#metadataCache.get(cluster)?.clusterUid;
    let known = this.#verifiers.get(cluster);
    if (!known || known.clusterUid !== clusterUid) {
      const client = this.#plan.connect(cluster).withSignal(this.#plan.signal);
      known = { clusterUid, verifier: new ClusterVerifier({ name: cluster, client, clusterUid }) };
      this.#verifiers.set(cluster, known);
    }
    await known.verifier.verify();
  }

  /** Joins the replicas and collects until the signal aborts. After a database failure, it joins again. */
  async run(): Promise<void> {
    const { contexts, mode, signal, warn } = this.#plan;
    const runGuarded = storeErrorGuard((message) => warn('', message));
    const joinAndRun = async (): Promise<void> => {
      if (mode !== 'serve') await this.#refuseIfServed();
      this.#shard = new Shard(this.#plan, await this.store.join(contexts));
      await this.#shard.run();
    };
    await Promise.all([
      repeatUntilAborted(() => runGuarded(joinAndRun), REJOIN_INTERVAL_MS, signal),
      mode === 'serve' ? this.#awaitFirstPass() : undefined,
    ]);
  }

  /**
   * Throws if the database belongs to a served index. A replica without `--serve` would be assigned clusters without
   * watching their RBAC, so revocations in them would be missed.
   */
  async #refuseIfServed(): Promise<void> {
    await this.#metadataCache.refresh();
    // The only record under the cluster name "" is the home cluster's name, which a served index saves.
    if (this.#metadataCache.get(''))
      throw new InputError(
        `${this.store.redactedLocation} holds a served index, so each of its replicas needs --serve`,
      );
  }

  async #awaitFirstPass(): Promise<void> {
    const { contexts, signal } = this.#plan;
    // Database errors are ignored here, because the attempts to join already report them.
    const runGuarded = storeErrorGuard(() => undefined);
    while (!this.#isFirstPassDone && (await sleepUnlessAborted(READINESS_POLL_INTERVAL_MS, signal))) {
      await runGuarded(this.#metadataCache.refresh);
      this.#isFirstPassDone = contexts.every((cluster) => this.#metadataCache.get(cluster)?.isFirstPassDone);
    }
  }

  #clientOf(context: string, connect: CollectionPlan['connect']): ApiClient {
    const client = this.#clients.get(context) ?? connectOrFailLater(context, connect);
    this.#clients.set(context, client);
    return client;
  }
}
