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

/** Collects its share of the clusters into a database that others write too, and answers for all from that database. */
export class Replica implements CollectionRunner {
  readonly #plan: CollectionPlan;
  readonly #metadataCache: MetadataCache;
  /** They outlast a shift, with their connections and credentials. */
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

  /** It stays true, so that a replica without its database answers 503, and does not drop out of its Service. */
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

  /** Against the pin that the cluster's collector has stored, which may be another replica. */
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

  /** No failure of the database ends it. */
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

  /** It would be handed clusters whose RBAC it does not follow, and revocations there would not count. */
  async #refuseIfServed(): Promise<void> {
    await this.#metadataCache.refresh();
    // The home is the one note of no cluster.
    if (this.#metadataCache.get(''))
      throw new InputError(
        `${this.store.redactedLocation} holds a served index, so each of its replicas needs --serve`,
      );
  }

  async #awaitFirstPass(): Promise<void> {
    const { contexts, signal } = this.#plan;
    // The tries to join say what is wrong with the database.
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
