import { messageOf } from '../../base/errors.js';
import type { JsonMap } from '../../base/json.js';
import { coalesceCalls } from '../../base/coalesce-calls.js';
import { hasStatusCode } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { apiVersionOf, collectionPath, discoverResource } from '../../cluster/discovery.js';
import type { Collection, WatchHandler, ListHandler } from '../../cluster/list-and-watch.js';
import { listPages, PAGE_SIZE } from '../../cluster/pages.js';
import { keyOf, resourceName } from '../../kubernetes/objects.js';
import {
  LookupError,
  toCachedObject,
  type CachedObject,
  type WatchSpec,
} from '../../rules/framework/lookups.js';
import type { Logger } from '../../telemetry/logger.js';
import type { CacheStats } from '../metrics.js';
import { CachedItems } from './cached-items.js';
import { coalesceCallsByName } from './coalesce-calls-by-name.js';

const MIN_LIVE_LIST_INTERVAL_MS = 100;
const LIVE_LIST_TIMEOUT_MS = 5000;
/** Kept short, because a throttling API server may queue our read behind the very writes that are waiting for it. */
const LIVE_GET_TIMEOUT_MS = 1000;
/**
 * The number of 403s after which the cache is unusable. One proves nothing, because an API server that is starting
 * answers 403 until it has loaded its RBAC roles.
 */
const FORBIDDEN_THRESHOLD = 3;

