import type { RuleSet } from '../engine/rule-set.js';
import { RULE_SET_HEADER } from '../engine/rules-schema.js';
import { CONFIG_DIRECTORY, type App } from '../install/app.js';
import { keepingCurrent } from '../install/rbac.js';
import { typeOf } from '../kubernetes/objects.js';
import { toYaml } from '../yaml/output.js';
import { RULES_CONFIG_MAP, WEBHOOK_APP, WEBHOOK_CONFIGURATIONS } from './names.js';
import { FIRST_MINOR } from './policies/in-process.js';
import type { Division } from './registration/division.js';
import { registration, type RegistrationOptions } from './registration/registration.js';

/** The label of a ClusterRole by which a provider lets the webhook read its classes. */
export const AGGREGATE_TO_CLASSES = 'kube-usher.dev/aggregate-to-classes';

/** The webhook with these rules, divided in this way, as `install/` needs it described. */
export function webhookApp(ruleSet: RuleSet, division: Division, options: RegistrationOptions): App {
  const { inProcess } = options;
  const hasPods = !inProcess || division.calls.length > 0;
  const mutates = division.policies.some((policy) => typeOf(policy).kind === 'MutatingAdmissionPolicy');
  const watches = ruleSet.watches();
  const rules = ruleSet.rules.map(({ source }) => source);
  return {
    ...WEBHOOK_APP,
    config: {
      // `find` and `backfill` read it as whoever runs them.
      name: RULES_CONFIG_MAP.name,
      files: { [RULES_CONFIG_MAP.key]: toYaml({ ...RULE_SET_HEADER, rules }) },
      isPublic: true,
      tooLarge: (bytes, limit) =>
        `the rules take ${bytes} bytes, and a ConfigMap holds at most ${limit}; merge or remove rules, or serve them outside the cluster and use --url`,
    },
    command: ['serve', `--rules=${CONFIG_DIRECTORY}/${RULES_CONFIG_MAP.key}`],
    flags: watches.length > 0 ? ['--cluster'] : [],
    permissions: {
      work: watches.map(({ group, resource }) => ({
        apiGroups: [group],
        resources: [resource],
        verbs: ['list', 'watch'],
      })),
      ...(watches.some(({ kindSelectors }) => kindSelectors?.length) && {
        aggregated: { name: `${WEBHOOK_APP.name}-classes`, label: AGGREGATE_TO_CLASSES },
      }),
      publishing: Object.values(WEBHOOK_CONFIGURATIONS).map(({ resource, name }) =>
        keepingCurrent('admissionregistration.k8s.io', resource, name),
      ),
    },
    hasPods,
    registration: registration(
      ruleSet,
      { ...options, certManager: hasPods && options.certManager },
      division,
    ),
    firstMinor: FIRST_MINOR[mutates && inProcess?.mode === 'all' ? inProcess.mutatingVersion : 'validating'],
  };
}
