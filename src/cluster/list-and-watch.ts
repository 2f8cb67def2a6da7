import { setMaxListeners } from 'node:events';
import type { JsonMap } from '../base/json.js';
import { stringAt } from '../base/paths.js';
import { rested } from '../base/repeat.js';
import { RESOURCE_VERSION } from '../kubernetes/objects.js';
import { isOlderVersion } from '../kubernetes/resource-versions.js';
import { ApiError, hasCode } from './api-error.js';
import type { ApiClient } from './client.js';
import { pageReader, type ListOptions } from './pages.js';

/** Where some objects are, and how much of each is wanted. */
export interface Collection extends Pick<ListOptions, 'query' | 'metadataOnly' | 'type'> {
  path: string;
}

/** Takes one list. Unless `complete` is called, the list failed, and says nothing of the objects that it lacks. */
export interface Listing {
  /** Awaited before each page is asked for. Nothing of the last one is held meanwhile. */
  mayRead?: () => Promise<void>;
  /** `remaining` is how many objects are to come, where the server says. */
  add: (page: JsonMap[], remaining?: number) => void | Promise<void>;
  /** The version is empty for a resource that is not served. */
  complete: (resourceVersion: string) => void | Promise<void>;
}

/** Whoever wants to know of a collection. Nothing more is read while a promise of theirs is pending. */
export interface Follower {
  /** Called once, with a function that ends the watch as a failure and has the collection listed again. */
  onStart?: (interrupt: (error: unknown) => void) => void;
  /** Lists again after any failure of a watch, even one that could be resumed. */
  readonly listsAfterFailure?: boolean;
  /** Asked before each list. Nothing means that the resource is not served for now, which is an empty list. */
  locate: () => Promise<Collection | undefined>;
  beginList: () => Listing;
  /** Asked before a watch goes on from where it was. If it throws, nothing is watched until the next try. */
  mayResume?: () => Promise<void>;
  /**
   * The resource version up to which it knows of every deletion. It is told of later ones after a list, as long as the
   * API server has them, so it learns even of an object that came and went between two lists.
   */
  heardUpTo?: () => string | undefined;
  /** A change since the last complete list, or such a deletion. */
  change: (object: JsonMap, isDeleted: boolean) => void | Promise<void>;
  /** The API server has just shown that what the follower holds is current. */
  confirm?: (heardUpTo?: string) => void;
  /** A list, a watch or the follower itself failed. Another try follows. */
  fail: (error: unknown) => void;
}

/** The waits of list-and-watch, in milliseconds. */
export interface Timing {
  firstRetryMs: number;
  longestRetryMs: number;
  absentPollMs: number;
  /** The server is asked to end a watch after one to two times this. */
  watchMs: number;
  /** How much longer we wait, before we take the connection for dead. */
  watchGraceMs: number;
}

const DEFAULT_TIMING: Timing = {
  firstRetryMs: 250,
  longestRetryMs: 10_000,
  absentPollMs: 5000,
  watchMs: 60_000,
  watchGraceMs: 10_000,
};

/** A 410 is routine, but not a list that expires again and again before it ends. */
const MAX_QUIET_EXPIRIES = 3;

interface Position {
  collection: Collection;
  /** Where the watch goes on. */
  resourceVersion: string;
  listedAt: string;
}

/** Keeps a follower current until the signal, which ends it at once. It never gives up, and never rejects. */
export async function listAndWatch(
  client: ApiClient,
  follower: Follower,
  signal: AbortSignal,
  timing = DEFAULT_TIMING,
): Promise<void> {
  let position: Position | undefined;
  let retryMs = timing.firstRetryMs;
  let expiries = 0;
  let watching = new AbortController();
  const pause = (ms: number): Promise<boolean> => rested(ms * (0.5 + Math.random() / 2), signal);
  // Any number of collections may share one signal.
  setMaxListeners(0, signal);
  signal.addEventListener('abort', () => watching.abort(signal.reason), { once: true });
  follower.onStart?.((error) => position && watching.abort(error));

  async function checkPosition(last: Position): Promise<void> {
    try {
      if (!(await isResumable(client, follower, last, watching.signal))) position = undefined;
    } catch (error) {
      // An API server that is down may come back from a backup, with other changes under the same versions.
      if (!hasCode(error, 429)) position = undefined;
      throw error;
    }
  }

  while (!signal.aborted) {
    const startedAt = performance.now();
    try {
      if (position) await checkPosition(position);
      position ??= await list(client, follower, signal);
      if (!position) {
        retryMs = timing.firstRetryMs;
        await pause(timing.absentPollMs);
        continue;
      }
      expiries = 0;
      await watch(client, follower, position, timing, watching.signal);
    } catch (error) {
      if (error === signal.reason) return;
      const mustList = follower.listsAfterFailure === true || watching.signal.aborted;
      position = position && !mustList ? positionAfter(error, position) : undefined;
      watching = new AbortController();
      if (!hasCode(error, 410) || ++expiries > MAX_QUIET_EXPIRIES) follower.fail(error);
    }
    // Only a watch that lasted counts as recovery, so a server that ends each one at once is not hammered.
    if (performance.now() - startedAt > timing.longestRetryMs) retryMs = timing.firstRetryMs;
    await pause(retryMs);
    retryMs = Math.min(retryMs * 2, timing.longestRetryMs);
  }
}

