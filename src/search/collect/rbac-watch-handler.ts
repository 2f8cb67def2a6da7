import { messageOf } from '../../base/errors.js';
import type { JsonMap } from '../../base/json.js';
import { stringAt } from '../../base/paths.js';
import { sleepUnlessAborted } from '../../base/repeat.js';
import type { ApiClient } from '../../cluster/client.js';
import {
  readList,
  type Collection,
  type WatchHandler,
  type ListHandler,
} from '../../cluster/list-and-watch.js';
import { keyOf, RESOURCE_VERSION } from '../../kubernetes/objects.js';
import { isOlderVersion } from '../../kubernetes/resource-versions.js';
import type { BindingNamespaceResolver } from '../access/binding-namespace-resolver.js';
import type { RbacCache } from '../access/rbac-cache.js';
import type { ClusterVerifier } from './cluster-verifier.js';

/** A cache is relisted when its last list is this old. That leaves time to retry before it expires at five minutes. */
const RELIST_INTERVAL_MS = 110_000;
const RELIST_CHECK_INTERVAL_MS = 10_000;

interface RbacWatchOptions {
  verifier: ClusterVerifier;
  /** Set only for the cache of RoleBindings. */
  namespaceResolver?: BindingNamespaceResolver;
  /** Called after each complete list, and with the message of each error that differs from the previous one. */
  onListOrError: (problem?: string) => void;
}

/** A watch event, with its object transformed for the cache. `item` is absent for a deletion. */
interface CacheChange<Item> {
  key: string;
  item?: Item;
  version: string;
}

/** Keeps an RBAC cache current with a watch, and confirms it with periodic lists that run alongside the watch. */
export class RbacWatchHandler<Item> implements WatchHandler {
  /** A broken watch may be the only sign that etcd was restored from a backup. */
  readonly relistsAfterError = true;
  interrupt: (error: unknown) => void = () => undefined;
  /** When the list that started the current watch was requested. */
  watchingSince = 0;
  readonly #collection: Collection;
  #verifyWatch: () => Promise<void>;
  #problem?: string;
  #listedVersion = '';
  /** The events received while the newest list is being read. Those newer than the list are replayed onto it. */
  #changesDuringList?: CacheChange<Item>[];

  constructor(
    readonly cache: RbacCache<Item>,
    private readonly options: RbacWatchOptions,
  ) {
    this.#collection = { path: cache.path, metadataOnly: cache.path.endsWith('/namespaces') };
    this.#verifyWatch = options.verifier.watchVerifier();
  }

  onStart(interrupt: (error: unknown) => void): void {
    this.interrupt = interrupt;
  }

  async resolveCollection(): Promise<Collection> {
    this.cache.isWatching = false;
    await this.beforeResume();
    this.watchingSince = Date.now();
    return this.#collection;
  }

  beforeResume(): Promise<void> {
    this.#verifyWatch = this.options.verifier.watchVerifier();
    return this.options.verifier.verify();
  }

  beginList(): ListHandler {
    return this.#newListing(() => (this.cache.isWatching = true));
  }

  async onChange(object: JsonMap, isDeleted: boolean): Promise<void> {
    await this.#verifyWatch();
    const [key, version] = [keyOf(object), stringAt(object, RESOURCE_VERSION)];
    // Skip an event that is no newer than the last list, since it would undo that list's state.
    if (version === this.#listedVersion || isOlderVersion(version, this.#listedVersion)) return;
    const item = isDeleted ? undefined : this.cache.transform(object);
    this.#changesDuringList?.push({ key, item, version });
    this.cache.set(key, item);
    this.options.namespaceResolver?.afterChange(key);
  }

  onError(error: unknown): void {
    this.cache.isWatching = false;
    this.#report(error);
  }

  /** Relists periodically until the signal aborts. The watch keeps running, so no revocation waits for a list. */
  async relistPeriodically(client: ApiClient, signal: AbortSignal): Promise<void> {
    const { cache } = this;
    while (await sleepUnlessAborted(RELIST_CHECK_INTERVAL_MS * (0.5 + Math.random()), signal)) {
      if (!cache.isWatching || Math.abs(Date.now() - cache.confirmedAt) < RELIST_INTERVAL_MS) continue;
      await readList(client, this.#collection, this.#newListing(), signal).catch(
        (error: unknown) => signal.aborted || this.#report(error),
      );
    }
  }

  #newListing(onListed?: () => void): ListHandler {
    const { cache, options } = this;
    const [requestedAt, resolveNamespaces] = [Date.now(), options.namespaceResolver?.beforeList()];
    const items = new Map<string, Item>();
    const changes: CacheChange<Item>[] = (this.#changesDuringList = []);
    return {
      add: (page) => page.forEach((object) => items.set(keyOf(object), cache.transform(object))),
      complete: async (resourceVersion) => {
        await options.verifier.verify();
        // Discard this list if a newer one has been requested since.
        if (this.#changesDuringList !== changes) return;
        for (const { key, item, version } of changes) {
          if (!isOlderVersion(resourceVersion, version)) continue;
          if (item === undefined) items.delete(key);
          else items.set(key, item);
        }
        [this.#changesDuringList, this.#listedVersion] = [undefined, resourceVersion];
        cache.replace(items);
        await resolveNamespaces?.();
        [cache.confirmedAt, this.#problem] = [requestedAt, undefined];
        onListed?.();
        options.onListOrError();
      },
    };
  }

  #report(error: unknown): void {
    const isNew = this.#problem !== messageOf(error);
    this.#problem = messageOf(error);
    if (isNew) this.options.onListOrError(this.#problem);
  }
}
