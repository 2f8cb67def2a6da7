import type { AppIdentity } from './app.js';

// These live outside search/ because the `manifests` command's flags need them and must not load the index's code.

/** The names and ports under which the index is installed. */
export const INDEX_APP: AppIdentity = {
  name: 'kube-usher-index',
  description: 'The kube-usher search index, with its resources built in',
  port: { name: 'index', number: 8444 },
  metricsPort: 8081,
  certificateSecret: 'kube-usher-index-tls',
  // The addresses that a client connects to through `kubectl port-forward`.
  extraAltNames: ['localhost', '127.0.0.1', '::1'],
  hashAnnotation: 'kube-usher.dev/config-hash',
  memory: { request: '256Mi', limit: '768Mi' },
  // The index checks its whole database file before it listens.
  startupTimeoutSeconds: 600,
};

/** The name of the ServiceAccount that the index uses in another cluster, and of its namespace and roles. */
export const COLLECTOR_NAME = 'kube-usher-collector';
