import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../../base/errors.js';
import { quote } from '../../base/text.js';
import { ApiClient } from '../../cluster/client.js';
import { ClusterAccess } from '../access/cluster-access.js';
import { accessSaver, restoreAccess } from '../access/saved-access.js';
import { StoreError, type Store } from '../store/store.js';
import { ClusterCollector, PIN, type ClusterOptions } from './cluster-collector.js';
import { abandoned } from './object-follower.js';
import { Origins } from './origins.js';

export interface CollectorOptions extends Pick<
  ClusterOptions,
  'words' | 'store' | 'retainMs' | 'mode' | 'signal' | 'onProgress' | 'warn'
> {
  contexts: readonly string[];
  connect: (context: string) => ApiClient;
}

/** How often what memory holds is stored, and what has expired is removed. */
const ROUND_MS = 10_000;
const HOME = 'home';

/** Collects some resources of some clusters into a store. */
export class Collector {
  readonly #clusters = new Map<string, ClusterCollector>();
  readonly #savers: (() => Promise<void>)[] = [];
  #storeProblem?: string;

  private constructor(
    private readonly options: CollectorOptions,
    readonly origins: Origins,
    private readonly access: Map<string, ClusterAccess>,
  ) {}

  /** Reads what is stored. It asks no cluster anything yet. */
  static async open(options: CollectorOptions): Promise<Collector> {
    const { store, contexts, mode } = options;
    const notes = await store.notes();
    const origins = new Origins(store, await store.origins());
    const collector = new Collector(options, origins, restoreAccess(mode === 'serve' ? notes : []));
    for (const name of contexts)
      collector.#add(name, notes.find((note) => note.cluster === name && note.name === PIN)?.text);
    if (mode !== 'once') collector.#abandonOthers();
    return collector;
  }

  accessOf = (cluster: string): ClusterAccess | undefined => this.access.get(cluster);

  /** Throws unless a context still leads to the cluster that is stored under its name. */
  async verify(cluster: string): Promise<void> {
    await this.#clusters.get(cluster)?.link.verify();
  }

  /** Whether every source has something to answer from, or has failed. */
  get hasTried(): boolean {
    return [...this.#clusters.values()].every(({ hasTried }) => hasTried);
  }

  /**
   * Runs until the signal or, with `once`, for one pass. It has stored all that it knows when it ends: a pass
   * that cannot do so rejects.
   */
  async run(): Promise<void> {
    const { mode, signal } = this.options;
    await this.#tryTo(() => this.origins.save());
    const rounds = async (): Promise<void> => {
      do await this.#tryTo(() => this.#tidy());
      while (await sleep(ROUND_MS, true, { signal }).catch(() => false));
    };
    await Promise.all([
      ...[...this.#clusters.values()].map((cluster) => cluster.run()),
      mode === 'once' ? undefined : rounds(),
    ]);
    await (mode === 'once' ? this.#endPass() : this.#tryTo(() => this.#save()));
  }

  /** With no rounds, this is the only time that expired rows go. Those of other sources are not its business. */
  async #endPass(): Promise<void> {
    await this.#save();
    for (const { sources } of this.#clusters.values())
      for (const source of sources) await this.options.store.purge(Date.now(), source);
  }

  #add(name: string, pin?: string): void {
    const { store, mode } = this.options;
    const access = this.access.get(name) ?? new ClusterAccess();
    this.access.set(name, access);
    if (mode === 'serve') this.#savers.push(accessSaver(store, name, access));
    const client = clientOrFailure(name, this.options.connect);
    this.#clusters.set(
      name,
      new ClusterCollector({ ...this.options, name, client, origins: this.origins, access, pin }),
    );
  }

  #abandonOthers(): void {
    for (const origin of this.origins.all) {
      const isAsked = this.#clusters
        .get(origin.cluster)
        ?.sources.some(({ resource }) => resource === origin.resource);
      if (!isAsked) this.origins.update(origin, abandoned(origin, this.options.retainMs));
    }
  }

  async #tidy(): Promise<void> {
    const now = Date.now();
    await this.options.store.purge(now);
    for (const origin of this.origins.all)
      if ((this.origins.get(origin)?.expiresAt ?? Infinity) <= now) await this.origins.drop(origin);
    await this.#save();
  }

  async #save(): Promise<void> {
    await this.origins.save();
    for (const save of this.#savers) await save();
  }

  /** A store that cannot be written stops no answer, and the next round tries again. */
  async #tryTo(work: () => Promise<void>): Promise<void> {
    try {
      await work();
      this.#storeProblem = undefined;
    } catch (error) {
      if (!(error instanceof StoreError)) throw error;
      if (error.message !== this.#storeProblem) this.options.warn('', error.message);
      this.#storeProblem = error.message;
    }
  }
}

/** A context that is broken in the kubeconfig is one more cluster that cannot be reached. */
function clientOrFailure(name: string, connect: (context: string) => ApiClient): ApiClient {
  try {
    return connect(name);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return new ApiClient({
      name,
      server: '',
      namespace: '',
      timeoutMs: 1000,
      credentials: () => Promise.reject(error),
    });
  }
}

/** Stores the home cluster's name. Its admins see everything, so it never changes by a slip. */
export async function settleHome(store: Store, home: string, mayChange: boolean): Promise<void> {
  const stored = (await store.notes()).find(({ cluster, name }) => cluster === '' && name === HOME)?.text;
  if (stored === home) return;
  if (stored !== undefined && !mayChange)
    throw new InputError(
      `this database is served with the home ${quote(stored)}, and not ${quote(home)}; to let the admins of ${quote(home)} see all that it holds, start once with --change-home`,
    );
  await store.saveNote('', HOME, home);
}
