import { InputError, ReportedError } from '../../base/errors.js';
import type { JsonMap } from '../../base/json.js';
import { stringAt } from '../../base/paths.js';
import { coalesceCalls } from '../../base/coalesce-calls.js';
import { quote } from '../../base/text.js';
import { hasStatusCode } from '../../cluster/api-error.js';
import { ApiClient } from '../../cluster/client.js';
import { isOlderVersion } from '../../kubernetes/resource-versions.js';
import type { NamespaceList } from '../../kubernetes/wire.js';
import { namespaceIdentityOf, type NamespaceIdentity } from '../access/cluster-access.js';
import type { RbacCache } from '../access/rbac-cache.js';

/** The name of the note that holds the uid of a cluster's `kube-system`. */
export const CLUSTER_UID_KEY = 'pin';

interface VerifierOptions {
  name: string;
  client: ApiClient;
  /** The uid of its `kube-system`, if the name has been pinned. */
  clusterUid?: string;
  /** These three are for the cluster's collector. */
  saveClusterUid?: (uid: string) => Promise<void>;
  warn?: (message: string) => void;
  /** The cluster's resourceVersion has gone backwards, as it does when etcd is restored from a backup. */
  onEtcdRestore?: () => void;
}

/** A namespace if it exists, and the cluster's resourceVersion when it was read. */
interface NamespaceRead {
  identity?: NamespaceIdentity;
  version?: string;
}

/** Makes sure that a context leads to the cluster that its name stands for, and tells whose an object is. */
export class ClusterVerifier {
  #clusterUid?: string;
  #hasWarned = false;
  #resourceVersion = '';

  /** Throws if the cluster is another than it was, or cannot say. The first to say is pinned. */
  readonly verify = coalesceCalls(() => this.#verify(), 0);

  constructor(private readonly options: VerifierOptions) {
    this.#clusterUid = options.clusterUid;
  }

  /**
   * For one watch: verifies once, before its first event is believed. A request that is sent again after a broken
   * connection may reach another cluster than was verified before it.
   */
  watchVerifier(): () => Promise<void> {
    let verified: Promise<void> | undefined;
    return () => (verified ??= this.verify());
  }

  /**
   * Finds the uid of the Namespace that each of some objects belongs to, or nothing where that cannot be known. What
   * was just listed is in the present one. An event may be late, and from one that has since been made again.
   */
  namespaceUidFinder(
    namespaces: RbacCache<NamespaceIdentity>,
    isListed: boolean,
  ): (namespace: string, object: JsonMap) => Promise<string | undefined> {
    const fetched = new Map<string, NamespaceIdentity | undefined>();
    return async (name, object) => {
      if (name === '') return '';
      const { items, isWatching } = namespaces;
      const created = stringAt(object, ['metadata', 'creationTimestamp']);
      const containsObject = (identity: NamespaceIdentity): boolean =>
        isListed || identity.created <= created;
      const known = items.get(name);
      if (known && !known.isTerminating && isWatching && containsObject(known)) return known.uid;
      if (this.#clusterUid === undefined) return undefined;
      if (!fetched.has(name)) fetched.set(name, (await this.#readNamespace(name)).identity);
      const identity = fetched.get(name);
      return identity && containsObject(identity) ? identity.uid : undefined;
    };
  }

  async #verify(): Promise<void> {
    const { name, saveClusterUid, warn, onEtcdRestore } = this.options;
    const { identity, version = '' } = await this.#readNamespace('kube-system').catch(
      (error: unknown): NamespaceRead => {
        if (this.#clusterUid !== undefined || !hasStatusCode(error, 403)) throw error;
        if (!this.#hasWarned)
          warn?.(
            'namespaces may not be listed, so nothing will notice if this context comes to point elsewhere',
          );
        this.#hasWarned = true;
        return {};
      },
    );
    const uid = identity?.uid;
    if (this.#clusterUid === undefined && uid) await saveClusterUid?.(uid);
    this.#clusterUid ??= uid;
    if (uid !== this.#clusterUid)
      throw new ReportedError(
        `the context ${quote(name)} now leads to another cluster than the one stored under its name; point it back, or give the new cluster another name with "kubectl config rename-context"`,
      );
    if (isOlderVersion(version, this.#resourceVersion)) onEtcdRestore?.();
    this.#resourceVersion = version;
  }

  /** By a list, so that it takes no permission beyond `list` and `watch`. */
  async #readNamespace(name: string): Promise<NamespaceRead> {
    const query = { fieldSelector: `metadata.name=${name}` };
    const list = await this.options.client.get<NamespaceList>('/api/v1/namespaces', {
      query,
      metadataOnly: true,
    });
    const namespace = list.items?.[0];
    return {
      identity: namespace && namespaceIdentityOf(namespace),
      version: list.metadata?.resourceVersion ?? '',
    };
  }
}

/** A context that is broken in the kubeconfig is one more cluster that cannot be reached. */
export function connectOrFailLater(name: string, connect: (context: string) => ApiClient): ApiClient {
  try {
    return connect(name);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return new ApiClient({
      name,
      server: '',
      namespace: '',
      timeoutMs: 1000,
      credentials: () => Promise.reject(error),
    });
  }
}
