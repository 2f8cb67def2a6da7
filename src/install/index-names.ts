import type { AppIdentity } from './app.js';

// The flags of `manifests` need these, and must load none of the index's code.

/** The names and ports under which the index is installed. */
export const INDEX_APP: AppIdentity = {
  name: 'kube-usher-index',
  description: 'The kube-usher search index, with its resources built in',
  port: { name: 'index', number: 8444 },
  metricsPort: 8081,
  certificateSecret: 'kube-usher-index-tls',
  // What a user of `kubectl port-forward` dials.
  extraAltNames: ['localhost', '127.0.0.1', '::1'],
  hashAnnotation: 'kube-usher.dev/config-hash',
  memory: { request: '256Mi', limit: '768Mi' },
  // It checks its whole file first.
  startupTimeoutSeconds: 600,
};

/** The name of the account that collects another cluster, and of its namespace and roles. */
export const COLLECTOR_NAME = 'kube-usher-collector';
