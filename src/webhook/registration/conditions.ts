import { stepsOf, type RuleStep } from '../../engine/cel-steps.js';
import type { Rule } from '../../engine/compile-rule.js';
import { namespacesOf, ownLabelRequirements } from '../../engine/scope.js';
import { celTest, MAX_WALKED } from '../../kubernetes/cel.js';
import { anyTest, type ScopedTest } from '../../kubernetes/cel-tables.js';
import { meetsSelector } from '../../kubernetes/cel-tests.js';
import { EVERYWHERE } from '../../kubernetes/namespace-set.js';
import { resourceName, type Resource } from '../../kubernetes/objects.js';
import { IS_UPDATE } from '../../rules/cel-facts.js';
import { concernsRules } from './update-condition.js';
import { workTest, type Precision } from './work-tests.js';

/** When the API server calls: only if all of `matchConditions` hold. `warning` says if that is more than needed. */
export interface CallCondition {
  matchConditions: { name: string; expression: string }[];
  warning?: string;
}

/** What a policy that runs before the webhook means for its condition. */
export interface Backstop {
  /** The steps whose edits the condition cannot see, and leaves to the policy. */
  isTrusted: (step: RuleStep) => boolean;
  /** The policy walks no more elements, so nor may the condition: what stops the one must show in the other. */
  maxWalked: number;
}

export interface ConditionOptions {
  /** Rules of other entries that run in the same call, and so may repair the object in it. */
  neighbours?: readonly Rule[];
  backstop?: Backstop;
}

/** Past this many steps of neighbours, every update that concerns an entry calls. */
const MAX_NEIGHBOUR_STEPS = 20;

/**
 * The conditions under which any of the rules has work to do: the write concerns them, and the object does not
 * conform. Each has its own share of CEL's limits, and past those is one that holds more often.
 */
export function callCondition(
  rules: readonly Rule[],
  kind: Resource,
  options: ConditionOptions = {},
): CallCondition {
  const concerns = concernsRules(rules, kind);
  const work = hasWork(rules, kind, options);
  const conditions = [
    { name: 'concerns-a-rule', expression: concerns.expression },
    { name: 'has-work', expression: work ?? mayHaveWork(rules, kind) },
  ];
  const excess = concerns.isExact ? 'an object that conforms' : 'any change beside their fields';
  return {
    matchConditions: conditions.filter(({ expression }) => expression !== 'true'),
    warning:
      concerns.isExact && work !== undefined
        ? undefined
        : `the rules for ${resourceName(kind)} do not fit one call condition, so ${excess} calls the webhook too`,
  };
}

function hasWork(
  rules: readonly Rule[],
  kind: Resource,
  { neighbours = [], backstop }: ConditionOptions,
): string | undefined {
  const repairs = stepsOf(neighbours, kind).filter(({ step }) => step.repairs);
  const within = (precision: Precision): string | undefined => {
    const precisionOf = (step: RuleStep): Precision => (backstop?.isTrusted(step) ? 'trusted' : precision);
    const own = stepsOf(rules, kind).map((step) => ({
      namespaces: namespacesOf(step.rule),
      test: workTest(step, kind, precisionOf(step)),
    }));
    const others =
      repairs.length > MAX_NEIGHBOUR_STEPS
        ? [{ namespaces: EVERYWHERE, test: celTest(() => IS_UPDATE) }]
        : repairs.map((step) => ({
            namespaces: namespacesOf(step.rule),
            test: workTest(
              step,
              kind,
              backstop && isDoneByPolicy(step, backstop) ? 'trusted' : 'portable',
              true,
            ),
          }));
    return anyTest([...own, ...others], backstop?.maxWalked ?? MAX_WALKED);
  };
  return (backstop && within('exact')) ?? within('portable');
}

function isDoneByPolicy(ruleStep: RuleStep, backstop: Backstop): boolean {
  return ruleStep.rule.mode === 'enforce' && (!ruleStep.step.lookup || backstop.isTrusted(ruleStep));
}

/** Every write that is in the scope of a rule. */
function mayHaveWork(rules: readonly Rule[], kind: Resource): string {
  const tests = rules.map((rule): ScopedTest => {
    const requirements = ownLabelRequirements(rule, kind);
    return {
      namespaces: namespacesOf(rule),
      selector: requirements.length > 0 ? meetsSelector(requirements) : undefined,
      test: celTest(() => (rule.trigger.create ? 'true' : IS_UPDATE)),
    };
  });
  return anyTest(tests) ?? 'true';
}
