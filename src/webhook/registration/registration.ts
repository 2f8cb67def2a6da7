import type { JsonMap } from '../../base/json.js';
import type { ScopeSelector } from '../../engine/compile-selector.js';
import type { RuleSet, Target } from '../../engine/rule-set.js';
import { entryOf, entrySelectorOf, protectedNamespaces, scopeReads } from '../../engine/scope.js';
import { manifest } from '../../install/app.js';
import { injectionAnnotation } from '../../install/cert-manager.js';
import { resourceName } from '../../kubernetes/objects.js';
import { toExpressions } from '../../kubernetes/selectors.js';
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
  return entriesIn(ruleSet, phase).map((entry) => webhook(entry, phase, options));
}

/** Names the resources for which the API server will call more often than their rules need. */
export function registrationWarnings(ruleSet: RuleSet): string[] {
  const broad = PHASES.flatMap((phase) => entriesIn(ruleSet, phase)).filter(
    (entry) => !exactCondition(entry.rules, entry),
  );
  return [...new Set(broad.map(resourceName))].map(
    (name) =>
      `the rules for ${name} do not fit one call condition, so any change beside their fields calls the webhook too`,
  );
}

/** A resource's rules that share a `namespaceSelector`. It has an ID unless no rule on the resource has a selector. */
interface WebhookEntry extends Target {
  id?: string;
  selector?: ScopeSelector;
}

/** A call condition cannot see the namespace, so each distinct `namespaceSelector` takes an entry. */
function entriesIn(ruleSet: RuleSet, phase: Phase): WebhookEntry[] {
  return ruleSet.targets.flatMap((target) => {
    const entries = new Map<string, WebhookEntry>();
    for (const rule of target.rules.filter((candidate) => candidate.phase === phase)) {
      const id = entryOf(rule, target);
      const entry = entries.get(id) ?? { ...target, id, selector: entrySelectorOf(rule, target), rules: [] };
      entries.set(id, entry);
      entry.rules.push(rule);
    }
    const all = [...entries.values()];
    return all.some(({ selector }) => selector) ? all : all.map((entry) => ({ ...entry, id: undefined }));
  });
}

function webhook(target: WebhookEntry, phase: Phase, { namespace, external }: RegistrationOptions): JsonMap {
  const { group, version = '*', resource, rules, id, selector } = target;
  const path = id === undefined ? `/${phase}` : `/${phase}/${id}`;
  const operations = [
    ...(rules.some(({ trigger }) => trigger.create !== false) ? ['CREATE'] : []),
    ...(rules.some(({ trigger }) => trigger.update !== 'never') ? ['UPDATE'] : []),
  ];
  const frozen =
    phase === 'validate' ? rules.flatMap((rule) => [...rule.reads, ...scopeReads(rule, target)]) : [];
  const resources = [resource, ...subresourcesChanging(target, frozen).map((name) => `${resource}/${name}`)];
  return {
    name: `${selector ? `${selector.id}.` : ''}${resourceName(target)}.kube-usher.dev`,
    clientConfig: external
      ? { url: external.url + path, caBundle: Buffer.from(external.caBundle).toString('base64') }
      : { service: { namespace, name: WEBHOOK_APP.name, port: WEBHOOK_APP.port.number, path } },
    rules: [{ apiGroups: [group], apiVersions: [version], resources, operations, scope: '*' }],
    matchPolicy: 'Equivalent',
    namespaceSelector: {
      matchExpressions: [
        { key: 'kubernetes.io/metadata.name', operator: 'NotIn', values: protectedNamespaces(namespace) },
        ...toExpressions(selector?.requirements ?? []),
      ],
    },
    // One entry, because Kubernetes ANDs them.
    matchConditions: [{ name: 'has-work', expression: callCondition(rules, target) }],
    failurePolicy: rules.some(({ failurePolicy }) => failurePolicy === 'Fail') ? 'Fail' : 'Ignore',
    ...(phase === 'mutate' && { reinvocationPolicy: 'IfNeeded' }),
    sideEffects: 'None',
    timeoutSeconds: TIMEOUT_SECONDS,
    admissionReviewVersions: ['v1'],
  };
}
