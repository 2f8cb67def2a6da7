import { valueAt } from '../../base/paths.js';
import { ignoreNotFound } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { listAll } from '../../cluster/pages.js';
import { labelsFor } from '../../install/app.js';
import { hexDigest } from '../../kubernetes/names.js';
import { isTerminating, nameOf } from '../../kubernetes/objects.js';
import type { ConfigMap, Pod } from '../../kubernetes/wire.js';
import { rulesConfigMapPath, RULES_CONFIG_MAP, WEBHOOK_APP } from '../../registration/names.js';

/** The names of the webhook's ready pods, and of those among them that started with an older rules ConfigMap. */
export interface ServerPods {
  ready: string[];
  outdated: string[];
}

/**
 * Finds the webhook's ready and outdated pods. It does not contact them, so it works with any release of the server.
 */
export async function readServerPods(client: ApiClient, namespace: string): Promise<ServerPods> {
  const path = `/api/v1/namespaces/${namespace}/pods`;
  const labelSelector = Object.entries(labelsFor(WEBHOOK_APP))
    .map(([key, value]) => `${key}=${value}`)
    .join();
  const ready = (await listAll<Pod>(client, path, { query: { labelSelector } })).filter(isReady);
  const configMap = await ignoreNotFound(client.get<ConfigMap>(rulesConfigMapPath(namespace)));
  const outdated = configMap ? ready.filter((pod) => !watchesRules(pod) && isOutdated(pod, configMap)) : [];
  return { ready: ready.map(nameOf), outdated: outdated.map(nameOf) };
}

function isReady(pod: Pod): boolean {
  const conditions = pod.status?.conditions ?? [];
  return !isTerminating(pod) && conditions.some(({ type, status }) => type === 'Ready' && status === 'True');
}

function watchesRules({ spec }: Pod): boolean {
  return spec?.containers?.some(({ args }) => args?.includes('--controller')) ?? false;
}

/**
 * Checks whether a pod runs older rules than the ConfigMap holds. A server reads its rules once at startup, and
 * `manifests` annotates its pod with the ConfigMap's hash. Editing the ConfigMap and restarting the pods leaves that
 * hash stale, so on a mismatch the container's start time is compared with the last change to the rules.
 */
function isOutdated(pod: Pod, configMap: ConfigMap): boolean {
  // The hash was computed with the rules key first, but the API server sorts the keys, so restore that order.
  const hash = hexDigest('sha256', JSON.stringify({ [RULES_CONFIG_MAP.key]: '', ...configMap.data }));
  if (pod.metadata?.annotations?.[WEBHOOK_APP.hashAnnotation] === hash) return false;
  const container = pod.status?.containerStatuses?.find(({ name }) => name === WEBHOOK_APP.name);
  const startedAt = container?.state?.running?.startedAt ?? '';
  const rulesUpdates = (configMap.metadata?.managedFields ?? []).filter(
    ({ fieldsV1 }) => valueAt(fieldsV1, ['f:data', `f:${RULES_CONFIG_MAP.key}`]) !== undefined,
  );
  return rulesUpdates.length === 0 || rulesUpdates.some(({ time }) => (time ?? '') > startedAt);
}
