import type { V1ValidatingAdmissionPolicySpec } from '@kubernetes/client-node';
import type { Rule, Target } from '../../engine/rule.js';
import { ownLabelRequirements } from '../../engine/scope.js';
import { allOf } from '../../cel/writer.js';
import { resourceName, type GroupKind } from '../../kubernetes/objects.js';
import { IS_UPDATE } from '../../rules/framework/cel-facts.js';
import { webhookStep } from '../../rules/framework/cel-step.js';
import { callCondition } from '../conditions.js';
import { mergePlans, type AdmissionPlan } from '../admission-plan.js';
import { entriesOf, type WebhookEntry } from '../entries.js';
import type { Placement } from '../in-process.js';
import { policyWithBinding } from './policy-objects.js';
import { validatingSpec } from './validating-spec.js';
import { lineTests, type RuleWithCelEvaluator } from './validating-tests.js';

/** Splits a resource's validating rules between ValidatingAdmissionPolicies and the webhook. */
export function planValidating(target: Target, installNamespace: string): AdmissionPlan {
  return mergePlans(entriesOf(target, 'validate').map((entry) => planEntry(entry, installNamespace)));
}

function planEntry(entry: WebhookEntry, installNamespace: string): AdmissionPlan {
  const { policyRules, policy } = fitRulesInPolicy(entry);
  const placedRules = entry.rules.map((rule) => ({
    rule,
    ...placementOf(
      rule,
      policyRules.some((each) => each === rule),
    ),
  }));
  const webhookRules = placedRules.filter(({ runsIn }) => runsIn !== 'policy');
  const conditionRules = webhookRules.map(({ rule, runsIn }) =>
    hasCelEvaluator(rule) && (runsIn === 'both' || rule.mode === 'warn') ? withStepsFromChecks(rule) : rule,
  );
  const webhookEntry = { ...entry, rules: webhookRules.map(({ rule }) => rule) };
  return {
    policies: policy
      ? policyWithBinding({ ...entry, rules: policyRules }, installNamespace, 'v1', policy)
      : [],
    calls:
      webhookRules.length > 0
        ? [{ entry: webhookEntry, condition: callCondition(conditionRules, entry) }]
        : [],
    placements: placedRules.map(({ rule, ...placement }) => ({
      rule: rule.name,
      resource: resourceName(entry),
      ...placement,
    })),
  };
}

function hasCelEvaluator(rule: Rule): rule is RuleWithCelEvaluator {
  return rule.celEvaluator !== undefined;
}

function placementOf(rule: Rule, isInPolicy: boolean): Pick<Placement, 'runsIn' | 'reason'> {
  if (rule.mode === 'warn') return { runsIn: 'webhook', reason: 'it is in warn mode' };
  if (!hasCelEvaluator(rule)) return { runsIn: 'webhook', reason: 'it looks up other objects' };
  if (!isInPolicy) return { runsIn: 'webhook', reason: "it does not fit within a policy's limits" };
  return rule.celEvaluator.walksLists
    ? { runsIn: 'both', reason: 'it has a list path, and a long list is left to the webhook' }
    : { runsIn: 'policy', reason: 'it only compares fields' };
}

/**
 * Fits as many enforced rules as possible into one policy, by binary search. Rules that would then need no webhook call
 * are preferred.
 */
function fitRulesInPolicy(entry: WebhookEntry): {
  policyRules: RuleWithCelEvaluator[];
  policy?: V1ValidatingAdmissionPolicySpec;
} {
  const candidates = entry.rules
    .filter(hasCelEvaluator)
    .filter(({ mode }) => mode === 'enforce')
    .map((rule, rank) => ({ rule, tests: lineTests(rule, rank, entry) }))
    .filter(({ tests }) => validatingSpec(tests))
    .sort(
      (left, right) => Number(left.rule.celEvaluator.walksLists) - Number(right.rule.celEvaluator.walksLists),
    );
  let [fitting, tooMany] = [0, candidates.length + 1];
  let policy: V1ValidatingAdmissionPolicySpec | undefined;
  for (let count = candidates.length; count > fitting; count = Math.floor((fitting + tooMany) / 2)) {
    const spec = validatingSpec(candidates.slice(0, count).flatMap(({ tests }) => tests));
    if (spec) [fitting, policy] = [count, spec];
    else tooMany = count;
  }
  return { policyRules: candidates.slice(0, fitting).map(({ rule }) => rule), policy };
}

/**
 * Returns a copy of a rule whose match condition calls the webhook only when the rule's CEL checks find something. A
 * policy's denial ends the request, so what remains is what the policy left undecided, whatever its limits. A rule in
 * warn mode reports on exempt users too.
 */
function withStepsFromChecks(rule: RuleWithCelEvaluator): Rule {
  const { checks, isExempt } = rule.celEvaluator;
  const steps = (kind: GroupKind): ReturnType<Rule['steps']> =>
    checks(ownLabelRequirements(rule, kind)).map(({ finding }) =>
      webhookStep(rule, 'a change to judge', ({ cel }) =>
        allOf([IS_UPDATE, `${finding(cel)}!=null`, rule.mode === 'warn' ? 'true' : `!(${isExempt(cel)})`]),
      ),
    );
  return { ...rule, steps };
}
