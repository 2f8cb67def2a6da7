import type { ApiClient } from '../../cluster/client.js';
import type { ClusterAccess } from '../access/cluster-access.js';
import type { SourceStatus, SourceKey } from '../store/store.js';

/** What to collect, and whom to tell how it goes. */
export interface CollectionPlan {
  resourceArgs: readonly string[];
  contexts: readonly string[];
  connect: (context: string) => ApiClient;
  retainMs: number;
  /** `once` ends each source after one try. Only `serve` needs RBAC. */
  mode: 'once' | 'watch' | 'serve';
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
  /** A replica has begun or ceased to collect a cluster. */
  onHandover: (cluster: string, isOurs: boolean) => void;
  /** The cluster is "" for a problem of the database. */
  warn: (cluster: string, message: string) => void;
}

/** How the collection of one source is going. */
export type Progress = SourceKey &
  (
    | { state: 'listing'; objects: number; remaining?: number }
    | { state: 'current'; objects: number }
    | { state: 'absent' | 'failed'; message: string }
  );

/** The state of some sources, and the RBAC of their clusters. */
export interface IndexState {
  sources: readonly SourceStatus[];
  accessOf: (cluster: string) => ClusterAccess | undefined;
}

/** A process's part in keeping a database current: all of it, or one replica's share. */
export interface CollectionRunner {
  /** Runs until the signal or, with `once`, for one pass. It has stored all that it can when it ends. */
  run: () => Promise<void>;
  /** Whether every source has something to answer from, or has failed. */
  readonly isFirstPassDone: boolean;
  /** Of what this process collects. */
  readonly localState: IndexState;
  /** Of the whole database, as it is now. */
  readFullState: () => Promise<IndexState>;
  /** Throws unless a context still leads to the cluster that is stored under its name. */
  verify: (cluster: string) => Promise<void>;
}
