import { existsSync, readFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import type { JsonMap } from '../../base/json.js';
import type { Entry, Kubeconfig } from './files.js';

/** Where the kubelet mounts a pod's service account. */
export const ACCOUNT_FOLDER = '/var/run/secrets/kubernetes.io/serviceaccount';

const NAME = 'inClusterContext';

/** The kubeconfig that a pod's service account amounts to. Outside a pod there is none. */
export function podKubeconfig(folder: string): Kubeconfig | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = '443' } = process.env;
  if (!host) return undefined;
  const only = (fields: JsonMap): Map<string, Entry> => new Map([[NAME, { fields, folder }]]);
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  return {
    currentContext: NAME,
    context: only({ cluster: NAME, user: NAME }),
    cluster: only({ server, 'certificate-authority': 'ca.crt' }),
    user: only({ tokenFile: 'token' }),
  };
}

/** The namespace of the pod that we run in, which kubectl takes for any context that names none. */
export function podNamespace(folder: string): string | undefined {
  const { KUBERNETES_SERVICE_HOST, POD_NAMESPACE } = process.env;
  if (!KUBERNETES_SERVICE_HOST || !existsSync(join(folder, 'token'))) return undefined;
  if (POD_NAMESPACE) return POD_NAMESPACE;
  const file = join(folder, 'namespace');
  return (existsSync(file) && readFileSync(file, 'utf8').trim()) || undefined;
}
