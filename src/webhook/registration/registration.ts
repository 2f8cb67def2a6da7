import type { JsonMap } from '../../base/json.js';
import type { RuleSet, Target } from '../../engine/rule-set.js';
import { protectedNamespaces } from '../../engine/scope.js';
import { manifest } from '../../install/app.js';
import { injectionAnnotation } from '../../install/cert-manager.js';
import { resourceName } from '../../kubernetes/objects.js';
import { subresourcesChanging } from '../../kubernetes/subresources.js';
import { PHASES, type Phase } from '../../rules/phase.js';
import { WEBHOOK_APP, WEBHOOK_CONFIGURATIONS } from '../names.js';
import { callCondition, exactCondition } from './conditions.js';

export interface RegistrationOptions {
  namespace: string;
  /** For a server outside the cluster. Otherwise the API server calls our Service. */
  external?: { url: string; caBundle: string };
  certManager?: boolean;
}

const TIMEOUT_SECONDS = 5;

/** Both configurations, even an empty one: applying it then removes the webhooks of earlier rules. */
export function registration(ruleSet: RuleSet, options: RegistrationOptions): JsonMap[] {
  const { namespace, certManager } = options;
  return PHASES.map((phase) => {
    const { name, kind } = WEBHOOK_CONFIGURATIONS[phase];
    const metadata = {
      name,
      annotations: {
        // Or AKS rewrites each namespaceSelector, and then conflicts with every apply.
        'admissions.enforcer/disabled': 'true',
        ...(certManager && injectionAnnotation(WEBHOOK_APP, namespace)),
      },
    };
    return manifest(WEBHOOK_APP, 'admissionregistration.k8s.io/v1', kind, metadata, {
      webhooks: webhooksFor(ruleSet, phase, options),
    });
  });
}

/** The entries of the configuration for a phase. */
export function webhooksFor(ruleSet: RuleSet, phase: Phase, options: RegistrationOptions): JsonMap[] {
  return targetsIn(ruleSet, phase).map((target) => webhook(target, phase, options));
}

/** Names the resources for which the API server will call more often than their rules need. */
export function registrationWarnings(ruleSet: RuleSet): string[] {
  const broad = PHASES.flatMap((phase) => targetsIn(ruleSet, phase)).filter(
    ({ rules }) => !exactCondition(rules),
  );
  return [...new Set(broad.map(resourceName))].map(
    (name) =>
      `the rules for ${name} do not fit one call condition, so any change beside their fields calls the webhook too`,
  );
}

function targetsIn(ruleSet: RuleSet, phase: Phase): Target[] {
  return ruleSet.targets
    .map((target) => ({ ...target, rules: target.rules.filter((rule) => rule.phase === phase) }))
    .filter(({ rules }) => rules.length > 0);
}

function webhook(target: Target, phase: Phase, { namespace, external }: RegistrationOptions): JsonMap {
  const { group, version = '*', resource, rules } = target;
  const operations = [
    ...(rules.some(({ trigger }) => trigger.create !== false) ? ['CREATE'] : []),
    ...(rules.some(({ trigger }) => trigger.update !== 'never') ? ['UPDATE'] : []),
  ];
  const frozen = phase === 'validate' ? rules.flatMap(({ reads }) => reads) : [];
  const resources = [resource, ...subresourcesChanging(target, frozen).map((name) => `${resource}/${name}`)];
  return {
    name: `${resourceName(target)}.kube-usher.dev`,
    clientConfig: external
      ? { url: `${external.url}/${phase}`, caBundle: Buffer.from(external.caBundle).toString('base64') }
      : { service: { namespace, name: WEBHOOK_APP.name, port: WEBHOOK_APP.port.number, path: `/${phase}` } },
    rules: [{ apiGroups: [group], apiVersions: [version], resources, operations, scope: '*' }],
    matchPolicy: 'Equivalent',
    namespaceSelector: {
      matchExpressions: [
        { key: 'kubernetes.io/metadata.name', operator: 'NotIn', values: protectedNamespaces(namespace) },
      ],
    },
    // One entry, because Kubernetes ANDs them.
    matchConditions: [{ name: 'has-work', expression: callCondition(rules) }],
    failurePolicy: rules.some(({ failurePolicy }) => failurePolicy === 'Fail') ? 'Fail' : 'Ignore',
    ...(phase === 'mutate' && { reinvocationPolicy: 'IfNeeded' }),
    sideEffects: 'None',
    timeoutSeconds: TIMEOUT_SECONDS,
    admissionReviewVersions: ['v1'],
  };
}
