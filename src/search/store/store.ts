import { ReportedError } from '../../base/errors.js';
import type { ResourceNames } from '../../cluster/resolve-resource.js';
import type { Criteria } from '../query/criteria.js';
import type { Cursor, Sort } from '../query/cursor.js';
import type { Facet } from '../query/query.js';
import type { Status } from '../query/status.js';
import type { QueryDeadline } from '../query/timeout.js';

// What the index asks of a database. Times are milliseconds since 1970.

/** The database cannot be used, or not for now. */
export class StoreError extends ReportedError {
  override name = 'StoreError';
}

/** One resource of one cluster. */
export interface SourceKey {
  cluster: string;
  /** As in `deployments.apps`. Until a cluster has said what it means, it is the word that was asked for. */
  resource: string;
}

/** A text that tells a source from all others. */
export function sourceId({ cluster, resource }: SourceKey): string {
  return JSON.stringify([cluster, resource]);
}

/** What is known of collecting a source. */
export interface SourceStatus extends SourceKey {
  /** Absent until the cluster has said. */
  served?: ResourceNames & { namespaced: boolean };
  /** When its rows were last known to be current. */
  confirmedAt?: number;
  /** The resource version up to which every deletion has been stored. */
  heardUpTo?: string;
  /** A collector is to keep it current, and so to confirm it again and again. */
  isWatched: boolean;
  stale?: { since: number; reason: string };
  /** When its live rows go, if it is no longer collected. */
  expiresAt?: number;
}

/** An object, as the collector hands it over. */
export interface ObservedObject {
  uid: string;
  namespace: string;
  /** The uid of the Namespace that it belongs to. When absent, a stored row keeps the one that it has. */
  namespaceUid?: string;
  /** `tenant` counts only for a new row. */
  keepsNamespaceUid?: boolean;
  /** It differs whenever the object does. */
  version: string;
  /** Asked for only if the object is new or has changed. */
  content: () => {
    name: string;
    status: Status;
    createdAt: number;
    changedAt: number;
    json: string;
    tokens: string;
  };
}

/** When an object was found to be gone, and until when it is kept. */
export interface Deletion {
  at: number;
  expiresAt: number;
}

/** One life of a namespace, by its name and uid. */
export interface GrantedNamespace {
  name: string;
  tenant: string;
}

/** Some of a source's objects: those in any of the namespaces that have any of the names. A part that is absent takes in all. */
export interface Grant {
  namespaces?: readonly GrantedNamespace[];
  names?: readonly string[];
}

/** A grant, and the sources for which it holds. A role for many resources is thus one entry, and not one for each. */
export interface Scope extends Grant {
  sources: SourceKey[];
}

/** What a query asks of a database. */
export interface Selection extends QueryDeadline {
  /** Nothing outside these is matched or counted. */
  scopes: Scope[];
  namespaces: string[];
  statuses: Status[];
  isDeleted: boolean;
  criteria: Criteria;
  sort: Sort;
  after?: Cursor;
  /** A page ends at either, but holds at least one row. */
  maxRows: number;
  maxBytes: number;
  facets: Facet[];
}

/** A stored object that matches. */
export interface Row extends SourceKey {
  status: Status;
  deletedAt: number | null;
  /** As text, or in UTF-8. */
  json: string | Uint8Array;
  cursor: Cursor;
}

/** One page of a selection. */
export interface Matches {
  rows: Row[];
  hasMore: boolean;
  /** Over all the matches. Each counts for the facets that it has a value of, and several may have the same. */
  counts: (Partial<Record<Facet, string | null>> & { count: number })[];
}

/** A database that answers queries. */
export interface StoreReader {
  /** Where it is, for messages: it holds no password. */
  readonly redactedLocation: string;
  sources: () => Promise<SourceStatus[]>;
  find: (selection: Selection) => Promise<Matches>;
  close: () => Promise<void>;
}

/** One list of a source. Only `complete` deletes: the live rows that were not added. */
export interface ListWriter {
  add: (objects: ObservedObject[]) => Promise<void>;
  complete: (deletion: Deletion) => Promise<void>;
}

/** A small text of a cluster: its pin, or its last known RBAC. The home is a note of the cluster "". */
export interface ClusterMetadata {
  cluster: string;
  name: string;
  text: string;
}

/**
 * The sole right to write some clusters, or all. It knows of no others. Each call is atomic for each object, and lets
 * other work run while it takes long.
 */
export interface StoreWriter extends Pick<StoreReader, 'sources' | 'close'> {
  metadata: () => Promise<ClusterMetadata[]>;
  saveMetadata: (cluster: string, name: string, text: string) => Promise<void>;
  saveSource: (source: SourceStatus) => Promise<void>;
  /** A source must have been saved before it gets rows. */
  beginList: (source: SourceKey) => ListWriter;
  /**
   * Changes are stored in the order of the calls, so none needs to be awaited before the next. With `mayWait`, one may be
   * held for up to 600 ms, to share a commit with others. A row that is deleted already keeps its expiry.
   */
  change: (
    source: SourceKey,
    observed: ObservedObject,
    deletion?: Deletion,
    mayWait?: boolean,
  ) => Promise<void>;
  /** Removes the deleted rows that have expired, of one source or of all. It is to be called every few seconds. */
  purge: (now: number, only?: SourceKey) => Promise<void>;
  /** Removes a source's live rows; the source, once it has no rows; and its cluster's notes with its last source. */
  drop: (source: SourceKey) => Promise<boolean>;
}

/** A database that only this process may write. */
export type Store = StoreReader & StoreWriter;

/** A database that several replicas write, each its own clusters. */
export interface SharedStore extends StoreReader {
  /** Every note, as of one moment. A stamp is new with each write, and a note whose stamp is known comes without text. */
  metadataWithRevisions: (
    knownRevisions: string[],
  ) => Promise<(Omit<ClusterMetadata, 'text'> & { stamp: string; text: string | null })[]>;
  /** For one job. It is refused if another process collects any of them. */
  claim: (clusters: readonly string[]) => Promise<StoreWriter>;
  /** Offers to collect these clusters. */
  join: (clusters: readonly string[]) => Promise<Membership>;
}

/** A replica's place among the others. */
export interface Membership {
  /** Aborts with a `StoreError` when the place is gone. Nothing that was claimed can be written from then on. */
  lost: AbortSignal;
  /** The clusters that this replica should collect now. */
  assignedClusters: () => Promise<string[]>;
  /** The stored clusters that no replica offers to collect. */
  orphanedClusters: () => Promise<string[]>;
  /** Nothing, while another process still has the cluster. Closing the writer lets go of it. */
  claim: (cluster: string) => Promise<StoreWriter | undefined>;
  leave: () => Promise<void>;
}
