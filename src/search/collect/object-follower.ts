import { ReportedError } from '../../base/errors.js';
import type { JsonMap } from '../../base/json.js';
import { rested } from '../../base/repeat.js';
import type { ApiClient } from '../../cluster/client.js';
import { apiVersionOf, collectionPath } from '../../cluster/discovery.js';
import type { Collection, Follower, Listing } from '../../cluster/list-and-watch.js';
import { UnknownResource } from '../../cluster/resolve-resource.js';
import { namespaceOf } from '../../kubernetes/objects.js';
import type { ClusterAccess } from '../access/cluster-access.js';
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
  access: ClusterAccess;
  saveRevocations: () => Promise<void>;
  store: StoreWriter;
  turns: ListTurns;
}

/** So much JSON of one source may wait to be stored. Past it, the watch waits too. */
const MAX_UNSTORED_LENGTH = 2 ** 20;
const RBAC_POLL_MS = 100;
/** A list of RBAC is routine, so only a longer wait for one makes a source stale. */
const QUIET_RBAC_WAIT_MS = 2000;

/** Keeps the rows of one source current. */
export class ObjectFollower implements Follower {
  interrupt: (error: unknown) => void = () => undefined;
  #type: JsonMap = {};
  /** Why the resource is not served, if it is not. */
  #absence?: string;
  #verifyWatch: () => Promise<void>;
  /** Says whether all the changes since the last list have been stored, once the store is done with them. */
  #stored = Promise.resolve(true);
  #unstoredLength = 0;

  constructor(
    private readonly source: TrackedSource,
    private readonly options: FollowerOptions,
  ) {
    this.#verifyWatch = options.link.watchVerifier();
  }

  onStart(interrupt: (error: unknown) => void): void {
    this.interrupt = interrupt;
  }

  /** Resolves once the store is done with every change that it was given. */
  async settled(): Promise<void> {
    await this.#stored;
  }

  async locate(): Promise<Collection | undefined> {
    const { client, word } = this.options;
    await this.#stored;
    this.#stored = Promise.resolve(true);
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
    const { store, link, turns, signal, onProgress, saveRevocations } = this.options;
    const { source } = this;
    const list = store.beginList(source.key);
    let objects = 0;
    return {
      mayRead: () => this.#waitForRbac().then(() => turns.take(this, objects > 0, signal)),
      add: async (page, remaining) => {
        turns.keep(this);
        const sightings = await this.#sightingsOf(page, true);
        // The page may have come from another cluster than the one that was asked for it.
        await link.verify();
        await saveRevocations();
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

  /** It does not wait for the store, so that the changes of a busy watch can share one commit. */
  async change(object: JsonMap, isDeleted: boolean): Promise<void> {
    await this.#verifyWatch();
    const sightings = await this.#sightingsOf([{ ...this.#type, ...object }], false);
    await this.#waitForRbac();
    await this.options.saveRevocations();
    for (const sighting of sightings) await this.#store(sighting, isDeleted);
  }

  confirm(heardUpTo?: string): void {
    void this.#stored.then((isStored) => isStored && this.source.confirm(heardUpTo));
  }

  fail(error: unknown): void {
    this.options.turns.end(this);
    // In turn, so that no confirmation of an earlier change can follow it.
    void this.#stored.then(() => this.source.fail(error));
  }

  async #store(sighting: Sighting, isDeleted: boolean): Promise<void> {
    const content = sighting.content();
    const { length } = content.json;
    const mayWait = (this.#unstoredLength += length) < MAX_UNSTORED_LENGTH;
    const isStored = this.options.store
      .change(
        this.source.key,
        // A row keeps its tenant when it is deleted, since its namespace may be gone or new by now.
        { ...sighting, keepsTenant: isDeleted, content: () => content },
        isDeleted ? this.#deletion() : undefined,
        mayWait,
      )
      .then(
        () => true,
        (error: unknown) => {
          this.interrupt(error);
          return false;
        },
      )
      .finally(() => (this.#unstoredLength -= length));
    this.#stored = Promise.all([this.#stored, isStored]).then((outcomes) => outcomes.every(Boolean));
    if (!mayWait) await this.#stored;
  }

  /**
   * Waits while the cluster's RBAC still grants, but is not being followed: at a start, or after an outage. A right
   * that was revoked meanwhile must not reach the objects that were made since.
   */
  async #waitForRbac(): Promise<void> {
    const { access, signal } = this.options;
    for (let waitedMs = 0; access.mayMissRevocations; waitedMs += RBAC_POLL_MS) {
      if (waitedMs === QUIET_RBAC_WAIT_MS)
        this.source.fail(new ReportedError("it waits until the cluster's RBAC can be read again"));
      await rested(RBAC_POLL_MS, signal);
      signal.throwIfAborted();
    }
  }

  async #sightingsOf(objects: JsonMap[], isListed: boolean): Promise<Sighting[]> {
    const tenantFor = this.options.link.tenantFinder(this.options.access.feeds.namespaces, isListed);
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
