import type { V1beta1MutatingAdmissionPolicySpec } from '@kubernetes/client-node';
import { stringifyJson } from '../../base/json-text.js';
import { formatPath } from '../../base/paths.js';
import { groupNeighboursBy } from '../../base/multimap.js';
import { any, list, TRUE } from '../../cel/expression.js';
import { isTooLarge, withLargestLimit } from '../../cel/limits.js';
import { print } from '../../cel/print.js';
import { stepsOf } from '../../engine/cel-steps.js';
import type { Rule, Target } from '../../engine/rule.js';
import { resourceName } from '../../kubernetes/objects.js';
import { callsFor, mergePlans, type AdmissionPlan } from '../admission-plan.js';
import { contextFor } from '../cel-context.js';
import { asMatchConditions, hasWork, type PolicyCoverage, type PlacedStep } from '../conditions.js';
import { entriesOf, type WebhookEntry } from '../entries.js';
import type { Placement } from '../in-process.js';
import { concernsRules } from '../update-condition.js';
import { recordStep } from './label-record.js';
import { patchOf } from './patch.js';
import { policyWithBinding } from './policy-objects.js';
import { policyStepsOf } from './policy-steps.js';
import { Variables } from './variables.js';

/** Kubernetes allows a policy's expressions to cost 10,000,000 together. */
const MAX_POLICY_COST = 9_000_000;
/** More steps would not fit a policy, and working that out takes time that grows with their square. */
const MAX_STEPS = 200;

/** A resource's rules as a policy. It has no `spec` if the webhook must make all their edits. */
interface Policy extends PolicyCoverage {
  spec?: V1beta1MutatingAdmissionPolicySpec;
}

/**
 * Plans a resource's mutating rules: one MutatingAdmissionPolicy if any rule can run in it, and the webhook as a
 * backstop for whatever the policy leaves undone.
 */
export function planMutating(target: Target, installNamespace: string, version: string): AdmissionPlan {
  const entries = entriesOf(target, 'mutate');
  const debugEntries = entries.filter(({ subresource }) => subresource);
  const placements = debugEntries.flatMap(({ rules }) =>
    rules.map(({ name }): Placement => ({
      rule: name,
      resource: resourceName(target),
      runsIn: 'webhook',
      reason: 'the webhook is called for a new ephemeral container',
    })),
  );
  const mainEntries = entries.filter(({ subresource }) => !subresource);
  return mergePlans([
    planMainResource(target, mainEntries, installNamespace, version),
    { policies: [], calls: callsFor(debugEntries), placements },
  ]);
}

function planMainResource(
  target: Target,
  entries: WebhookEntry[],
  installNamespace: string,
  version: string,
): AdmissionPlan {
  const rules = target.rules.filter(({ phase, subresource }) => phase === 'mutate' && !subresource);
  const selector = entries.length > 1 ? undefined : entries[0]?.selector;
  const merged: WebhookEntry = { ...target, phase: 'mutate', rules, selector };
  const policy = withLargestLimit((limit) => policyFor(merged, entries.length > 1, limit));
  const calls = callsFor(entries, policy?.spec && policy);
  return {
    policies: policy?.spec ? policyWithBinding(merged, installNamespace, version, policy.spec) : [],
    calls,
    placements: rules.map((rule) => {
      const placement = placementOf(rule, policy?.steps.get(rule));
      const conditionWarning = calls.find(({ entry }) => entry.rules.includes(rule))?.condition.warning;
      const callsTooOften = conditionWarning !== undefined && placement.runsIn !== 'webhook';
      return {
        rule: rule.name,
        resource: resourceName(target),
        ...(callsTooOften ? { runsIn: 'both', reason: conditionWarning } : placement),
      };
    }),
  };
}

