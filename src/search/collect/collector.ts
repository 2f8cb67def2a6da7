import { repeat } from '../../base/repeat.js';
import { ClusterAccess } from '../access/cluster-access.js';
import { accessInvalidator, AccessSaver, restoreAccess } from '../access/saved-access.js';
import type { Note, StoreWriter } from '../store/store.js';
import { ClusterCollector } from './cluster-collector.js';
import { clientOrFailure, PIN } from './cluster-link.js';
import type { Collecting, CollectionPlan, Knowledge } from './collecting.js';
import { ListTurns } from './list-turns.js';
import { abandoned, Origins } from './origins.js';
import { toleratingStore } from './store-problems.js';

/** How often what memory holds is stored, and what has expired is removed. */
export const ROUND_MS = 10_000;

/** Collects some resources of some clusters, and lets go of all else that its writer has. */
export class Collector implements Collecting {
  readonly #clusters = new Map<string, ClusterCollector>();
  readonly #access = new Map<string, ClusterAccess>();
  readonly #savers: AccessSaver[] = [];
  /** A store that cannot be written stops no answer, and the next round tries again. */
  readonly #tryTo = toleratingStore((message) => this.plan.warn('', message));

  private constructor(
    private readonly plan: CollectionPlan,
    private readonly store: StoreWriter,
    private readonly origins: Origins,
  ) {}

  /** Reads what is stored. It asks no cluster anything yet. Collectors of one process share their `turns`. */
  static async open(plan: CollectionPlan, store: StoreWriter, turns = new ListTurns()): Promise<Collector> {
    const notes = await store.notes();
    const collector = new Collector(plan, store, new Origins(store, await store.origins()));
    if (plan.mode === 'serve')
      for (const note of notes) restoreAccess(collector.#accessOf(note.cluster), note);
    for (const name of plan.contexts) collector.#add(name, turns, notes);
    if (plan.mode !== 'once') collector.#abandonOthers();
    return collector;
  }

  get own(): Knowledge {
    return { origins: this.origins.all, accessOf: (cluster) => this.#access.get(cluster) };
  }

  everything(): Promise<Knowledge> {
    return Promise.resolve(this.own);
  }

  async verify(cluster: string): Promise<void> {
    await this.#clusters.get(cluster)?.link.verify();
  }

  get hasTried(): boolean {
    return [...this.#clusters.values()].every(({ hasTried }) => hasTried);
  }

  /** A pass with `once` that cannot store all that it knows rejects. */
  async run(): Promise<void> {
    const { mode, signal } = this.plan;
    await this.#tryTo(() => this.origins.save());
    await Promise.all([
      ...[...this.#clusters.values()].map((cluster) => cluster.run()),
      mode === 'once' ? undefined : repeat(() => this.#tryTo(() => this.#tidy()), ROUND_MS, signal),
    ]);
    await (mode === 'once' ? this.#endPass() : this.#tryTo(() => this.#save()));
  }

  /** Stores changes of RBAC ahead of the next round, for other replicas to read. */
  async publishAccess(): Promise<void> {
    for (const saver of this.#savers) if (saver.isBehind) await saver.save();
  }

  /** With no rounds, this is the only time that expired rows go. Those of other sources are not its business. */
  async #endPass(): Promise<void> {
    await this.#save();
    for (const { sources } of this.#clusters.values())
      for (const source of sources) await this.store.purge(Date.now(), source);
  }

  #accessOf(cluster: string): ClusterAccess {
    const access = this.#access.get(cluster) ?? new ClusterAccess();
    this.#access.set(cluster, access);
    return access;
  }

  #add(name: string, turns: ListTurns, notes: readonly Note[]): void {
    const { plan, store, origins } = this;
    const access = this.#accessOf(name);
    const pin = notes.find((note) => note.cluster === name && note.name === PIN)?.text;
    const saveRevocations =
      plan.mode === 'serve' ? this.#addSaver(name, access) : accessInvalidator(store, name, notes);
    const client = clientOrFailure(name, plan.connect);
    this.#clusters.set(
      name,
      new ClusterCollector({ ...plan, name, client, store, origins, access, turns, pin, saveRevocations }),
    );
  }

  /** Has a cluster's revocations stored as they come, so that a crash brings none of those rights back. */
  #addSaver(name: string, access: ClusterAccess): () => Promise<void> {
    const saver = new AccessSaver(this.store, name, access);
    this.#savers.push(saver);
    // The next round tries again, and reports a failure.
    const saveSoon = (): void => void saver.save().catch(() => undefined);
    for (const feed of Object.values(access.feeds)) feed.onRevocation = saveSoon;
    return () => saver.saveRevocations();
  }

  #abandonOthers(): void {
    for (const origin of this.origins.all) {
      const isAsked = this.#clusters
        .get(origin.cluster)
        ?.sources.some(({ resource }) => resource === origin.resource);
      if (!isAsked) this.origins.update(origin, abandoned(origin, this.plan.retainMs));
    }
  }

  async #tidy(): Promise<void> {
    const now = Date.now();
    await this.store.purge(now);
    for (const origin of this.origins.all)
      if ((this.origins.get(origin)?.expiresAt ?? Infinity) <= now) await this.origins.drop(origin);
    await this.#save();
  }

  async #save(): Promise<void> {
    await this.origins.save();
    for (const saver of this.#savers) await saver.save();
  }
}
