import { existsSync } from 'node:fs';
import { Agent, type RequestOptions } from 'node:https';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { KubeConfig } from '@kubernetes/client-node';
import { InputError, messageOf } from '../kubernetes/input-error.js';
import { quote, suggest } from '../kubernetes/text.js';
import { ApiClient } from './client.js';

export interface ClientOptions {
  /** The current context, unless given. */
  context?: string;
  as?: string;
  asGroup?: string[];
  /** In milliseconds. */
  requestTimeout: number;
}

export interface Clusters {
  contexts: string[];
  client: (options: ClientOptions) => ApiClient;
}

/** Finds clusters as kubectl does: the given file, `KUBECONFIG`, `~/.kube/config`, then the pod's account. */
export function loadClusters(kubeconfig?: string): Clusters {
  const searched = process.env.KUBECONFIG
    ? process.env.KUBECONFIG.split(delimiter)
    : [join(homedir(), '.kube', 'config')];
  const files = kubeconfig === undefined ? searched.filter((file) => existsSync(file)) : [kubeconfig];
  const configs = files.map((file) => load(file));
  if (configs.length === 0) {
    if (!process.env.KUBERNETES_SERVICE_HOST)
      throw new InputError(
        `there is no kubeconfig at ${searched.join(' or ')}; set KUBECONFIG or pass --kubeconfig`,
      );
    const inPod = new KubeConfig();
    inPod.loadFromCluster();
    configs.push(inPod);
  }

  // The first entry of a name wins, as in kubectl. The library's own merge refuses a repeated name.
  const merged = {
    clusters: configs.flatMap(({ clusters }) => clusters),
    users: configs.flatMap(({ users }) => users),
    contexts: configs.flatMap(({ contexts }) => contexts),
  };
  const contexts = [...new Set(merged.contexts.map(({ name }) => name))];
  const current = configs.find(({ currentContext }) => currentContext)?.currentContext;
  return {
    contexts,
    client(options) {
      const { context = current } = options;
      if (context === undefined)
        throw new InputError('the kubeconfig has no current context; pass --context');
      if (!contexts.includes(context))
        throw new InputError(`there is no context ${quote(context)}${suggest(context, contexts)}`);
      const config = new KubeConfig();
      config.loadFromOptions({ ...merged, currentContext: context });
      return clientFor(config, options);
    },
  };
}

function load(file: string): KubeConfig {
  try {
    const config = new KubeConfig();
    config.loadFromFile(file);
    return config;
  } catch (error) {
    // Later lines quote the file, which holds credentials.
    throw new InputError(`cannot read the kubeconfig ${file}: ${messageOf(error).split('\n')[0] ?? ''}`);
  }
}

function clientFor(config: KubeConfig, { as, asGroup = [], requestTimeout }: ClientOptions): ApiClient {
  const name = config.currentContext;
  const cluster = config.getCurrentCluster();
  if (!cluster)
    throw new InputError(`the context ${quote(name)} names a cluster that the kubeconfig does not have`);
  const keepAlive = new Agent({ keepAlive: true });
  const impersonation = {
    ...(as !== undefined && { 'Impersonate-User': as }),
    ...(asGroup.length > 0 && { 'Impersonate-Group': asGroup }),
  };
  return new ApiClient({
    name,
    server: cluster.server,
    namespace: config.getContextObject(name)?.namespace ?? 'default',
    timeoutMs: requestTimeout,
    async credentials() {
      const options: RequestOptions = {};
      await config.applyToHTTPSOptions(options);
      // The library makes an agent, and so a TLS handshake, for every request.
      if (!cluster.proxyUrl && cluster.server.startsWith('https:')) options.agent = keepAlive;
      return { ...options, headers: Object.assign({}, options.headers, impersonation) };
    },
  });
}