/** An informer-style cache of one resource, which can also read live from the API server. */
export class ResourceCache implements WatchHandler {
  /** Whether the first sync has finished, successfully or not. */
  hasAttemptedSync = false;
  /** Called after each complete list and each change. */
  onItemsChanged?: (items: readonly CachedObject[]) => void;
  readonly #name: string;
  readonly #sharedLiveList = coalesceCalls(() => this.#listLive(), MIN_LIVE_LIST_INTERVAL_MS);
  readonly #sharedLiveGet = coalesceCallsByName((name) =>
    this.#listLive({ fieldSelector: `metadata.name=${name.replace(/[\\,=]/g, '\\$&')}` }),
  );
  #collection?: Collection;
  #apiVersion = '';
  #items?: CachedItems;
  #confirmedAt = performance.now();
  #problem?: string;
  #forbiddenCount = 0;
  /** The page size that the last live list suggested, so that the next need not rediscover that objects are large. */
  #initialLimit?: number;

  constructor(
    private readonly client: ApiClient,
    private watch: WatchSpec,
    private readonly logger: Logger,
  ) {
    this.#name = resourceName(watch);
  }

  /** Returns the cached objects. Throws `LookupError` before the first successful sync, or after repeated 403s. */
  cached(): readonly CachedObject[] {
    if (!this.#items || !this.#usable)
      throw new LookupError(`${this.#name} cannot be looked up: ${this.#problem ?? 'not synced yet'}`);
    return this.#items.list();
  }

  /** Lists the objects live. Falls back to the cache if that fails or misses the deadline. */
  async fresh(deadline = performance.now() + LIVE_LIST_TIMEOUT_MS): Promise<readonly CachedObject[]> {
    return (await raceDeadline(deadline, this.#sharedLiveList())) ?? this.cached();
  }

  /** Reads one object live, falling back to the cache. Returns `undefined` if it does not exist. */
  async one(name: string, deadline = Infinity): Promise<CachedObject | undefined> {
    const getDeadline = Math.min(deadline, performance.now() + LIVE_GET_TIMEOUT_MS);
    const known = (await raceDeadline(getDeadline, this.#sharedLiveGet(name))) ?? this.cached();
    return known.find((item) => item.name === name);
  }

  stats(): CacheStats {
    const ageSeconds = (performance.now() - this.#confirmedAt) / 1000;
    return { resource: this.#name, usable: this.#usable, objects: this.#items?.size ?? 0, ageSeconds };
  }

  async resolveCollection(): Promise<Collection | undefined> {
    const served = await discoverResource(this.client, this.watch);
    if (!served) return (this.#collection = undefined);
    const { kind, keepFields = [], onlyWithLabels = [] } = this.watch;
    if (kind === '') this.watch = { ...this.watch, kind: served.kind };
    this.#apiVersion = apiVersionOf(served);
    return (this.#collection = {
      path: collectionPath(served),
      ...(onlyWithLabels.length > 0 && { query: { labelSelector: onlyWithLabels.join() } }),
      ...(keepFields.length > 0
        ? { type: { apiVersion: this.#apiVersion, kind: served.kind } }
        : { metadataOnly: true }),
    });
  }

  beginList(): ListHandler {
    const items = new Map<string, CachedObject>();
    return {
      add: (page) => page.forEach((object) => items.set(keyOf(object), this.#summarize(object))),
      complete: () => {
        this.#items = new CachedItems(items);
        this.onItemsChanged?.(this.#items.list());
        this.hasAttemptedSync = true;
      },
    };
  }

  onChange(object: JsonMap, isDeleted: boolean): void {
    if (!this.#items) return;
    this.#items.put(keyOf(object), isDeleted ? undefined : this.#summarize(object));
    this.onItemsChanged?.(this.#items.list());
  }

  onConfirmed(): void {
    if (this.#problem !== undefined) this.logger.info({ resource: this.#name }, 'cache recovered');
    this.#confirmedAt = performance.now();
    this.#problem = undefined;
    this.#forbiddenCount = 0;
  }

  onError(error: unknown): void {
    const forbidden = hasStatusCode(error, 403);
    if (forbidden) this.#forbiddenCount++;
    this.#problem = forbidden ? `missing permission to list and watch ${this.#name}` : messageOf(error);
    this.hasAttemptedSync = true;
    const { resource, usable, ageSeconds } = this.stats();
    this.logger.warn(
      { resource, usable, ageSeconds: Math.round(ageSeconds), problem: this.#problem },
      'cache is not current',
    );
  }

  #summarize(object: JsonMap): CachedObject {
    return toCachedObject(object, this.#apiVersion, this.watch);
  }

  get #usable(): boolean {
    return this.#items !== undefined && this.#forbiddenCount < FORBIDDEN_THRESHOLD;
  }

  /**
   * Lists the objects from the API server. Returns `undefined` if the caller should use the cache instead. The result
   * is not cached, because that would race with the watch.
   */
  async #listLive(query?: Record<string, string>): Promise<CachedObject[] | undefined> {
    try {
      const collection = this.#collection ?? (await this.resolveCollection());
      if (!collection) return this.#items ? undefined : [];
      const items: CachedObject[] = [];
      const { path, ...listOptions } = collection;
      const call = {
        ...listOptions,
        query: { ...listOptions.query, ...query },
        initialLimit: this.#initialLimit,
      };
      for await (const page of listPages(this.client, path, call)) {
        const { items: objects, remaining = 0 } = page;
        if (items.length === 0 && !query) this.#initialLimit = page.suggestedLimit;
        // Skip paging through a long list if its count matches the cache, which suggests that nothing is new. A short
        // list is read in full, however many pages that takes, because a count does not reveal an edit.
        const total = items.length + objects.length + remaining;
        if (remaining > 0 && total > PAGE_SIZE && total === this.#items?.size) return undefined;
        items.push(...objects.map((object) => this.#summarize(object)));
      }
      return items;
    } catch (error) {
      this.logger.debug({ resource: this.#name, problem: messageOf(error) }, 'live check failed');
      return undefined;
    }
  }
}

/** Awaits `work`, or returns `undefined` once the deadline, in `performance.now()` milliseconds, has passed. */
async function raceDeadline<Value>(deadline: number, work: Promise<Value>): Promise<Value | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), Math.max(deadline - performance.now(), 0));
  });
  return Promise.race([work, timeout]).finally(() => clearTimeout(timer));
}
