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
  /** For the controller: the revision of the rules, which each webhook's path then names. */
  revision?: string;
}

/** An entry of a webhook configuration of either phase. */
export type Webhook = V1MutatingWebhook | V1ValidatingWebhook;

/** The settings that all our webhooks share. */
export const CALL_SETTINGS = { sideEffects: 'None', timeoutSeconds: 5, admissionReviewVersions: ['v1'] };

/**
 * Returns the admission policies and both webhook configurations. An empty configuration is included too, so that
 * applying it removes the webhooks of earlier rules.
 */
export function registrationObjects(
  ruleSet: RuleSet,
  options: RegistrationOptions,
  admissionPlan: AdmissionPlan = planAdmission(ruleSet, options),
): KubernetesObject[] {
  const configurations = PHASES.map((phase) =>
    webhookConfiguration(phase, options, webhooksFor(admissionPlan, phase, options)),
  );
  return [...admissionPlan.policies, ...configurations];
}

/** Returns our webhook configuration for a phase. Without `webhooks`, that field is left to the controller. */
export function webhookConfiguration(
  phase: Phase,
  { namespace, certManager }: RegistrationOptions,
  webhooks?: Webhook[],
): KubernetesObject {
  const { name, kind } = WEBHOOK_CONFIGURATIONS[phase];
  const metadata: V1ObjectMeta = {
    name,
    annotations: {
      // Without this, AKS rewrites each namespaceSelector, which then conflicts with every apply.
      'admissions.enforcer/disabled': 'true',
      ...(certManager && caInjectionAnnotation(WEBHOOK_APP, namespace)),
    },
  };
  return manifest(WEBHOOK_APP, 'admissionregistration.k8s.io/v1', kind, metadata, { webhooks });
}

/** Decides which rules run in admission policies and which in the webhook. */
export function planAdmission(ruleSet: RuleSet, options: RegistrationOptions): AdmissionPlan {
  const plan = mergePlans(
    PHASES.flatMap((phase) => ruleSet.targets.map((target) => planPhase(target, phase, options))),
  );
  return { ...plan, policies: withSharedPolicies(plan.policies) };
}

/** Plans one resource's rules in one phase. No other rules affect the result. */
export function planPhase(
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
  options: RegistrationOptions,
): Webhook {
  const { id, phase } = entry;
  return {
    name: entryName(entry),
    clientConfig: clientConfigFor(phase, id, options),
    ...matchResourcesOf(entry, options.namespace),
    matchConditions: condition.matchConditions,
    failurePolicy: failurePolicyOf(entry),
    ...(phase === 'mutate' && ({ reinvocationPolicy: 'IfNeeded' } satisfies Partial<V1MutatingWebhook>)),
    ...CALL_SETTINGS,
  };
}

/**
 * Returns the address of a webhook entry. The revision shares a path segment with the entry's ID, since a server with
 * fixed rules, which may still be running, has no route with more segments. It treats the segment as an unknown entry.
 */
export function clientConfigFor(
  phase: Phase,
  id: string | undefined,
  { namespace, external, revision }: RegistrationOptions,
): Webhook['clientConfig'] {
  const segment = [revision, id].filter(Boolean).join('.');
  const path = segment === '' ? `/${phase}` : `/${phase}/${segment}`;
  return external
    ? { url: external.url + path, caBundle: Buffer.from(external.caBundle).toString('base64') }
    : { service: { namespace, name: WEBHOOK_APP.name, port: WEBHOOK_APP.port.number, path } };
}
