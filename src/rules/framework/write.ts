import type { Json, JsonMap } from '../../base/json.js';
import type { Path } from '../../base/paths.js';
import type { GroupKind } from '../../kubernetes/objects.js';
import type { Lookups, Summary } from './lookups.js';

/** A write of one object, whether it comes from the API server, a file or a backfill. */
export interface Write extends GroupKind {
  version: string;
  /** Empty for a cluster-scoped object. */
  namespace: string;
  /** The object as it was submitted, before any rule. */
  submitted: JsonMap;
  /** The stored object on UPDATE; absent on CREATE. */
  stored?: JsonMap;
  /** Whether a new name is known to be safe for storage. */
  canRename: boolean;
  /** Empty where there is no request. */
  user: string;
  userGroups: readonly string[];
  /** Offline, the object names no namespace and none was given, so `namespace` is a guess. */
  isNamespaceAssumed?: boolean;
  /** The Namespace of that name as it is now, if it can be known. */
  findNamespace: () => Promise<Summary | undefined>;
  /** The webhook entry that the API server called: the ID of the `namespaceSelector` that it found to match. */
  entry?: string;
  /** A backfill changes nothing itself, yet wants the object's labels and annotations, or all of it, put right. */
  repairs?: 'metadata' | 'everything';
  /** What earlier rules might have written, had they known the Namespace or a placeholder's value. */
  undecided?: readonly Path[];
  /** The `spec.selector` that the object ends up with, if rules change it. */
  finalSelector?: Json;
  /** Offline, the manifest or its Namespace holds a `${VAR}`, which is filled in before the webhook sees it. */
  hasPlaceholders?: boolean;
  /** Offline, why the object must not get this new name, if other files know it by its old one. */
  whyNameStays?: (newName: string) => string | undefined;
  /** Absent when there is neither a cluster nor a file of objects. */
  lookups?: Lookups;
  /** When the caller stops waiting, in `performance.now()` milliseconds. */
  deadline?: number;
}
