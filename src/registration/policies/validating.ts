import type { V1ValidatingAdmissionPolicySpec } from '@kubernetes/client-node';
import { stepsOf } from '../../engine/cel-steps.js';
import type { Rule, Target } from '../../engine/rule.js';
import { resourceName } from '../../kubernetes/objects.js';
import { callCondition } from '../conditions.js';
import { mergePlans, type AdmissionPlan } from '../admission-plan.js';
import { entriesOf, type WebhookEntry } from '../entries.js';
import type { Placement } from '../in-process.js';
import { policyWithBinding } from './policy-objects.js';
import { validatingSpec, type RuleWithCelEvaluator } from './validating-spec.js';

/** Splits a resource's validating rules between ValidatingAdmissionPolicies and the webhook. */
export function planValidating(target: Target, installNamespace: string): AdmissionPlan {
  return mergePlans(entriesOf(target, 'validate').map((entry) => planEntry(entry, installNamespace)));
}

function planEntry(entry: WebhookEntry, installNamespace: string): AdmissionPlan {
  const { policyRules, policy } = fitRulesInPolicy(entry);
  const rules = entry.rules.filter((rule) => !policyRules.includes(rule));
  return {
    policies: policy
      ? policyWithBinding({ ...entry, rules: policyRules }, installNamespace, 'v1', policy)
      : [],
    calls: rules.length > 0 ? [{ entry: { ...entry, rules }, condition: callCondition(rules, entry) }] : [],
    placements: entry.rules.map((rule): Placement => ({
      rule: rule.name,
      resource: resourceName(entry),
      ...(rules.includes(rule)
        ? { runsIn: 'webhook', reason: whyNotInPolicy(rule, entry) }
        : { runsIn: 'policy', reason: 'it only compares fields' }),
    })),
  };
}

function whyNotInPolicy(rule: Rule, entry: WebhookEntry): string {
  if (rule.mode === 'warn') return 'it is in warn mode';
  if (rule.celEvaluator) return "it does not fit within a policy's limits";
  return `a policy cannot handle ${stepsOf(rule, entry)
    .flatMap(({ whyWebhook }) => whyWebhook ?? [])
    .join(', or ')}`;
}

/** Fits as many enforced rules as possible into one policy, by binary search. */
function fitRulesInPolicy(entry: WebhookEntry): {
  policyRules: Rule[];
  policy?: V1ValidatingAdmissionPolicySpec;
} {
  const enforced = entry.rules.filter(
    (rule): rule is RuleWithCelEvaluator => rule.celEvaluator !== undefined && rule.mode === 'enforce',
  );
  const forAll = enforced.length > 0 ? validatingSpec(enforced, entry) : undefined;
  if (forAll) return { policyRules: enforced, policy: forAll };
  // A rule that does not fit by itself must not keep those after it out.
  const candidates = enforced.filter((rule) => validatingSpec([rule], entry));
  let [fitting, tooMany] = [0, candidates.length + 1];
  let policy: V1ValidatingAdmissionPolicySpec | undefined;
  for (let count = candidates.length; count > fitting; count = Math.floor((fitting + tooMany) / 2)) {
    const spec = validatingSpec(candidates.slice(0, count), entry);
    if (spec) [fitting, policy] = [count, spec];
    else tooMany = count;
  }
  return { policyRules: candidates.slice(0, fitting), policy };
}
