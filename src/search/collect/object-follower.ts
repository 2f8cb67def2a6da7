import { messageOf, ReportedError } from '../../base/errors.js';
import type { JsonMap } from '../../base/json.js';
import type { ApiClient } from '../../cluster/client.js';
import { apiVersionOf, collectionPath, type ServedResource } from '../../cluster/discovery.js';
import type { Collection, Follower, Listing } from '../../cluster/list-and-watch.js';
import { UnknownResource } from '../../cluster/resolve-resource.js';
import { namespaceOf, resourceName } from '../../kubernetes/objects.js';
import type { Deletion, Origin, Sighting, SourceKey, Store } from '../store/store.js';
import type { ClusterLink } from './cluster-link.js';
import { locateResource } from './locate.js';
import type { Origins } from './origins.js';
import { sightingOf } from './sighting.js';

/** How the collection of one source is going. */
export type Progress = SourceKey &
  (
    | { state: 'listing'; objects: number; remaining?: number }
    | { state: 'current'; objects: number }
    | { state: 'absent' | 'failed'; message: string }
  );

export interface FollowerOptions {
  cluster: string;
  word: string;
  client: ApiClient;
  link: ClusterLink;
  store: Store;
  origins: Origins;
  retainMs: number;
  isWatched: boolean;
  /** The resources that a follower of this cluster has taken, since two words may mean one. */
  taken: Set<string>;
  /** Whether some follower of this cluster goes by that resource or word. */
  isFollowed: (resource: string) => boolean;
  onProgress: (progress: Progress) => void;
  /** The word has turned out to mean what another follower collects. */
  onRedundant: () => void;
}

const LISTING = 'its first list has not ended';

/** Keeps the rows of one resource of one cluster current. */
export class ObjectFollower implements Follower {
  #key: SourceKey;
  #type: JsonMap = {};
  #absence?: string;
  #hasTaken = false;
  #isSuspected = false;
  #objects = 0;
  #wasAbsent = false;
  #verifyWatch: () => Promise<void>;
  /** The stored source that the word is taken for until the cluster has said, as it was. */
  readonly #guess?: Origin;

