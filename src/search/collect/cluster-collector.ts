import { ReportedError } from '../../base/errors.js';
import { rested } from '../../base/repeat.js';
import type { ApiClient } from '../../cluster/client.js';
import { listAndWatch, type Follower } from '../../cluster/list-and-watch.js';
import { BindingTenants } from '../access/binding-tenants.js';
import type { ClusterAccess } from '../access/cluster-access.js';
import type { Feed } from '../access/feed.js';
import type { SourceKey, StoreWriter } from '../store/store.js';
import { ClusterLink, PIN } from './cluster-link.js';
import type { CollectionPlan, Progress } from './collecting.js';
import { FeedFollower } from './feed-follower.js';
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
  /** Awaited before objects are stored. */
  saveRevocations: () => Promise<void>;
}

/** A watch of a cluster that hangs is silent for two minutes, as a quiet one is. A question shows it sooner. */
const HEARTBEAT_MS = 10_000;

/** Collects one cluster. Nothing that it waits for holds up another. */
export class ClusterCollector {
  readonly link: ClusterLink;
  readonly #followers: { source: TrackedSource; follower: ObjectFollower; stop: AbortController }[];
  readonly #feedFollowers: FeedFollower<unknown>[] = [];
  /** What has neither ended its first try nor anything stored to answer from. */
  readonly #untried = new Set<unknown>();

  constructor(private readonly options: ClusterOptions) {
    const { name, store, mode, signal, words, warn } = options;
    const client = options.client.until(signal);
    this.link = new ClusterLink({
      ...options,
      client,
      savePin: (uid) => store.saveNote(name, PIN, uid),
      warn: (message) => warn(name, message),
      onRestore: () => {
        const error = new ReportedError(
          'its resourceVersion has gone backwards, so it is being listed again',
        );
        for (const follower of this.#feedFollowers) follower.interrupt(error);
        for (const { follower } of this.#followers) follower.interrupt(error);
      },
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
      const follower = new ObjectFollower(source, { ...options, word, client, link: this.link });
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
    // Each object and RoleBinding is stored with its namespace's uid, so those come first.
    const namespaces = this.#followFeed(access.feeds.namespaces);
    await namespaces.tried;
    const others = this.#feeds().filter((feed) => feed !== access.feeds.namespaces);
    const feeds = [namespaces, ...others.map((feed) => this.#followFeed(feed))];
    await Promise.all([
      ...feeds.map(({ ended }) => ended),
      ...this.#followers.map(({ follower, stop }) =>
        this.#follow(follower, stop).then(() => follower.settled()),
      ),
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

  #followFeed(feed: Feed<unknown>): { tried: Promise<unknown>; ended: Promise<unknown> } {
    const { name, mode, warn, access, client, signal } = this.options;
    const stop = new AbortController();
    let ended: Promise<unknown> = Promise.resolve();
    const tried = new Promise<void>((resolve) => {
      const onTried = (problem?: string): void => {
        this.#untried.delete(feed);
        resolve();
        if (mode === 'once') stop.abort();
        else if (mode === 'serve' && problem !== undefined)
          warn(name, `cannot follow ${feed.path.split('/').at(-1) ?? ''}: ${problem}`);
      };
      const tenants =
        feed === access.feeds.rolebindings
          ? new BindingTenants(access, client.until(signal), signal)
          : undefined;
      const follower = new FeedFollower(feed, { link: this.link, tenants, onTried });
      this.#feedFollowers.push(follower);
      ended = Promise.all([
        this.#follow(follower, stop),
        mode === 'serve' && follower.keepConfirmed(client, signal),
      ]);
    });
    return { tried: Promise.race([tried, ended]), ended };
  }

  /** While the cluster does not answer, its sources are stale. */
  async #beat(): Promise<void> {
    const { signal } = this.options;
    let silenced: TrackedSource[] = [];
    let failedAt = 0;
    while (await rested(HEARTBEAT_MS, signal)) {
      const askedAt = Date.now();
      try {
        await this.link.verify();
        for (const source of silenced.splice(0)) source.recover();
        // The machine at the other end of a silent watch may be gone, and a revocation cannot wait for its timeout.
        for (const follower of this.#feedFollowers)
          if (follower.followedSince < failedAt)
            follower.interrupt(
              new ReportedError('the cluster was out of reach, so it is being listed again'),
            );
      } catch (error) {
        failedAt = askedAt;
        silenced = signal.aborted
          ? []
          : this.#followers.filter(({ stop }) => !stop.signal.aborted).map(({ source }) => source);
        for (const source of silenced) source.suspect(error);
      }
    }
  }
}
