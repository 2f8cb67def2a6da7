import { existsSync, readFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import type { JsonMap } from '../../base/json.js';
import type { KubeconfigEntry, Kubeconfig } from './files.js';

/** Where the kubelet mounts a pod's service account. */
export const SERVICE_ACCOUNT_FOLDER = '/var/run/secrets/kubernetes.io/serviceaccount';

const CONTEXT_NAME = 'inClusterContext';

/** Builds a kubeconfig from the Pod's service account. Returns `undefined` outside a Pod. */
export function inClusterKubeconfig(folder: string): Kubeconfig | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = '443' } = process.env;
  if (!host) return undefined;
  const singleEntry = (fields: JsonMap): Map<string, KubeconfigEntry> =>
    new Map([[CONTEXT_NAME, { fields, folder }]]);
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  return {
    currentContext: CONTEXT_NAME,
    context: singleEntry({ cluster: CONTEXT_NAME, user: CONTEXT_NAME }),
    cluster: singleEntry({ server, 'certificate-authority': 'ca.crt' }),
    user: singleEntry({ tokenFile: 'token' }),
  };
}

/**
 * Returns the namespace of the Pod that we run in, or `undefined` outside a Pod. kubectl uses it for any context that
 * has no namespace.
 */
export function inClusterNamespace(folder: string): string | undefined {
  const { KUBERNETES_SERVICE_HOST, POD_NAMESPACE } = process.env;
  if (!KUBERNETES_SERVICE_HOST || !existsSync(join(folder, 'token'))) return undefined;
  if (POD_NAMESPACE) return POD_NAMESPACE;
  const file = join(folder, 'namespace');
  return (existsSync(file) && readFileSync(file, 'utf8').trim()) || undefined;
}