/**
 * Whether the API server has reached the version that a watch would go on from. After a restore of etcd it may not
 * have. It would accept that watch all the same, and send nothing until it caught up.
 */
async function isResumable(
  client: ApiClient,
  follower: Follower,
  { collection, resourceVersion }: Position,
  signal: AbortSignal,
): Promise<boolean> {
  await follower.mayResume?.();
  const query = { ...collection.query, limit: '1' };
  const page = await client.get(collection.path, { query, metadataOnly: true, signal });
  return !isOlderVersion(stringAt(page, RESOURCE_VERSION), resourceVersion);
}

function positionAfter(error: unknown, position: Position): Position | undefined {
  // After a broken connection or a 429 the position still holds. After any other refusal it may not.
  if (hasCode(error, 0, 429)) return position;
  const wasCatchingUp =
    error instanceof ApiError && isOlderVersion(position.resourceVersion, position.listedAt);
  return wasCatchingUp ? { ...position, resourceVersion: position.listedAt } : undefined;
}

async function list(
  client: ApiClient,
  follower: Follower,
  signal: AbortSignal,
): Promise<Position | undefined> {
  const collection = await follower.locate();
  const listing = follower.beginList();
  if (!collection) {
    await listing.complete('');
    follower.confirm?.();
    return undefined;
  }
  const resourceVersion = await readList(client, collection, listing, signal);
  const heard = follower.heardUpTo?.() ?? '';
  return {
    collection,
    resourceVersion: isOlderVersion(heard, resourceVersion) ? heard : resourceVersion,
    listedAt: resourceVersion,
  };
}

/** Gives a collection to a listing, page by page, and returns the resourceVersion of the list. */
export async function readList(
  client: ApiClient,
  { path, ...call }: Collection,
  listing: Listing,
  signal: AbortSignal,
): Promise<string> {
  const nextPage = pageReader(client, path, { ...call, signal });
  let resourceVersion = '';
  async function takePage(): Promise<boolean> {
    await listing.mayRead?.();
    const page = await nextPage();
    await listing.add(page.items, page.remaining);
    resourceVersion = page.resourceVersion;
    return !page.isLast;
  }
  while (await takePage());
  signal.throwIfAborted();
  await listing.complete(resourceVersion);
  return resourceVersion;
}

async function watch(
  client: ApiClient,
  follower: Follower,
  position: Position,
  timing: Timing,
  signal: AbortSignal,
): Promise<void> {
  const { collection, resourceVersion } = position;
  const seconds = Math.ceil((timing.watchMs * (1 + Math.random())) / 1000);
  const query = {
    ...collection.query,
    resourceVersion,
    allowWatchBookmarks: 'true',
    timeoutSeconds: String(seconds),
  };
  const { path, metadataOnly } = collection;
  const call = { query, metadataOnly, signal, timeoutMs: seconds * 1000 + timing.watchGraceMs };

  const confirm = (): void => follower.confirm?.(position.resourceVersion);
  for await (const { type, object } of client.watch(path, call, confirm)) {
    const version = stringAt(object, RESOURCE_VERSION);
    const isPast =
      isOlderVersion(position.resourceVersion, position.listedAt) &&
      !isOlderVersion(position.listedAt, version);
    // The list has shown the outcome of all else. Without a uid, a past deletion could hit a later object of that name.
    const isNews = !isPast || (type === 'DELETED' && stringAt(object, ['metadata', 'uid']) !== '');
    if (type !== 'BOOKMARK' && isNews) await follower.change(object, type === 'DELETED');
    position.resourceVersion = version || position.resourceVersion;
    confirm();
  }
}
