import type { V1PolicyRule } from '@kubernetes/client-node';
import type { RuleSet } from '../engine/rule-set.js';
import { RULE_SET_TYPE_META } from '../engine/rules-schema.js';
import { CONFIG_DIRECTORY, type App } from '../install/app.js';
import { watchAndPatchRuleFor } from '../install/rbac.js';
import type { Resource } from '../kubernetes/objects.js';
import { toYaml } from '../yaml/output.js';
import { RULES_CONFIG_MAP, WEBHOOK_APP, WEBHOOK_CONFIGURATIONS } from './names.js';
import { MIN_KUBE_MINOR } from './in-process.js';
import type { AdmissionPlan } from './admission-plan.js';
import { registrationObjects, type RegistrationOptions } from './registration.js';

/**
 * The label that aggregates a ClusterRole into the webhook's. A `selectClass` rule can find kinds of class by the
 * labels of their CRDs, so the install cannot name those kinds. Whoever ships such a CRD grants access with this label.
 */
export const AGGREGATE_TO_CLASSES = 'kube-usher.dev/aggregate-to-classes';

/** The ClusterRole that collects those with that label. */
export const CLASSES_ROLE = { name: `${WEBHOOK_APP.name}-classes`, label: AGGREGATE_TO_CLASSES };

/** The RBAC rules to watch and patch our two webhook configurations. */
export const CONFIGURATION_PERMISSIONS = Object.values(WEBHOOK_CONFIGURATIONS).map(({ resource, name }) =>
  watchAndPatchRuleFor('admissionregistration.k8s.io', resource, name),
);

/** Returns the RBAC rule that a cache of a resource needs. */
export function listAndWatchRuleFor({ group, resource }: Pick<Resource, 'group' | 'resource'>): V1PolicyRule {
  return { apiGroups: [group], resources: [resource], verbs: ['list', 'watch'] };
}

/**
 * Describes the webhook's ConfigMap, arguments, RBAC and registration as an `App` for `install/` to render.
 * `admissionPlan` says which rules become admission policies, and which need a call to the webhook.
 */
export function webhookApp(
  ruleSet: RuleSet,
  admissionPlan: AdmissionPlan,
  options: RegistrationOptions,
): App {
  const { inProcess } = options;
  const hasPods = !inProcess || admissionPlan.calls.length > 0;
  const mutates = admissionPlan.policies.some(({ kind }) => kind === 'MutatingAdmissionPolicy');
  const watches = ruleSet.watches();
  const rules = ruleSet.declared.map(({ source }) => source);
  return {
    ...WEBHOOK_APP,
    // `find` and `backfill` read the rules from this ConfigMap with their user's credentials.
    readableConfigMap: RULES_CONFIG_MAP.name,
    config: {
      name: RULES_CONFIG_MAP.name,
      files: { [RULES_CONFIG_MAP.key]: toYaml({ ...RULE_SET_TYPE_META, rules }) },
      tooLargeMessage: (bytes, limit) =>
        `the rules take ${bytes} bytes, and a ConfigMap holds at most ${limit}; merge or remove rules, or serve them outside the cluster and use --url`,
    },
    command: ['serve', `--rules=${CONFIG_DIRECTORY}/${RULES_CONFIG_MAP.key}`],
    flags: watches.length > 0 ? ['--cluster'] : [],
    permissions: {
      work: watches.map(listAndWatchRuleFor),
      ...(watches.some(({ kindSelectors }) => kindSelectors?.length) && { aggregated: CLASSES_ROLE }),
      caPublishing: CONFIGURATION_PERMISSIONS,
    },
    hasPods,
    registration: registrationObjects(
      ruleSet,
      { ...options, certManager: hasPods && options.certManager },
      admissionPlan,
    ),
    minKubeMinor:
      MIN_KUBE_MINOR[mutates && inProcess?.mode === 'all' ? inProcess.mutatingVersion : 'validating'],
  };
}
