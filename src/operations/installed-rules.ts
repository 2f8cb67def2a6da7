import { unlessMissing } from '../cluster/api-error.js';
import type { ApiClient } from '../cluster/client.js';
import { loadRules } from '../engine/load-rules.js';
import type { RuleSet } from '../engine/rule-set.js';
import { RULES_CONFIG_MAP } from '../webhook/names.js';
import { stringAt } from '../base/paths.js';

/** The rules that a cluster's install runs with, if there is an install in that namespace. */
export async function readInstalledRules(client: ApiClient, namespace: string): Promise<RuleSet | undefined> {
  const { name, key } = RULES_CONFIG_MAP;
  const configMap = await unlessMissing(client.get(`/api/v1/namespaces/${namespace}/configmaps/${name}`));
  return (
    configMap &&
    loadRules([{ name: `configmap ${namespace}/${name}`, text: stringAt(configMap, ['data', key]) }])
  );
}
