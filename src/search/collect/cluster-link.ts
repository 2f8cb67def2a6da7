import { InputError, ReportedError } from '../../base/errors.js';
import { isMap, type JsonMap } from '../../base/json.js';
import { listAt, stringAt } from '../../base/paths.js';
import { sharedTask } from '../../base/shared-task.js';
import { quote } from '../../base/text.js';
import { hasCode } from '../../cluster/api-error.js';
import { ApiClient } from '../../cluster/client.js';
import { RESOURCE_VERSION } from '../../kubernetes/objects.js';
import { isOlderVersion } from '../../kubernetes/resource-versions.js';
import { tenantOf, type Tenant } from '../access/cluster-access.js';
import type { Feed } from '../access/feed.js';

/** The name of the note that holds the uid of a cluster's `kube-system`. */
export const PIN = 'pin';

interface LinkOptions {
  name: string;
  client: ApiClient;
  /** The uid of its `kube-system`, if the name has been pinned. */
  pin?: string;
  /** These three are for the cluster's collector. */
  savePin?: (uid: string) => Promise<void>;
  warn?: (message: string) => void;
  /** The cluster's resourceVersion has gone backwards, as it does when etcd is restored from a backup. */
  onRestore?: () => void;
}

/** A namespace if it exists, and the cluster's resourceVersion when it was read. */
interface NamespaceRead {
  tenant?: Tenant;
  version?: string;
}

/** Makes sure that a context leads to the cluster that its name stands for, and tells whose an object is. */
export class ClusterLink {
  #pin?: string;
  #hasWarned = false;
  #version = '';

  /** Throws if the cluster is another than it was, or cannot say. The first to say is pinned. */
  readonly verify = sharedTask(() => this.#verify(), 0);

  constructor(private readonly options: LinkOptions) {
    this.#pin = options.pin;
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
  tenantFinder(
    namespaces: Feed<Tenant>,
    isListed: boolean,
  ): (namespace: string, object: JsonMap) => Promise<string | undefined> {
    const read = new Map<string, Tenant | undefined>();
    return async (name, object) => {
      if (name === '') return '';
      const { facts, isFollowed } = namespaces;
      const created = stringAt(object, ['metadata', 'creationTimestamp']);
      const holdsIt = (tenant: Tenant): boolean => isListed || tenant.created <= created;
      const known = facts.get(name);
      if (known && !known.isTerminating && isFollowed && holdsIt(known)) return known.uid;
      if (this.#pin === undefined) return undefined;
      if (!read.has(name)) read.set(name, (await this.#readNamespace(name)).tenant);
      const tenant = read.get(name);
      return tenant && holdsIt(tenant) ? tenant.uid : undefined;
    };
  }

  async #verify(): Promise<void> {
    const { name, savePin, warn, onRestore } = this.options;
    const { tenant, version = '' } = await this.#readNamespace('kube-system').catch(
      (error: unknown): NamespaceRead => {
        if (this.#pin !== undefined || !hasCode(error, 403)) throw error;
        if (!this.#hasWarned)
          warn?.(
            'namespaces may not be listed, so nothing will notice if this context comes to point elsewhere',
          );
        this.#hasWarned = true;
        return {};
      },
    );
    const uid = tenant?.uid;
    if (this.#pin === undefined && uid) await savePin?.(uid);
    this.#pin ??= uid;
    if (uid !== this.#pin)
      throw new ReportedError(
        `the context ${quote(name)} now leads to another cluster than the one stored under its name; point it back, or give the new cluster another name with "kubectl config rename-context"`,
      );
    if (isOlderVersion(version, this.#version)) onRestore?.();
    this.#version = version;
  }

  /** By a list, so that it takes no permission beyond `list` and `watch`. */
  async #readNamespace(name: string): Promise<NamespaceRead> {
    const query = { fieldSelector: `metadata.name=${name}` };
    const list = await this.options.client.get('/api/v1/namespaces', { query, metadataOnly: true });
    const namespace = listAt(list, ['items']).find(isMap);
    return { tenant: namespace && tenantOf(namespace), version: stringAt(list, RESOURCE_VERSION) };
  }
}

/** A context that is broken in the kubeconfig is one more cluster that cannot be reached. */
export function clientOrFailure(name: string, connect: (context: string) => ApiClient): ApiClient {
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
