import { valueAt } from '../../base/paths.js';
import { ignoreNotFound } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { listAll } from '../../cluster/pages.js';
import { labelsFor } from '../../install/app.js';
import { hexDigest } from '../../kubernetes/names.js';
import { isTerminating, nameOf } from '../../kubernetes/objects.js';
import type { ConfigMap, Pod } from '../../kubernetes/wire.js';
import { RULES_CONFIG_MAP, WEBHOOK_APP } from '../../registration/names.js';

/** The names of an install's ready pods, and of those among them that started with an earlier ConfigMap. */
export interface ServerPods {
  ready: string[];
  outdated: string[];
}

/** What the pods of an install show. It asks no pod, so it works with a server of any release. */
export async function readServerPods(client: ApiClient, namespace: string): Promise<ServerPods> {
  const base = `/api/v1/namespaces/${namespace}`;
  const labelSelector = Object.entries(labelsFor(WEBHOOK_APP))
    .map(([key, value]) => `${key}=${value}`)
    .join();
  const ready = (await listAll<Pod>(client, `${base}/pods`, { query: { labelSelector } })).filter(isReady);
  const configMap = await ignoreNotFound(
    client.get<ConfigMap>(`${base}/configmaps/${RULES_CONFIG_MAP.name}`),
  );
  const outdated = configMap ? ready.filter((pod) => isOutdated(pod, configMap)) : [];
  return { ready: ready.map(nameOf), outdated: outdated.map(nameOf) };
}

function isReady(pod: Pod): boolean {
  const conditions = pod.status?.conditions ?? [];
  return !isTerminating(pod) && conditions.some(({ type, status }) => type === 'Ready' && status === 'True');
}

/**
 * A server reads its rules once, when it starts, and its pod has the hash of the ConfigMap that `manifests` printed with
 * it. Someone who edits the ConfigMap and restarts the pods leaves that hash behind, so the times count too.
 */
function isOutdated(pod: Pod, configMap: ConfigMap): boolean {
  // The hash is of the data with the rules first, and the API server sorts the keys.
  const hash = hexDigest('sha256', JSON.stringify({ [RULES_CONFIG_MAP.key]: '', ...configMap.data }));
  if (pod.metadata?.annotations?.[WEBHOOK_APP.hashAnnotation] === hash) return false;
  const container = pod.status?.containerStatuses?.find(({ name }) => name === WEBHOOK_APP.name);
  const startedAt = container?.state?.running?.startedAt ?? '';
  const rulesUpdates = (configMap.metadata?.managedFields ?? []).filter(
    ({ fieldsV1 }) => valueAt(fieldsV1, ['f:data', `f:${RULES_CONFIG_MAP.key}`]) !== undefined,
  );
  return rulesUpdates.length === 0 || rulesUpdates.some(({ time }) => (time ?? '') > startedAt);
}
