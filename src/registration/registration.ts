import type {
  KubernetesObject,
  V1MutatingWebhook,
  V1ObjectMeta,
  V1ValidatingWebhook,
} from '@kubernetes/client-node';
import type { RuleSet } from '../engine/rule-set.js';
import type { Target } from '../engine/rule.js';
import { manifest } from '../install/app.js';
import { caInjectionAnnotation } from '../install/cert-manager.js';
import { resourceName } from '../kubernetes/objects.js';
import { PHASES, type Phase } from '../rules/framework/phase.js';
import { WEBHOOK_APP, WEBHOOK_CONFIGURATIONS } from './names.js';
import type { InProcess } from './in-process.js';
import { planMutating } from './policies/mutating.js';
import { withSharedPolicies } from './policies/shared-policies.js';
import { planValidating } from './policies/validating.js';
import { callsFor, mergePlans, type AdmissionPlan } from './admission-plan.js';
import { entriesOf, entryName, failurePolicyOf, matchResourcesOf } from './entries.js';
import { withSharedWebhooks } from './shared-webhooks.js';

/** How the API server reaches the webhook, and which rules it runs itself as admission policies. */
export interface RegistrationOptions {
  namespace: string;
  /** For a server outside the cluster. Otherwise the API server calls our Service. */
  external?: { url: string; caBundle: string };
  certManager?: boolean;
  inProcess?: InProcess;
}

/** An entry of a webhook configuration of either phase. */
type Webhook = V1MutatingWebhook | V1ValidatingWebhook;

const TIMEOUT_SECONDS = 5;

/**
 * Returns the admission policies and both webhook configurations. An empty configuration is included too, so that
 * applying it removes the webhooks of earlier rules.
 */
export function registrationObjects(
  ruleSet: RuleSet,
  options: RegistrationOptions,
  admissionPlan: AdmissionPlan = planAdmission(ruleSet, options),
): KubernetesObject[] {
  const { namespace, certManager } = options;
  const configurations = PHASES.map((phase) => {
    const { name, kind } = WEBHOOK_CONFIGURATIONS[phase];
    const metadata: V1ObjectMeta = {
      name,
      annotations: {
        // Without this, AKS rewrites each namespaceSelector, which then conflicts with every apply.
        'admissions.enforcer/disabled': 'true',
        ...(certManager && caInjectionAnnotation(WEBHOOK_APP, namespace)),
      },
    };
    return manifest(WEBHOOK_APP, 'admissionregistration.k8s.io/v1', kind, metadata, {
      webhooks: webhooksFor(admissionPlan, phase, options),
    });
  });
  return [...admissionPlan.policies, ...configurations];
}

/** Decides which rules run in admission policies and which in the webhook. */
export function planAdmission(ruleSet: RuleSet, options: RegistrationOptions): AdmissionPlan {
  const plan = mergePlans(
    PHASES.flatMap((phase) => ruleSet.targets.map((target) => planPhase(target, phase, options))),
  );
  return { ...plan, policies: withSharedPolicies(plan.policies) };
}

function planPhase(
  target: Target,
  phase: Phase,
  { inProcess, namespace }: RegistrationOptions,
): AdmissionPlan {
  if (phase === 'mutate' && inProcess?.mode === 'all')
    return planMutating(target, namespace, inProcess.mutatingVersion);
  if (phase === 'validate' && inProcess) return planValidating(target, namespace);
  const entries = entriesOf(target, phase);
  const reason = inProcess ? 'it changes objects, which takes --in-process all' : 'there is no --in-process';
  return {
    policies: [],
    calls: callsFor(entries),
    placements: entries
      .flatMap(({ rules }) => rules)
      .map(({ name }) => ({ rule: name, resource: resourceName(target), runsIn: 'webhook', reason })),
  };
}

/** Returns the `webhooks` list of the configuration for a phase. */
export function webhooksFor({ calls }: AdmissionPlan, phase: Phase, options: RegistrationOptions): Webhook[] {
  return withSharedWebhooks(
    calls
      .filter(({ entry }) => entry.phase === phase)
      .map((call) => ({ entry: call.entry, webhook: webhook(call, options) })),
  );
}

/** Returns a warning for each resource for which the API server will call the webhook more often than needed. */
export function registrationWarnings({ calls }: AdmissionPlan): string[] {
  return [...new Set(calls.flatMap(({ condition }) => condition.warning ?? []))];
}

function webhook(
  { entry, condition }: AdmissionPlan['calls'][number],
  { namespace, external }: RegistrationOptions,
): Webhook {
  const { id, phase } = entry;
  const path = id === undefined ? `/${phase}` : `/${phase}/${id}`;
  return {
    name: entryName(entry),
    clientConfig: external
      ? { url: external.url + path, caBundle: Buffer.from(external.caBundle).toString('base64') }
      : { service: { namespace, name: WEBHOOK_APP.name, port: WEBHOOK_APP.port.number, path } },
    ...matchResourcesOf(entry, namespace),
    matchConditions: condition.matchConditions,
    failurePolicy: failurePolicyOf(entry),
    ...(phase === 'mutate' && ({ reinvocationPolicy: 'IfNeeded' } satisfies Partial<V1MutatingWebhook>)),
    sideEffects: 'None',
    timeoutSeconds: TIMEOUT_SECONDS,
    admissionReviewVersions: ['v1'],
  };
}
