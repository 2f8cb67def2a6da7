import { rested } from '../../base/repeat.js';
import type { ApiClient } from '../../cluster/client.js';
import { listAndWatch, type Follower } from '../../cluster/list-and-watch.js';
import { notingTenants } from '../access/binding-tenants.js';
import type { ClusterAccess, Feed } from '../access/cluster-access.js';
import type { SourceKey, StoreWriter } from '../store/store.js';
import { ClusterLink, PIN } from './cluster-link.js';
import type { CollectionPlan, Progress } from './collecting.js';
import { feedFollower } from './feed-follower.js';
import type { ListTurns } from './list-turns.js';
import { ObjectFollower } from './object-follower.js';
import type { Origins } from './origins.js';
import { TrackedSource } from './tracked-source.js';

interface ClusterOptions extends CollectionPlan {
  name: string;
  client: ApiClient;
  store: StoreWriter;
  origins: Origins;
  access: ClusterAccess;
  turns: ListTurns;
  pin?: string;
}

/** A watch of a cluster that hangs is silent for two minutes, as a quiet one is. A question shows it sooner. */
const HEARTBEAT_MS = 10_000;

/** Collects one cluster. Nothing that it waits for holds up another. */
export class ClusterCollector {
  readonly link: ClusterLink;
  readonly #followers: { source: TrackedSource; follower: Follower; stop: AbortController }[];
  /** What has neither ended its first try nor anything stored to answer from. */
  readonly #untried = new Set<unknown>();

  constructor(private readonly options: ClusterOptions) {
    const { name, store, access, mode, signal, words, warn } = options;
    const client = options.client.until(signal);
    this.link = new ClusterLink({
      ...options,
      client,
      savePin: (uid) => store.saveNote(name, PIN, uid),
      warn: (message) => warn(name, message),
    });
    const taken = new Set<string>();
    this.#followers = words.map((word) => {
      const stop = new AbortController();
      const onRedundant = (): void => {
        this.#untried.delete(stop);
        stop.abort();
      };
      const onProgress = (progress: Progress): void => {
        options.onProgress(progress);
        this.#untried.delete(stop);
        if (mode === 'once') stop.abort();
      };
      const source = new TrackedSource({
        ...options,
        cluster: name,
        word,
        isWatched: mode !== 'once',
        taken,
        isFollowed: (resource) => this.sources.some((key) => key.resource === resource),
        onProgress,
        onRedundant,
      });
      if (!source.origin?.confirmedAt) this.#untried.add(stop);
      const { namespaces } = access.feeds;
      const follower = new ObjectFollower(source, { ...options, word, client, link: this.link, namespaces });
      return { source, follower, stop };
    });
    for (const feed of this.#feeds()) if (feed.confirmedAt === 0) this.#untried.add(feed);
  }

  get sources(): SourceKey[] {
    return this.#followers.map(({ source }) => source.key);
  }

  get hasTried(): boolean {
    return this.#untried.size === 0;
  }

  /** Runs until the signal or, with `once`, until every source has been tried. It never rejects. */
  async run(): Promise<void> {
    const { mode, access } = this.options;
    const feeds = this.#feeds().map((feed) => this.#followFeed(feed));
    // Each object is stored with its namespace's uid, so those come first.
    await feeds[this.#feeds().indexOf(access.feeds.namespaces)]?.tried;
    await Promise.all([
      ...feeds.map(({ ended }) => ended),
      ...this.#followers.map(({ follower, stop }) => this.#follow(follower, stop)),
      ...(mode === 'once' ? [] : [this.#beat()]),
    ]);
  }

  #feeds(): Feed<unknown>[] {
    const { mode, access } = this.options;
    return mode === 'serve' ? Object.values(access.feeds) : [access.feeds.namespaces];
  }

  #follow(follower: Follower, stop: AbortController): Promise<void> {
    const { client, signal } = this.options;
    return listAndWatch(client, follower, AbortSignal.any([signal, stop.signal]));
  }

  #followFeed(feed: Feed<unknown>): { tried: Promise<unknown>; ended: Promise<void> } {
    const { name, mode, warn, access, client, signal } = this.options;
    const stop = new AbortController();
    let ended = Promise.resolve();
    const tried = new Promise<void>((resolve) => {
      const onTried = (problem?: string): void => {
        this.#untried.delete(feed);
        resolve();
        if (mode === 'once') stop.abort();
        else if (mode === 'serve' && problem !== undefined)
          warn(name, `cannot follow ${feed.path.split('/').at(-1) ?? ''}: ${problem}`);
      };
      const follower = feedFollower(feed, this.link, onTried);
      const { rolebindings } = access.feeds;
      ended = this.#follow(
        feed === rolebindings ? notingTenants(follower, rolebindings, client.until(signal)) : follower,
        stop,
      );
    });
    return { tried: Promise.race([tried, ended]), ended };
  }

  /** While the cluster does not answer, its sources are stale. */
  async #beat(): Promise<void> {
    const { signal } = this.options;
    let silenced: TrackedSource[] = [];
    while (await rested(HEARTBEAT_MS, signal)) {
      try {
        await this.link.verify();
        for (const source of silenced.splice(0)) source.recover();
      } catch (error) {
        silenced = signal.aborted
          ? []
          : this.#followers.filter(({ stop }) => !stop.signal.aborted).map(({ source }) => source);
        for (const source of silenced) source.suspect(error);
      }
    }
  }
}
