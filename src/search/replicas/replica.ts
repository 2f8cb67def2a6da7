import { InputError } from '../../base/errors.js';
import { repeat, rested } from '../../base/repeat.js';
import type { ApiClient } from '../../cluster/client.js';
import { clientOrFailure, ClusterLink } from '../collect/cluster-link.js';
import type { Collecting, CollectionPlan, Knowledge } from '../collect/collecting.js';
import { toleratingStore } from '../collect/store-problems.js';
import type { SharedStore } from '../store/store.js';
import { Mirror } from './mirror.js';
import { Share } from './share.js';

const REJOIN_MS = 1000;
const READINESS_POLL_MS = 200;

/** Collects its share of the clusters into a database that others write too, and answers for all from that database. */
export class Replica implements Collecting {
  readonly #plan: CollectionPlan;
  readonly #mirror: Mirror;
  /** They outlast a shift, with their connections and credentials. */
  readonly #clients = new Map<string, ApiClient>();
  readonly #links = new Map<string, { pin?: string; link: ClusterLink }>();
  #share?: Share;
  #hasTried = false;

  constructor(
    plan: CollectionPlan,
    private readonly store: SharedStore,
  ) {
    this.#plan = { ...plan, connect: (context) => this.#clientOf(context, plan.connect) };
    this.#mirror = new Mirror(store);
  }

  /** It stays true, so that a replica without its database answers 503, and does not drop out of its Service. */
  get hasTried(): boolean {
    return this.#hasTried;
  }

  get own(): Knowledge {
    const shifts = this.#share?.shifts;
    return {
      origins: [...(shifts?.values() ?? [])].flatMap(({ collector }) => collector.own.origins),
      accessOf: (cluster) => shifts?.get(cluster)?.collector.own.accessOf(cluster),
    };
  }

  everything(): Promise<Knowledge> {
    return this.#mirror.refresh();
  }

  /** Against the pin that the cluster's collector has stored, which may be another replica. */
  async verify(cluster: string): Promise<void> {
    if (this.#mirror.get(cluster)?.pin === undefined) await this.#mirror.refresh();
    const pin = this.#mirror.get(cluster)?.pin;
    let known = this.#links.get(cluster);
    if (!known || known.pin !== pin) {
      const client = this.#plan.connect(cluster).until(this.#plan.signal);
      known = { pin, link: new ClusterLink({ name: cluster, client, pin }) };
      this.#links.set(cluster, known);
    }
    await known.link.verify();
  }

  /** No failure of the database ends it. */
  async run(): Promise<void> {
    const { contexts, mode, signal, warn } = this.#plan;
    const tryTo = toleratingStore((message) => warn('', message));
    const takePart = async (): Promise<void> => {
      if (mode !== 'serve') await this.#refuseIfServed();
      this.#share = new Share(this.#plan, await this.store.join(contexts));
      await this.#share.run();
    };
    await Promise.all([
      repeat(() => tryTo(takePart), REJOIN_MS, signal),
      mode === 'serve' ? this.#awaitFirstPass() : undefined,
    ]);
  }

  /** It would be handed clusters whose RBAC it does not follow, and revocations there would not count. */
  async #refuseIfServed(): Promise<void> {
    await this.#mirror.refresh();
    // The home is the one note of no cluster.
    if (this.#mirror.get(''))
      throw new InputError(`${this.store.place} holds a served index, so each of its replicas needs --serve`);
  }

  async #awaitFirstPass(): Promise<void> {
    const { contexts, signal } = this.#plan;
    // The tries to join say what is wrong with the database.
    const tryTo = toleratingStore(() => undefined);
    while (!this.#hasTried && (await rested(READINESS_POLL_MS, signal))) {
      await tryTo(this.#mirror.refresh);
      this.#hasTried = contexts.every((cluster) => this.#mirror.get(cluster)?.hasTried);
    }
  }

  #clientOf(context: string, connect: CollectionPlan['connect']): ApiClient {
    const client = this.#clients.get(context) ?? clientOrFailure(context, connect);
    this.#clients.set(context, client);
    return client;
  }
}
