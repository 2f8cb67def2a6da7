import { InputError } from '../base/errors.js';
import { hasStatusCode, ignoreNotFound } from '../cluster/api-error.js';
import type { ApiClient } from '../cluster/client.js';
import { loadRules } from '../engine/load-rules.js';
import type { RuleSet } from '../engine/rule-set.js';
import type { ConfigMap } from '../kubernetes/wire.js';
import { RULES_CONFIG_MAP, rulesConfigMapPath } from '../registration/names.js';

/** Loads the rules from an install's ConfigMap. Returns `undefined` if the namespace has no such ConfigMap. */
export async function readInstalledRules(client: ApiClient, namespace: string): Promise<RuleSet | undefined> {
  const { name, key } = RULES_CONFIG_MAP;
  const configMap = await ignoreNotFound(client.get<ConfigMap>(rulesConfigMapPath(namespace)));
  return (
    configMap && loadRules([{ name: `configmap ${namespace}/${name}`, text: configMap.data?.[key] ?? '' }])
  );
}

/** Loads the installed rules, or throws an `InputError` that says which flags to pass instead. */
export async function requireInstalledRules(client: ApiClient, namespace: string): Promise<RuleSet> {
  const advice = 'pass --rules or --preset, or --install-namespace if kube-usher is installed elsewhere';
  const ruleSet = await readInstalledRules(client, namespace).catch((error: unknown) => {
    // A 403 may just mean that there is no install, since the install's own RBAC grants access to the ConfigMap.
    throw hasStatusCode(error, 403) ? new InputError(`${error.message}, or ${advice}`) : error;
  });
  if (!ruleSet) throw new InputError(`no rules are installed in the namespace ${namespace}; ${advice}`);
  return ruleSet;
}
