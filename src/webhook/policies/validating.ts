import type { JsonMap } from '../../base/json.js';
import type { Rule } from '../../engine/compile-rule.js';
import type { Target } from '../../engine/rule-set.js';
import { ownLabelRequirements } from '../../engine/scope.js';
import { allOf } from '../../kubernetes/cel.js';
import { resourceName, type GroupKind } from '../../kubernetes/objects.js';
import { IS_UPDATE } from '../../rules/cel-facts.js';
import { webhookStep } from '../../rules/cel-step.js';
import { callCondition } from '../registration/conditions.js';
import { joinDivisions, type Division } from '../registration/division.js';
import { entriesOf, type WebhookEntry } from '../registration/entries.js';
import type { Placement } from './in-process.js';
import { policyWithBinding } from './policy-objects.js';
import { validatingSpec } from './validating-spec.js';
import { lineTests, type JudgedRule } from './validating-tests.js';

/** Shares a resource's validating rules between ValidatingAdmissionPolicies and the webhook. */
export function divideValidating(target: Target, installNamespace: string): Division {
  return joinDivisions(entriesOf(target, 'validate').map((entry) => divideEntry(entry, installNamespace)));
}

function divideEntry(entry: WebhookEntry, installNamespace: string): Division {
  const { taken, policy } = fillPolicy(entry);
  const placed = entry.rules.map((rule) => ({
    rule,
    ...placeOf(
      rule,
      taken.some((each) => each === rule),
    ),
  }));
  const left = placed.filter(({ runsIn }) => runsIn !== 'policy');
  const watched = left.map(({ rule, runsIn }) =>
    hasCelJudge(rule) && (runsIn === 'both' || rule.mode === 'warn') ? calledOnFindings(rule) : rule,
  );
  const backstop = { ...entry, rules: left.map(({ rule }) => rule) };
  return {
    policies: policy ? policyWithBinding({ ...entry, rules: taken }, installNamespace, 'v1', policy) : [],
    calls: left.length > 0 ? [{ entry: backstop, condition: callCondition(watched, entry) }] : [],
    placements: placed.map(({ rule, ...place }) => ({
      rule: rule.name,
      resource: resourceName(entry),
      ...place,
    })),
  };
}

function hasCelJudge(rule: Rule): rule is JudgedRule {
  return rule.celJudge !== undefined;
}

function placeOf(rule: Rule, isInPolicy: boolean): Pick<Placement, 'runsIn' | 'reason'> {
  if (rule.mode === 'warn') return { runsIn: 'webhook', reason: 'it is in warn mode' };
  if (!hasCelJudge(rule)) return { runsIn: 'webhook', reason: 'it looks up other objects' };
  if (!isInPolicy) return { runsIn: 'webhook', reason: "it does not fit within a policy's limits" };
  return rule.celJudge.walksLists
    ? { runsIn: 'both', reason: 'it has a list path, and a long list is left to the webhook' }
    : { runsIn: 'policy', reason: 'it only compares fields' };
}

/** As many enforced rules as fit one policy. Those that then need no webhook come first. */
function fillPolicy(entry: WebhookEntry): { taken: JudgedRule[]; policy?: JsonMap } {
  const candidates = entry.rules
    .filter(hasCelJudge)
    .filter(({ mode }) => mode === 'enforce')
    .map((rule, rank) => ({ rule, tests: lineTests(rule, rank, entry) }))
    .filter(({ tests }) => validatingSpec(tests))
    .sort((left, right) => Number(left.rule.celJudge.walksLists) - Number(right.rule.celJudge.walksLists));
  let [fitting, tooMany] = [0, candidates.length + 1];
  let policy: JsonMap | undefined;
  for (let count = candidates.length; count > fitting; count = Math.floor((fitting + tooMany) / 2)) {
    const tried = validatingSpec(candidates.slice(0, count).flatMap(({ tests }) => tests));
    if (tried) [fitting, policy] = [count, tried];
    else tooMany = count;
  }
  return { taken: candidates.slice(0, fitting).map(({ rule }) => rule), policy };
}

/**
 * A rule that has work for the webhook only where its checks find something. A policy's denial ends the request, so
 * what is left is what the policy could not tell, whatever its limits. A rehearsal tells of exempt users too.
 */
function calledOnFindings(rule: JudgedRule): Rule {
  const { checks, isExempt } = rule.celJudge;
  const steps = (kind: GroupKind): ReturnType<Rule['steps']> =>
    checks(ownLabelRequirements(rule, kind)).map(({ finding }) =>
      webhookStep(rule, 'a change to judge', ({ cel }) =>
        allOf([IS_UPDATE, `${finding(cel)}!=null`, rule.mode === 'warn' ? 'true' : `!(${isExempt(cel)})`]),
      ),
    );
  return { ...rule, steps };
}
