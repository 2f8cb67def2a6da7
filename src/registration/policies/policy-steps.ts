import { formatPath, isEveryOrFilter, pathsOverlap } from '../../base/paths.js';
import { all, any, TRUE } from '../../cel/expression.js';
import { stepsOf } from '../../engine/cel-steps.js';
import { pathsCollide, writesLabelPredicate } from '../../engine/conflicts.js';
import type { Rule } from '../../engine/rule.js';
import { scopeReads } from '../../engine/scope.js';
import { scopesOverlap } from '../../engine/scope-overlap.js';
import { SELECTOR, TEMPLATE_LABELS } from '../../kubernetes/objects.js';
import type { CelContext } from '../../rules/framework/cel-context.js';
import type { CelStep } from '../../rules/framework/cel-step.js';
import { isInAnyScope, namesOf, selects, selectsNamespace } from '../rule-scopes.js';
import { listsOf } from '../work-condition.js';
import { EarlierSteps, type PolicyStep } from './earlier-steps.js';
import { elementsOf, type Elements } from './elements.js';
import { leftStep, editingStep, type StepContext } from './step-edits.js';
import type { Variables } from './variables.js';

const UNCHECKED_LOOKUP = 'a value of the Namespace that no call condition can check';

/**
 * Decides for each step of a resource's enforced mutating rules whether its policy makes the edits. The rules of a group
 * have the same settings. A policy `readsNamespace` unless its own `namespaceSelector` is that of all the rules.
 */
export function policyStepsOf(
  groups: readonly [Rule, ...Rule[]][],
  cel: CelContext,
  variables: Variables,
  readsNamespace: boolean,
): Map<Rule, PolicyStep[]> {
  const byRule = new Map<Rule, PolicyStep[]>();
  const byLists = new Map<string, Elements>();
  const isWritten = writesLabelPredicate(groups.flat());
  const selectorWriters = groups
    .flat()
    .filter(({ writes }) => writes.some((path) => pathsOverlap(path, SELECTOR)));
  // Every `namespaceSelector` takes in a cluster-scoped object, so those keep rules apart only for a namespaced kind.
  const scopeOf = (rule: Rule): Rule =>
    cel.namespaceName.isSet === TRUE ? rule : { ...rule, namespaceSelector: undefined };

  function elementsFor(step: CelStep): Elements | undefined {
    const lists = step.siblingLists ?? listsOf(step);
    const key = JSON.stringify(lists.map(formatPath));
    if (lists.length > 0 && !byLists.has(key)) byLists.set(key, elementsOf(lists, cel, variables));
    return byLists.get(key);
  }

  for (const rules of groups) {
    const overlaps = (other: Rule): boolean =>
      rules.some((rule) => scopesOverlap(scopeOf(other), scopeOf(rule), cel.kind, isWritten));
    const earlier = [...new Set([...byRule].flatMap(([other, steps]) => (overlaps(other) ? steps : [])))];
    const beforeRule = new EarlierSteps(earlier);
    const object = cel.object.watched(beforeRule.read);
    const scopes = rules.map((rule) => ({
      rule,
      isSelected: all(readsNamespace && selectsNamespace(rule, cel), selects(rule, cel, object)),
    }));
    const context = {
      cel,
      variables,
      name: rules[0].name,
      title: namesOf(scopes),
      isInScope: isInAnyScope(scopes, cel),
    };

    const own = stepsOf(rules[0], cel.kind);
    // Once a step has changed a label that its rule selects by, the webhook would not take the rule's other steps.
    const selectedBy = own.length > 1 ? rules.flatMap((rule) => scopeReads(rule, cel.kind)) : [];
    const movesItself = selectedBy.some((read) =>
      own.some(({ writes }) => writes.some((path) => pathsCollide(read, path))),
    );
    const steps: PolicyStep[] = [];
    for (const step of own) {
      const stepContext = { ...context, earlier: [...earlier, ...steps] };
      const whyWebhook = whyNotWritable(step, selectorWriters.some(overlaps));
      const placed =
        step.isWebhookOnly || whyWebhook
          ? {
              ...leftStep(step, stepContext),
              whyWebhook: whyWebhook && step.lookup ? UNCHECKED_LOOKUP : whyWebhook,
            }
          : place(
              step,
              { ...stepContext, elements: elementsFor(step) },
              beforeRule.isDependent || movesItself,
            );
      steps.push({ ...placed, needsWebhook: any(beforeRule.needsWebhook, placed.needsWebhook) });
    }
    for (const rule of rules) byRule.set(rule, steps);
  }
  return byRule;
}

/**
 * A call condition cannot see the Namespace, and so cannot tell whether a lookup is done. It trusts the policy only with
 * one that cannot fail, and that can be made even where the policy leaves all else to the webhook.
 */
function place(step: CelStep, context: StepContext, scopeMayChange: boolean): PolicyStep {
  const { lookup } = step;
  const mayBeTrusted = lookup !== undefined && !lookup.mayNeedWebhook && !scopeMayChange && !context.elements;
  const placed = editingStep(step, context, mayBeTrusted);
  if (!lookup || placed.doneBy === 'trusted') return placed;
  return { ...(lookup.showsWhenDone ? placed : leftStep(step, context)), whyWebhook: UNCHECKED_LOOKUP };
}

/** Returns why a policy has no code for a step's field, or `undefined` if it has. */
function whyNotWritable({ field, isWebhookOnly }: CelStep, selectorMayChange: boolean): string | undefined {
  if (isWebhookOnly) return undefined;
  if (field.filter(isEveryOrFilter).length > 1) return 'a field in nested lists';
  if (typeof field.at(-1) !== 'string') return 'a whole element of a list';
  const isAtRisk = selectorMayChange && pathsOverlap(field, TEMPLATE_LABELS);
  return isAtRisk ? 'template labels, since a rule writes the selector' : undefined;
}
