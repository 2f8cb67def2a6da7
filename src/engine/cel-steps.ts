import { choose } from '../cel/writer.js';
import { labelsMeet } from '../cel/tests.js';
import type { GroupKind } from '../kubernetes/objects.js';
import type { CelStep, CodegenContext } from '../rules/framework/cel-step.js';
import { safeguarded } from './cel-safeguards.js';
import { keepingSelectedLabels } from './cel-template-labels.js';
import type { Rule } from './rule.js';
import { isMirrorPodRequest, writesPodSpec } from './mirror-pods.js';
import { ownLabelRequirements } from './scope.js';

/** A step, and the rule that it is part of. */
export interface RuleStep {
  rule: Rule;
  step: CelStep;
}

/** The steps of some rules on a kind, in running order. */
export function stepsOf(rules: readonly Rule[], kind: GroupKind): RuleStep[] {
  return rules.flatMap((rule) => rule.steps(kind).map((step) => ({ rule, step })));
}

/**
 * What a step finds under the engine's safeguards, and none if its rule does not select the object.
 * `beforeRule` is the object that the rule's first step sees.
 */
export function findingsOf(
  { rule, step }: RuleStep,
  kind: GroupKind,
  context: CodegenContext,
  beforeRule = context.object,
): string {
  // A rule that only judges also sees an object on its way out of the selector.
  const requirements = rule.phase === 'mutate' ? ownLabelRequirements(rule, kind) : [];
  const isMirror = writesPodSpec(step, kind) ? isMirrorPodRequest(context.cel) : 'false';
  const findings = choose(
    isMirror,
    context.found.none,
    step.findings(safeguarded(keepingSelectedLabels(context), kind)),
  );
  return choose(labelsMeet(context.cel, beforeRule, requirements), findings, context.found.none);
}
