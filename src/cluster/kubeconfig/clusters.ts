import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { InputError } from '../../base/errors.js';
import { quote, didYouMean } from '../../base/text.js';
import { ApiClient, type Connection } from '../client.js';
import { endpointOf } from './endpoint.js';
import { readKubeconfigs, textAt, type KubeconfigEntry, type Kubeconfig } from './files.js';
import { credentialsProviderFor, type ExecPluginCache } from './credentials-provider.js';
import { impersonationHeaders, type Impersonation } from './impersonation.js';
import { SERVICE_ACCOUNT_FOLDER, inClusterKubeconfig, inClusterNamespace } from './in-cluster.js';

/** Selects the context, impersonation and request timeout of a client. */
export interface ClientOptions extends Impersonation {
  /** Defaults to the kubeconfig's current context. */
  context?: string;
  /** In milliseconds. */
  requestTimeout: number;
}

/** The names of the available contexts, and a factory for their API clients. */
export interface Clusters {
  contexts: string[];
  client: (options: ClientOptions) => ApiClient;
}

const ANONYMOUS_USER: KubeconfigEntry = { fields: {}, folder: '' };

/** Loads clusters in kubectl's order: the given file, `KUBECONFIG`, `~/.kube/config`, the Pod's service account. */
export function loadClusters(kubeconfig?: string, serviceAccountFolder = SERVICE_ACCOUNT_FOLDER): Clusters {
  const config = findKubeconfig(kubeconfig, serviceAccountFolder);
  const contexts = [...config.context.keys()];
  const plugins: ExecPluginCache = new Map();
  return {
    contexts,
    client(options) {
      const { context: name = config.currentContext, requestTimeout: timeoutMs } = options;
      if (name === undefined) throw new InputError('the kubeconfig has no current context; pass --context');
      const context = config.context.get(name)?.fields;
      if (!context) throw new InputError(`there is no context ${quote(name)}${didYouMean(name, contexts)}`);
      const cluster = config.cluster.get(textAt(context, 'cluster') ?? '');
      if (!cluster)
        throw new InputError(`the context ${quote(name)} names a cluster that the kubeconfig does not have`);
      const user = config.user.get(textAt(context, 'user') ?? '') ?? ANONYMOUS_USER;
      const namespace = textAt(context, 'namespace') ?? inClusterNamespace(serviceAccountFolder) ?? 'default';
      return new ApiClient({
        name,
        namespace,
        timeoutMs,
        ...createTransport(cluster, user, options, plugins),
      });
    },
  };
}

function findKubeconfig(given: string | undefined, serviceAccountFolder: string): Kubeconfig {
  const searched = process.env.KUBECONFIG
    ? process.env.KUBECONFIG.split(delimiter)
    : [join(homedir(), '.kube', 'config')];
  const files = given === undefined ? searched.filter((file) => existsSync(file)) : [given];
  const config = readKubeconfigs(files);
  if (config.context.size > 0 || config.currentContext !== undefined) return config;
  // If the user named a file, never fall back to the in-cluster config, which could be a different cluster.
  const inCluster = given === undefined && inClusterKubeconfig(serviceAccountFolder);
  if (inCluster) return inCluster;
  throw new InputError(
    files.length === 0
      ? `there is no kubeconfig at ${searched.join(' or ')}; set KUBECONFIG or pass --kubeconfig`
      : `there is no context in ${files.join(' or ')}; set KUBECONFIG or pass --kubeconfig`,
  );
}

function createTransport(
  cluster: KubeconfigEntry,
  user: KubeconfigEntry,
  flags: Impersonation,
  plugins: ExecPluginCache,
): Pick<Connection, 'server' | 'credentials'> {
  const endpoint = endpointOf(cluster);
  const getCredentials = credentialsProviderFor(
    endpoint.takesCredentials ? user : ANONYMOUS_USER,
    endpoint,
    plugins,
  );
  const impersonation = impersonationHeaders(user.fields, flags);
  return {
    server: endpoint.server,
    async credentials(deadline) {
      const { authorization, ...rest } = await getCredentials(deadline);
      const headers = { ...impersonation, ...(authorization !== undefined && { authorization }) };
      return { ...(await endpoint.options(deadline.signal)), ...rest, headers };
    },
  };
}
