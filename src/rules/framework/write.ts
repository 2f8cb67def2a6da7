import type { Json, JsonMap } from '../../base/json.js';
import type { Path } from '../../base/paths.js';
import type { GroupKind } from '../../kubernetes/objects.js';
import type { Lookups, CachedObject } from './lookups.js';

/** A write of one object, whether it comes from the API server, a file or a backfill. */
export interface Write extends GroupKind {
  version: string;
  /** Empty for a cluster-scoped object. */
  namespace: string;
  /** The object as it was submitted, before any rule. */
  submitted: JsonMap;
  /** The stored object on UPDATE; absent on CREATE. */
  stored?: JsonMap;
  /** The subresource through which an update comes, such as `status`. */
  subresource?: string;
  /** Whether it is known to be safe to change the object's name in this write. */
  canRename: boolean;
  /** The requesting user's name, or "" if there is no admission request. */
  user: string;
  userGroups: readonly string[];
  /** Offline only: the object names no namespace and none was given, so `namespace` is a guess. */
  isNamespaceAssumed?: boolean;
  /** Looks up the current Namespace object for `namespace`. Resolves to `undefined` if it is unknown. */
  findNamespace: () => Promise<CachedObject | undefined>;
  /** The ID of the webhook entry that the API server called, which tells which `namespaceSelector` it matched. */
  entry?: string;
  /**
   * Set for a backfill, whose update changes nothing by itself: rules should still correct the object's labels and
   * annotations (`metadata`), or all of its fields (`everything`).
   */
  repairs?: 'metadata' | 'everything';
  /** The paths that earlier rules might have written, had they known the Namespace or a placeholder's value. */
  undecided?: readonly Path[];
  /** The `spec.selector` that the object ends up with, if rules change it. */
  finalSelector?: Json;
  /** Offline only: the manifest or its Namespace holds a `${VAR}` that is substituted before the webhook sees it. */
  hasPlaceholders?: boolean;
  /** Offline only: returns why the object must not be renamed, if other manifests refer to it by its old name. */
  whyNameStays?: (newName: string) => string | undefined;
  /** Absent when there is neither a cluster nor a file of objects. */
  lookups?: Lookups;
  /** The time at which the caller stops waiting, in `performance.now()` milliseconds. */
  deadline?: number;
}
