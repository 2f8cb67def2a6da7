import { APP_NAME } from '../webhook/names.js';
import type { JsonMap } from '../base/json.js';
import { APP_LABELS, manifest } from './metadata.js';

/** Has the Prometheus Operator scrape every replica. `labels` are those that a Prometheus selects it by. */
export function serviceMonitor(namespace: string, labels: JsonMap): JsonMap {
  return manifest(
    'monitoring.coreos.com/v1',
    'ServiceMonitor',
    { name: APP_NAME, namespace, labels: { ...labels, ...APP_LABELS } },
    { spec: { selector: { matchLabels: APP_LABELS }, endpoints: [{ port: 'metrics', path: '/metrics' }] } },
  );
}
