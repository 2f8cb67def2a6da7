import type { JsonMap } from '../../base/json.js';
import type { ApiClient } from '../../cluster/client.js';
import { apiVersionOf, collectionPath } from '../../cluster/discovery.js';
import type { Collection, Follower, Listing } from '../../cluster/list-and-watch.js';
import { UnknownResource } from '../../cluster/resolve-resource.js';
import { namespaceOf } from '../../kubernetes/objects.js';
import type { Feed, Tenant } from '../access/cluster-access.js';
import type { Deletion, Sighting, StoreWriter } from '../store/store.js';
import type { ClusterLink } from './cluster-link.js';
import type { CollectionPlan } from './collecting.js';
import type { ListTurns } from './list-turns.js';
import { locateResource } from './locate.js';
import { sightingOf } from './sighting.js';
import type { TrackedSource } from './tracked-source.js';

interface FollowerOptions extends Pick<CollectionPlan, 'retainMs' | 'signal' | 'onProgress'> {
  word: string;
  client: ApiClient;
  link: ClusterLink;
  namespaces: Feed<Tenant>;
  store: StoreWriter;
  turns: ListTurns;
}

/** Keeps the rows of one source current. */
export class ObjectFollower implements Follower {
  #type: JsonMap = {};
  /** Why the resource is not served, if it is not. */
  #absence?: string;
  #verifyWatch: () => Promise<void>;

  constructor(
    private readonly source: TrackedSource,
    private readonly options: FollowerOptions,
  ) {
    this.#verifyWatch = options.link.watchVerifier();
  }

  async locate(): Promise<Collection | undefined> {
    const { client, word } = this.options;
    await this.mayResume();
    const served = await locateResource(client, word, this.source.origin?.served);
    this.#absence = served instanceof UnknownResource ? served.message : undefined;
    if (served instanceof UnknownResource) return undefined;
    await this.source.take(served);
    this.#type = { apiVersion: apiVersionOf(served), kind: served.kind };
    return { path: collectionPath(served), type: this.#type };
  }

  mayResume(): Promise<void> {
    this.#verifyWatch = this.options.link.watchVerifier();
    return this.options.link.verify();
  }

  beginList(): Listing {
    const { store, link, turns, signal, onProgress } = this.options;
    const { source } = this;
    const list = store.beginList(source.key);
    let objects = 0;
    return {
      mayRead: () => turns.take(this, objects > 0, signal),
      add: async (page, remaining) => {
        turns.keep(this);
        const sightings = await this.#sightingsOf(page, true);
        // The page may have come from another cluster than the one that was asked for it.
        await link.verify();
        await turns.keepDuring(this, list.add(sightings));
        onProgress({ ...source.key, state: 'listing', objects: (objects += page.length), remaining });
      },
      complete: async (resourceVersion) => {
        turns.end(this);
        await link.verify();
        await list.complete(this.#deletion());
        const message = this.#absence;
        source.listed(
          message === undefined ? { state: 'current', objects } : { state: 'absent', message },
          resourceVersion,
        );
      },
    };
  }

  heardUpTo(): string | undefined {
    return this.source.origin?.heardUpTo;
  }

  async change(object: JsonMap, isDeleted: boolean): Promise<void> {
    await this.#verifyWatch();
    for (const sighting of await this.#sightingsOf([{ ...this.#type, ...object }], false))
      // A row keeps its tenant when it is deleted, since its namespace may be gone or new by now.
      await this.options.store.change(
        this.source.key,
        isDeleted ? { ...sighting, keepsTenant: true } : sighting,
        isDeleted ? this.#deletion() : undefined,
      );
  }

  confirm(heardUpTo?: string): void {
    this.source.confirm(heardUpTo);
  }

  fail(error: unknown): void {
    this.options.turns.end(this);
    this.source.fail(error);
  }

  async #sightingsOf(objects: JsonMap[], isListed: boolean): Promise<Sighting[]> {
    const tenantFor = this.options.link.tenantFinder(this.options.namespaces, isListed);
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