/** Returns the policy that walks lists of up to `limit` elements, or `undefined` if it would pass a limit of CEL's. */
function policyFor(entry: WebhookEntry, readsNamespace: boolean, limit: number): Policy | undefined {
  const enforced = entry.rules.filter(({ mode }) => mode === 'enforce');
  // Neighbours with the same settings differ only in scope, and the second adds nothing where both apply.
  const groups = groupNeighboursBy(enforced, ({ type, source, match }) =>
    stringifyJson([
      type,
      source[type],
      match.flatMap(({ podTemplate }) => (podTemplate ? formatPath(podTemplate) : [])),
    ]),
  );
  if (groups.flatMap(([rule]) => stepsOf(rule, entry)).length > MAX_STEPS) return undefined;
  const variables = new Variables();
  const cel = contextFor(entry, entry.rules, limit);
  const byRule = policyStepsOf(groups, cel, variables, readsNamespace);
  const steps = [...new Set([...byRule.values()].flat())];

  // A policy makes all of the engine's edits or none, apart from those that it is trusted with.
  const reasons = steps.map(({ needsWebhook }) => needsWebhook);
  const code = steps
    .flatMap(({ edits }) => edits)
    .flatMap(({ isDue, value = TRUE, keys = TRUE }) => [isDue, value, keys]);
  const proceeds = variables.define('needs_webhook', any(isTooLarge(...code, ...reasons), ...reasons)).not;
  const record = recordStep(steps, proceeds, {
    ...cel,
    share: (name, value) => variables.define(name, value),
  });
  const edits = patchOf([...steps, record], proceeds, cel);
  if (edits.isEmpty) return { steps: byRule, limit };

  // The policy stands in for a call, so it must not repair an object on an update for which no entry would be called.
  // The Namespace decides which entries apply, and a match condition cannot see it.
  const needsEntry = readsNamespace && steps.some(({ step }) => step.repairs);
  const isConcerned = needsEntry ? concernsRules(entry.rules, entry, true).test : TRUE;
  const patch = variables
    .define(
      'concerns_a_rule',
      isConcerned.commented('As the match condition, but with each namespaceSelector'),
    )
    .choose(edits, list([]));
  const printed = variables.print([patch], MAX_POLICY_COST);
  const spec: V1beta1MutatingAdmissionPolicySpec | undefined = printed && {
    // Reinvocation would run the policy twice for every edit. The webhook's call condition catches later changes by
    // other plugins, but cannot check a lookup, so only a policy with a trusted one is reinvoked.
    reinvocationPolicy: steps.some(({ doneBy }) => doneBy === 'trusted') ? 'IfNeeded' : 'Never',
    // Even an empty patch makes the API server decode the object again, which takes longer than looking for work.
    matchConditions: asMatchConditions(
      concernsRules(entry.rules, entry).test,
      hasWork(enforced, entry) ?? TRUE,
    ),
    variables: printed,
    mutations: [{ patchType: 'JSONPatch', jsonPatch: { expression: print(patch) } }],
  };
  return spec && { steps: byRule, limit, spec };
}

function placementOf(
  rule: Rule,
  steps: readonly PlacedStep[] | undefined,
): Pick<Placement, 'runsIn' | 'reason'> {
  if (rule.mode === 'warn') return { runsIn: 'webhook', reason: 'a mutating policy cannot warn' };
  if (!steps) return { runsIn: 'webhook', reason: "the resource's rules do not fit one policy" };
  const reasons = new Set(steps.flatMap(({ step, whyWebhook }) => whyWebhook ?? step.whyWebhook ?? []));
  const text = [...reasons].join(', or ');
  if (steps.length > 0 && steps.every(({ doneBy }) => doneBy === 'webhook'))
    return { runsIn: 'webhook', reason: `a policy cannot handle ${text}` };
  return reasons.size > 0
    ? { runsIn: 'both', reason: `the webhook is called for ${text}` }
    : {
        runsIn: 'policy',
        reason: 'CEL can do all of it; the webhook is the backstop for very large objects',
      };
}