  constructor(private readonly options: FollowerOptions) {
    const { cluster, word, origins, isWatched } = options;
    this.#key = { cluster, resource: origins.named(cluster, word)?.resource ?? word };
    this.#guess = origins.get(this.#key);
    this.#verifyWatch = options.link.watchVerifier();
    const { confirmedAt, stale: wasStale } = this.#guess ?? {};
    // A run with --once that is killed leaves the rows as good as they were.
    const stale =
      isWatched || !confirmedAt
        ? { since: wasStale?.since ?? confirmedAt ?? Date.now(), reason: LISTING }
        : wasStale;
    origins.update(this.#key, { isWatched, stale, expiresAt: undefined });
  }

  get key(): SourceKey {
    return this.#key;
  }

  async locate(): Promise<Collection | undefined> {
    const { client, word, origins } = this.options;
    await this.mayResume();
    const served = await locateResource(client, word, origins.get(this.#key)?.served);
    this.#absence = served instanceof UnknownResource ? served.message : undefined;
    if (served instanceof UnknownResource) return undefined;
    await this.#take(served);
    this.#type = { apiVersion: apiVersionOf(served), kind: served.kind };
    return { path: collectionPath(served), type: this.#type };
  }

  mayResume(): Promise<void> {
    this.#verifyWatch = this.options.link.watchVerifier();
    return this.options.link.verify();
  }

  beginList(): Listing {
    const { store, link, onProgress } = this.options;
    const list = store.beginList(this.#key);
    let objects = 0;
    return {
      add: async (page, remaining) => {
        const sightings = await this.#sightingsOf(page, true);
        // The page may have come from another cluster than the one that was asked for it.
        await link.verify();
        await list.add(sightings);
        onProgress({ ...this.#key, state: 'listing', objects: (objects += page.length), remaining });
      },
      complete: async () => {
        await link.verify();
        await list.complete(this.#deletion());
        this.#objects = objects;
        // A resource that is yet to come is looked for again and again, which is no news.
        const isAbsent = this.#absence !== undefined;
        this.#confirm(!(isAbsent && this.#wasAbsent));
        this.#wasAbsent = isAbsent;
      },
    };
  }

  async change(object: JsonMap, isDeleted: boolean): Promise<void> {
    await this.#verifyWatch();
    for (const sighting of await this.#sightingsOf([{ ...this.#type, ...object }], false))
      // A row keeps its tenant when it is deleted, since its namespace may be gone or new by now.
      await this.options.store.change(
        this.#key,
        isDeleted ? { ...sighting, keepsTenant: true } : sighting,
        isDeleted ? this.#deletion() : undefined,
      );
  }

  confirm(): void {
    this.#confirm(false);
  }

  /** The cluster does not answer, though this source's watch has not noticed. */
  suspect(error: unknown): void {
    if (this.options.origins.get(this.#key)?.stale) return;
    this.fail(error);
    this.#isSuspected = true;
  }

  /** The cluster answers again. A watch that has not failed meanwhile goes on from where it was. */
  recover(): void {
    if (this.#isSuspected) this.confirm();
  }

  fail(error: unknown): void {
    this.#isSuspected = false;
    const { origins, onProgress } = this.options;
    // Any other error is a fault of ours, and its message may quote an object.
    const reason =
      error instanceof ReportedError
        ? messageOf(error)
        : `a fault in kube-usher (${error instanceof Error ? error.name : typeof error})`;
    const { stale, confirmedAt = Date.now() } = origins.get(this.#key) ?? {};
    if (stale?.reason === reason && this.options.isWatched) return;
    this.#update({ stale: { since: stale?.since ?? confirmedAt, reason } });
    onProgress({ ...this.#key, state: 'failed', message: reason });
  }

  #confirm(isNews: boolean): void {
    const { origins, onProgress } = this.options;
    const wasStale = origins.get(this.#key)?.stale !== undefined;
    const changes = { confirmedAt: Date.now(), stale: undefined };
    if (!wasStale && !isNews) return void origins.update(this.#key, changes);
    this.#update(changes);
    const message = this.#absence;
    onProgress({
      ...this.#key,
      ...(message === undefined
        ? { state: 'current', objects: this.#objects }
        : { state: 'absent', message }),
    });
  }

  /** What cannot be stored now is stored by the collector's next round. */
  #update(changes: Partial<Origin>): void {
    const { origins } = this.options;
    origins.save(origins.update(this.#key, changes)).catch(() => undefined);
  }

  /** From here on the source goes by the resource's own name. */
  async #take(served: ServedResource): Promise<void> {
    const { cluster, origins, taken, isFollowed, isWatched, onRedundant } = this.options;
    const [old, key] = [this.#key, { cluster, resource: resourceName(served) }];
    const isRenamed = key.resource !== old.resource;
    const isRedundant = taken.has(key.resource) && (isRenamed || !this.#hasTaken);
    [this.#key, this.#hasTaken] = [key, !isRedundant];
    if (!isRedundant) {
      taken.add(key.resource);
      const { group, kind, resource, singular, shortNames, namespaced } = served;
      const since = origins.get(key)?.confirmedAt ?? origins.get(old)?.stale?.since ?? Date.now();
      origins.update(key, {
        served: { group, kind, resource, singular, shortNames, namespaced },
        ...(isRenamed && { isWatched, stale: { since, reason: LISTING }, expiresAt: undefined }),
      });
    }
    if (isRenamed) this.#leave(old);
    // A cluster's pin goes with its last source, so the new one is stored before a word is dropped.
    await origins.save(key);
    for (const word of origins.wordsFor(cluster, served))
      if (!isFollowed(word.resource)) await origins.drop(word);
    if (isRedundant) onRedundant();
  }

  /** Lets go of a resource that the word does not mean after all. `--once` leaves it as it was. */
  #leave(old: SourceKey): void {
    const { origins, isFollowed, isWatched, retainMs } = this.options;
    const origin = origins.get(old);
    if (!origin?.served || isFollowed(old.resource)) return;
    origins.update(old, isWatched ? abandoned(origin, retainMs) : { ...this.#guess });
  }

  async #sightingsOf(objects: JsonMap[], isListed: boolean): Promise<Sighting[]> {
    const tenantFor = this.options.link.tenantFinder(isListed);
    const sightings: Sighting[] = [];
    for (const object of objects)
      sightings.push(sightingOf(object, await tenantFor(namespaceOf(object), object)));
    return sightings;
  }

  #deletion(): Deletion {
    const at = Date.now();
    return { at, expiresAt: at + this.options.retainMs };
  }
}

/** The changes that mark a source as no longer collected. Its expiry is fixed the first time, and is at once if it never had rows. */
export function abandoned(origin: Origin | undefined, retainMs: number): Partial<Origin> {
  return {
    isWatched: false,
    stale: { since: origin?.confirmedAt ?? Date.now(), reason: 'it is no longer collected' },
    expiresAt: origin?.expiresAt ?? Date.now() + (origin?.served ? retainMs : 0),
  };
}
