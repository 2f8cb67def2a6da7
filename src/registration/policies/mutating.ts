import type {
  V1beta1MatchCondition,
  V1beta1MutatingAdmissionPolicySpec,
  V1beta1Variable,
} from '@kubernetes/client-node';
import type { Rule, Target } from '../../engine/rule.js';
import { allOf, anyOf, celTest, choose, REQUEST_NAMESPACE } from '../../cel/writer.js';
import { anyTest } from '../../cel/tables.js';
import { ALL_NAMESPACES } from '../../kubernetes/namespace-set.js';
import { resourceName } from '../../kubernetes/objects.js';
import { asMatchConditions, workCondition } from '../conditions.js';
import { callsFor, type AdmissionPlan } from '../admission-plan.js';
import { entriesOf, type WebhookEntry } from '../entries.js';
import { concernsRules } from '../update-condition.js';
import type { Placement } from '../in-process.js';
import { policyWithBinding } from './policy-objects.js';
import { namespaceMeets, programFor, type Program } from './program.js';
import { needsNamespace, schedule, type Scheduled } from '../schedule.js';

/**
 * Plans a resource's mutating rules: one MutatingAdmissionPolicy if any rule can run in it, and the webhook as a
 * backstop for whatever the policy leaves undone.
 */
export function planMutating(target: Target, installNamespace: string, version: string): AdmissionPlan {
  const entries = entriesOf(target, 'mutate');
  const rules = target.rules.filter(({ phase }) => phase === 'mutate');
  const steps = schedule(
    rules.filter(({ mode }) => mode === 'enforce'),
    target,
  );
  const needsPolicy = steps.some(({ doneBy }) => doneBy !== 'webhook');
  const program = needsPolicy ? programFor(steps, target, entries.length > 1) : undefined;
  const backstop = program && { steps, maxWalked: program.walked };
  const selector = entries.length > 1 ? undefined : entries[0]?.selector;
  const mergedEntry: WebhookEntry = { ...target, phase: 'mutate', rules, selector };
  const calls = callsFor(entries, backstop);
  return {
    policies: program
      ? policyWithBinding(
          mergedEntry,
          installNamespace,
          version,
          policySpecOf(program, mergedEntry, calls, steps),
        )
      : [],
    calls,
    placements: rules.map((rule) => {
      const placement = placementOf(
        rule,
        steps.filter((step) => step.rule === rule),
        program !== undefined,
      );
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

/**
 * Builds the policy's spec. The policy replaces a webhook call, so it must not repair an object on an update for which
 * no entry would have been called.
 */
function policySpecOf(
  { variables, patch }: Program,
  mergedEntry: WebhookEntry,
  calls: AdmissionPlan['calls'],
  steps: Scheduled[],
): V1beta1MutatingAdmissionPolicySpec {
  // The Namespace decides which entries apply, and a match condition cannot see it, so variables do that check.
  const checksEachEntry = calls.length > 1 && steps.some(({ step }) => step.repairs);
  const concerns = (checksEachEntry ? calls : []).map(({ entry, condition }, index): V1beta1Variable => {
    const isSelected = celTest((cel) => namespaceMeets(cel, entry.selector?.requirements));
    const expression = allOf([
      anyTest([{ namespaces: ALL_NAMESPACES, test: isSelected }]) ?? 'true',
      condition.concerns,
    ]);
    return { name: `concerns${index + 1}`, expression };
  });
  const isConcerned = checksEachEntry ? anyOf(concerns.map(({ name }) => `variables.${name}`)) : 'true';
  return {
    // Reinvocation would run the policy twice for every edit. The webhook's match condition catches later changes by
    // other plugins, but cannot check a Namespace lookup, so only a policy with a `trusted` lookup is reinvoked.
    reinvocationPolicy: steps.some(({ doneBy }) => doneBy === 'trusted') ? 'IfNeeded' : 'Never',
    matchConditions: matchConditionsOf(mergedEntry, calls, steps),
    variables: [...concerns, ...variables],
    mutations: [{ patchType: 'JSONPatch', jsonPatch: { expression: choose(isConcerned, patch, '[]') } }],
  };
}

function matchConditionsOf(
  mergedEntry: WebhookEntry,
  calls: AdmissionPlan['calls'],
  steps: Scheduled[],
): V1beta1MatchCondition[] {
  const [first, second] = calls;
  const concerns =
    first && !second ? first.condition.concerns : concernsRules(mergedEntry.rules, mergedEntry).expression;
  // Even an empty patch makes the API server decode the object again. For a built-in kind, it is cheaper to check first
  // whether there is anything to change.
  const isBuiltIn = !mergedEntry.group.includes('.');
  return [
    ...asMatchConditions(concerns, isBuiltIn ? workCondition(mergedEntry.rules, mergedEntry) : 'true'),
    ...(needsNamespace(steps, mergedEntry)
      ? [{ name: 'has-a-namespace', expression: `${REQUEST_NAMESPACE}!=""` }]
      : []),
  ];
}

function placementOf(
  rule: Rule,
  steps: Scheduled[],
  hasPolicy: boolean,
): Pick<Placement, 'runsIn' | 'reason'> {
  if (rule.mode === 'warn') return { runsIn: 'webhook', reason: 'a mutating policy cannot warn' };
  const leftToWebhook = steps.flatMap(({ step, doneBy }) => {
    if (step.lookup && doneBy !== 'trusted' && !step.isWebhookOnly)
      return ['a value of the Namespace that no call condition can check'];
    return step.leaves ?? [];
  });
  const list = [...new Set(leftToWebhook)].join(', or ');
  if (steps.length > 0 && steps.every(({ doneBy }) => doneBy === 'webhook'))
    return { runsIn: 'webhook', reason: `a policy cannot handle ${list}` };
  if (!hasPolicy) return { runsIn: 'webhook', reason: "the resource's rules do not fit one policy" };
  return leftToWebhook.length > 0
    ? { runsIn: 'both', reason: `the webhook is called for ${list}` }
    : {
        runsIn: 'policy',
        reason: 'CEL can do all of it; the webhook is the backstop for very large objects',
      };
}
