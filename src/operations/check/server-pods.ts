import type { JsonMap } from '../../base/json.js';
import { listAt, mapAt, stringAt, valueAt } from '../../base/paths.js';
import { ignoreNotFound } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { listAll } from '../../cluster/pages.js';
import { labelsFor } from '../../install/app.js';
import { hexDigest } from '../../kubernetes/names.js';
import { ANNOTATIONS, isTerminating, nameOf } from '../../kubernetes/objects.js';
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
  const ready = (await listAll(client, `${base}/pods`, { query: { labelSelector } })).filter(isReady);
  const configMap = await ignoreNotFound(client.get(`${base}/configmaps/${RULES_CONFIG_MAP.name}`));
  const outdated = configMap ? ready.filter((pod) => isOutdated(pod, configMap)) : [];
  return { ready: ready.map(nameOf), outdated: outdated.map(nameOf) };
}

function isReady(pod: JsonMap): boolean {
  return (
    !isTerminating(pod) &&
    listAt(pod, ['status', 'conditions']).some(
      (condition) => stringAt(condition, ['type']) === 'Ready' && stringAt(condition, ['status']) === 'True',
    )
  );
}

/**
 * A server reads its rules once, when it starts, and its pod has the hash of the ConfigMap that `manifests` printed with
 * it. Someone who edits the ConfigMap and restarts the pods leaves that hash behind, so the times count too.
 */
function isOutdated(pod: JsonMap, configMap: JsonMap): boolean {
  const data = mapAt(configMap, ['data']);
  // The hash is of the data with the rules first, and the API server sorts the keys.
  const hash = hexDigest('sha256', JSON.stringify({ [RULES_CONFIG_MAP.key]: '', ...data }));
  if (stringAt(pod, [...ANNOTATIONS, WEBHOOK_APP.hashAnnotation]) === hash) return false;
  const container = { key: 'name', text: WEBHOOK_APP.name };
  const startedAt = stringAt(pod, [
    'status',
    'containerStatuses',
    container,
    'state',
    'running',
    'startedAt',
  ]);
  const rulesUpdates = listAt(configMap, ['metadata', 'managedFields']).filter(
    (entry) => valueAt(entry, ['fieldsV1', 'f:data', `f:${RULES_CONFIG_MAP.key}`]) !== undefined,
  );
  return rulesUpdates.length === 0 || rulesUpdates.some((entry) => stringAt(entry, ['time']) > startedAt);
}
