import type { KubernetesObject } from '@kubernetes/client-node';
import { labelsFor, manifest, type AppIdentity } from './app.js';

/** Returns a ServiceMonitor that scrapes every replica. `labels` are those by which a Prometheus selects it. */
export function serviceMonitor(
  app: AppIdentity,
  namespace: string,
  labels: Record<string, string>,
): KubernetesObject {
  return manifest(
    app,
    'monitoring.coreos.com/v1',
    'ServiceMonitor',
    { name: app.name, namespace, labels: { ...labels, ...labelsFor(app) } },
    {
      spec: { selector: { matchLabels: labelsFor(app) }, endpoints: [{ port: 'metrics', path: '/metrics' }] },
    },
  );
}
