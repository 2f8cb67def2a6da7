import { setMaxListeners } from 'node:events';
import type { JsonMap } from '../base/json.js';
import { stringAt } from '../base/paths.js';
import { sleepUnlessAborted } from '../base/repeat.js';
import { RESOURCE_VERSION } from '../kubernetes/objects.js';
import { isOlderVersion } from '../kubernetes/resource-versions.js';
import { ApiError, hasStatusCode } from './api-error.js';
import type { ApiClient } from './client.js';
import { pageReader, type ListOptions } from './pages.js';

/** Where some objects are, and how much of each is wanted. */
export interface Collection extends Pick<ListOptions, 'query' | 'metadataOnly' | 'type'> {
  path: string;
}

/** Takes one list. Unless `complete` is called, the list failed, and says nothing of the objects that it lacks. */
export interface ListHandler {
  /** Awaited before each page is asked for. Nothing of the last one is held meanwhile. */
  beforePage?: () => Promise<void>;
  /** `remaining` is how many objects are to come, where the server says. */
  add: (page: JsonMap[], remaining?: number) => void | Promise<void>;
  /** The version is empty for a resource that is not served. */
  complete: (resourceVersion: string) => void | Promise<void>;
}

/** Whoever wants to know of a collection. Nothing more is read while a promise of theirs is pending. */
export interface WatchHandler {
  /** Called once, with a function that ends the watch as a failure and has the collection listed again. */
  onStart?: (interrupt: (error: unknown) => void) => void;
  /** Lists again after any failure of a watch, even one that could be resumed. */
  readonly relistsAfterError?: boolean;
  /** Asked before each list. Nothing means that the resource is not served for now, which is an empty list. */
  resolveCollection: () => Promise<Collection | undefined>;
  beginList: () => ListHandler;
  /** Asked before a watch goes on from where it was. If it throws, nothing is watched until the next try. */
  beforeResume?: () => Promise<void>;
  /**
   * The resource version up to which it knows of every deletion. It is told of later ones after a list, as long as the
   * API server has them, so it learns even of an object that came and went between two lists.
   */
  lastSeenVersion?: () => string | undefined;
  /** A change since the last complete list, or such a deletion. */
  onChange: (object: JsonMap, isDeleted: boolean) => void | Promise<void>;
  /** The API server has just shown that what the follower holds is current. */
  onConfirmed?: (lastSeenVersion?: string) => void;
  /** A list, a watch or the follower itself failed. Another try follows. */
  onError: (error: unknown) => void;
}

/** The waits of list-and-watch, in milliseconds. */
export interface WatchTiming {
  initialBackoffMs: number;
  maxBackoffMs: number;
  absentPollIntervalMs: number;
  /** The server is asked to end a watch after one to two times this. */
  minWatchTimeoutMs: number;
  /** How much longer we wait, before we take the connection for dead. */
  watchGraceMs: number;
}

const DEFAULT_TIMING: WatchTiming = {
  initialBackoffMs: 250,
  maxBackoffMs: 10_000,
  absentPollIntervalMs: 5000,
  minWatchTimeoutMs: 60_000,
  watchGraceMs: 10_000,
};

/** A 410 is routine, but not a list that expires again and again before it ends. */
const MAX_QUIET_EXPIRIES = 3;

interface WatchPosition {
  collection: Collection;
  /** Where the watch goes on. */
  resourceVersion: string;
  listResourceVersion: string;
}

/** Keeps a follower current until the signal, which ends it at once. It never gives up, and never rejects. */
export async function listAndWatch(
  client: ApiClient,
  handler: WatchHandler,
  signal: AbortSignal,
  timing = DEFAULT_TIMING,
): Promise<void> {
  let position: WatchPosition | undefined;
  let backoffMs = timing.initialBackoffMs;
  let expiries = 0;
  let watchController = new AbortController();
  const sleepWithJitter = (ms: number): Promise<boolean> =>
    sleepUnlessAborted(ms * (0.5 + Math.random() / 2), signal);
  // Any number of collections may share one signal.
  setMaxListeners(0, signal);
  signal.addEventListener('abort', () => watchController.abort(signal.reason), { once: true });
  handler.onStart?.((error) => position && watchController.abort(error));

  async function checkPosition(last: WatchPosition): Promise<void> {
    try {
      if (!(await isResumable(client, handler, last, watchController.signal))) position = undefined;
    } catch (error) {
      // An API server that is down may come back from a backup, with other changes under the same versions.
      if (!hasStatusCode(error, 429)) position = undefined;
      throw error;
    }
  }

  while (!signal.aborted) {
    const startedAt = performance.now();
    try {
      if (position) await checkPosition(position);
      position ??= await list(client, handler, signal);
      if (!position) {
        backoffMs = timing.initialBackoffMs;
        await sleepWithJitter(timing.absentPollIntervalMs);
        continue;
      }
      expiries = 0;
      await watch(client, handler, position, timing, watchController.signal);
    } catch (error) {
      if (error === signal.reason) return;
      const mustList = handler.relistsAfterError === true || watchController.signal.aborted;
      position = position && !mustList ? positionAfter(error, position) : undefined;
      watchController = new AbortController();
      if (!hasStatusCode(error, 410) || ++expiries > MAX_QUIET_EXPIRIES) handler.onError(error);
    }
    // Only a watch that lasted counts as recovery, so a server that ends each one at once is not hammered.
    if (performance.now() - startedAt > timing.maxBackoffMs) backoffMs = timing.initialBackoffMs;
    await sleepWithJitter(backoffMs);
    backoffMs = Math.min(backoffMs * 2, timing.maxBackoffMs);
  }
}

