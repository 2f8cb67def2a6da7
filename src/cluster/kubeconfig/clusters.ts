import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { InputError } from '../../base/errors.js';
import { quote, suggest } from '../../base/text.js';
import { ApiClient, type Connection } from '../client.js';
import { endpointOf } from './endpoint.js';
import { readKubeconfigs, textAt, type Entry, type Kubeconfig } from './files.js';
import { identityOf, type Plugins } from './identity.js';
import { impersonationHeaders, type Impersonation } from './impersonation.js';
import { ACCOUNT_FOLDER, podKubeconfig, podNamespace } from './pod-account.js';

/** Which context to use, and as whom. */
export interface ClientOptions extends Impersonation {
  /** The current context, unless given. */
  context?: string;
  /** In milliseconds. */
  requestTimeout: number;
}

/** The contexts that can be reached, and a way to reach each. */
export interface Clusters {
  contexts: string[];
  client: (options: ClientOptions) => ApiClient;
}

const NOBODY: Entry = { fields: {}, folder: '' };

/** Finds clusters as kubectl does: the given file, `KUBECONFIG`, `~/.kube/config`, then the pod's account. */
export function loadClusters(kubeconfig?: string, accountFolder = ACCOUNT_FOLDER): Clusters {
  const config = findKubeconfig(kubeconfig, accountFolder);
  const contexts = [...config.context.keys()];
  const plugins: Plugins = new Map();
  return {
    contexts,
    client(options) {
      const { context: name = config.currentContext, requestTimeout: timeoutMs } = options;
      if (name === undefined) throw new InputError('the kubeconfig has no current context; pass --context');
      const context = config.context.get(name)?.fields;
      if (!context) throw new InputError(`there is no context ${quote(name)}${suggest(name, contexts)}`);
      const cluster = config.cluster.get(textAt(context, 'cluster') ?? '');
      if (!cluster)
        throw new InputError(`the context ${quote(name)} names a cluster that the kubeconfig does not have`);
      const user = config.user.get(textAt(context, 'user') ?? '') ?? NOBODY;
      const namespace = textAt(context, 'namespace') ?? podNamespace(accountFolder) ?? 'default';
      return new ApiClient({ name, namespace, timeoutMs, ...access(cluster, user, options, plugins) });
    },
  };
}

function findKubeconfig(given: string | undefined, accountFolder: string): Kubeconfig {
  const searched = process.env.KUBECONFIG
    ? process.env.KUBECONFIG.split(delimiter)
    : [join(homedir(), '.kube', 'config')];
  const files = given === undefined ? searched.filter((file) => existsSync(file)) : [given];
  const config = readKubeconfigs(files);
  if (config.context.size > 0 || config.currentContext !== undefined) return config;
  // A file that was asked for by name never stands for another cluster.
  const inPod = given === undefined && podKubeconfig(accountFolder);
  if (inPod) return inPod;
  throw new InputError(
    files.length === 0
      ? `there is no kubeconfig at ${searched.join(' or ')}; set KUBECONFIG or pass --kubeconfig`
      : `there is no context in ${files.join(' or ')}; set KUBECONFIG or pass --kubeconfig`,
  );
}

function access(
  cluster: Entry,
  user: Entry,
  flags: Impersonation,
  plugins: Plugins,
): Pick<Connection, 'server' | 'credentials'> {
  const endpoint = endpointOf(cluster);
  const identity = identityOf(endpoint.takesCredentials ? user : NOBODY, endpoint, plugins);
  const impersonation = impersonationHeaders(user.fields, flags);
  return {
    server: endpoint.server,
    async credentials(deadline) {
      const { authorization, ...rest } = await identity(deadline);
      const headers = { ...impersonation, ...(authorization !== undefined && { authorization }) };
      return { ...(await endpoint.options(deadline.signal)), ...rest, headers };
    },
  };
}
