import { messageOf } from '../../base/errors.js';
import type { JsonMap } from '../../base/json.js';
import { stringAt } from '../../base/paths.js';
import { rested } from '../../base/repeat.js';
import type { ApiClient } from '../../cluster/client.js';
import { readList, type Collection, type Follower, type Listing } from '../../cluster/list-and-watch.js';
import { keyOf, RESOURCE_VERSION } from '../../kubernetes/objects.js';
import { isOlderVersion } from '../../kubernetes/resource-versions.js';
import type { BindingTenants } from '../access/binding-tenants.js';
import type { Feed } from '../access/feed.js';
import type { ClusterLink } from './cluster-link.js';

/** A feed is listed afresh when its last list is this old. That leaves time to try again within the five minutes. */
const RELIST_MS = 110_000;
const RELIST_CHECK_MS = 10_000;

interface FeedOptions {
  link: ClusterLink;
  /** For the feed of RoleBindings. */
  tenants?: BindingTenants;
  /** Hears of each complete list, and of each new problem. */
  onTried: (problem?: string) => void;
}

/** A watch event, reduced. A deletion has no fact. */
interface FeedChange<Fact> {
  key: string;
  fact?: Fact;
  version: string;
}

/** Keeps a feed current by a watch, and confirms it by lists that are made beside the watch. */
export class FeedFollower<Fact> implements Follower {
  /** A broken watch may be all that shows of a restore of etcd. */
  readonly listsAfterFailure = true;
  interrupt: (error: unknown) => void = () => undefined;
  /** When the list that the watch goes on from was asked for. */
  followedSince = 0;
  readonly #collection: Collection;
  #verifyWatch: () => Promise<void>;
  #problem?: string;
  #listedVersion = '';
  /** The events that have come since the newest list was asked for, while it is being read. */
  #duringList?: FeedChange<Fact>[];

  constructor(
    readonly feed: Feed<Fact>,
    private readonly options: FeedOptions,
  ) {
    this.#collection = { path: feed.path, metadataOnly: feed.path.endsWith('/namespaces') };
    this.#verifyWatch = options.link.watchVerifier();
  }

  onStart(interrupt: (error: unknown) => void): void {
    this.interrupt = interrupt;
  }

  async locate(): Promise<Collection> {
    this.feed.isFollowed = false;
    await this.mayResume();
    this.followedSince = Date.now();
    return this.#collection;
  }

  mayResume(): Promise<void> {
    this.#verifyWatch = this.options.link.watchVerifier();
    return this.options.link.verify();
  }

  beginList(): Listing {
    return this.#listing(() => (this.feed.isFollowed = true));
  }

  async change(object: JsonMap, isDeleted: boolean): Promise<void> {
    await this.#verifyWatch();
    const [key, version] = [keyOf(object), stringAt(object, RESOURCE_VERSION)];
    // A late event would undo what the last list has shown.
    if (version === this.#listedVersion || isOlderVersion(version, this.#listedVersion)) return;
    const fact = isDeleted ? undefined : this.feed.reduce(object);
    this.#duringList?.push({ key, fact, version });
    this.feed.set(key, fact);
    this.options.tenants?.afterChange(key);
  }

  fail(error: unknown): void {
    this.feed.isFollowed = false;
    this.#report(error);
  }

  /** Lists afresh now and then, until the signal. The watch goes on meanwhile, so no revocation waits for the list. */
  async keepConfirmed(client: ApiClient, signal: AbortSignal): Promise<void> {
    const { feed } = this;
    while (await rested(RELIST_CHECK_MS * (0.5 + Math.random()), signal)) {
      if (!feed.isFollowed || Math.abs(Date.now() - feed.confirmedAt) < RELIST_MS) continue;
      await readList(client, this.#collection, this.#listing(), signal).catch(
        (error: unknown) => signal.aborted || this.#report(error),
      );
    }
  }

  #listing(onListed?: () => void): Listing {
    const { feed, options } = this;
    const [askedAt, findTenants] = [Date.now(), options.tenants?.beforeList()];
    const facts = new Map<string, Fact>();
    const changes: FeedChange<Fact>[] = (this.#duringList = []);
    return {
      add: (page) => page.forEach((object) => facts.set(keyOf(object), feed.reduce(object))),
      complete: async (resourceVersion) => {
        await options.link.verify();
        // A list that was asked for later takes its place.
        if (this.#duringList !== changes) return;
        for (const { key, fact, version } of changes) {
          if (!isOlderVersion(resourceVersion, version)) continue;
          if (fact === undefined) facts.delete(key);
          else facts.set(key, fact);
        }
        [this.#duringList, this.#listedVersion] = [undefined, resourceVersion];
        feed.replace(facts);
        await findTenants?.();
        [feed.confirmedAt, this.#problem] = [askedAt, undefined];
        onListed?.();
        options.onTried();
      },
    };
  }

  #report(error: unknown): void {
    const isNew = this.#problem !== messageOf(error);
    this.#problem = messageOf(error);
    if (isNew) this.options.onTried(this.#problem);
  }
}