/**
 * Whether the API server has reached the version that a watch would go on from. After a restore of etcd it may not
 * have. It would accept that watch all the same, and send nothing until it caught up.
 */
async function isResumable(
  client: ApiClient,
  handler: WatchHandler,
  { collection, resourceVersion }: WatchPosition,
  signal: AbortSignal,
): Promise<boolean> {
  await handler.beforeResume?.();
  const query = { ...collection.query, limit: '1' };
  const page = await client.get(collection.path, { query, metadataOnly: true, signal });
  return !isOlderVersion(stringAt(page, RESOURCE_VERSION), resourceVersion);
}

function positionAfter(error: unknown, position: WatchPosition): WatchPosition | undefined {
  // After a broken connection or a 429 the position still holds. After any other refusal it may not.
  if (hasStatusCode(error, 0, 429)) return position;
  const wasCatchingUp =
    error instanceof ApiError && isOlderVersion(position.resourceVersion, position.listResourceVersion);
  return wasCatchingUp ? { ...position, resourceVersion: position.listResourceVersion } : undefined;
}

async function list(
  client: ApiClient,
  handler: WatchHandler,
  signal: AbortSignal,
): Promise<WatchPosition | undefined> {
  const collection = await handler.resolveCollection();
  const listHandler = handler.beginList();
  if (!collection) {
    await listHandler.complete('');
    handler.onConfirmed?.();
    return undefined;
  }
  const resourceVersion = await readList(client, collection, listHandler, signal);
  const lastSeen = handler.lastSeenVersion?.() ?? '';
  return {
    collection,
    resourceVersion: isOlderVersion(lastSeen, resourceVersion) ? lastSeen : resourceVersion,
    listResourceVersion: resourceVersion,
  };
}

/** Gives a collection to a listing, page by page, and returns the resourceVersion of the list. */
export async function readList(
  client: ApiClient,
  { path, ...call }: Collection,
  listHandler: ListHandler,
  signal: AbortSignal,
): Promise<string> {
  const nextPage = pageReader(client, path, { ...call, signal });
  let resourceVersion = '';
  async function readPage(): Promise<boolean> {
    await listHandler.beforePage?.();
    const page = await nextPage();
    await listHandler.add(page.items, page.remaining);
    resourceVersion = page.resourceVersion;
    return !page.isLast;
  }
  while (await readPage());
  signal.throwIfAborted();
  await listHandler.complete(resourceVersion);
  return resourceVersion;
}

async function watch(
  client: ApiClient,
  handler: WatchHandler,
  position: WatchPosition,
  timing: WatchTiming,
  signal: AbortSignal,
): Promise<void> {
  const { collection, resourceVersion } = position;
  const seconds = Math.ceil((timing.minWatchTimeoutMs * (1 + Math.random())) / 1000);
  const query = {
    ...collection.query,
    resourceVersion,
    allowWatchBookmarks: 'true',
    timeoutSeconds: String(seconds),
  };
  const { path, metadataOnly } = collection;
  const call = { query, metadataOnly, signal, timeoutMs: seconds * 1000 + timing.watchGraceMs };

  const confirm = (): void => handler.onConfirmed?.(position.resourceVersion);
  for await (const { type, object } of client.watch(path, call, confirm)) {
    const version = stringAt(object, RESOURCE_VERSION);
    const precedesList =
      isOlderVersion(position.resourceVersion, position.listResourceVersion) &&
      !isOlderVersion(position.listResourceVersion, version);
    // The list has shown the outcome of all else. Without a uid, a past deletion could hit a later object of that name.
    const shouldNotify =
      !precedesList || (type === 'DELETED' && stringAt(object, ['metadata', 'uid']) !== '');
    if (type !== 'BOOKMARK' && shouldNotify) await handler.onChange(object, type === 'DELETED');
    position.resourceVersion = version || position.resourceVersion;
    confirm();
  }
}
