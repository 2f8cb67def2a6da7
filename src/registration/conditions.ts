import type { V1MatchCondition } from '@kubernetes/client-node';
import { stepsOf, type RuleStep } from '../engine/cel-steps.js';
import type { Rule } from '../engine/rule.js';
import { namespacesOf, ownLabelRequirements } from '../engine/scope.js';
import { celTest } from '../cel/writer.js';
import { anyTest, type ScopedTest } from '../cel/tables.js';
import { meetsSelector } from '../cel/tests.js';
import { ALL_NAMESPACES } from '../kubernetes/namespace-set.js';
import { resourceName, type Resource } from '../kubernetes/objects.js';
import { IS_UPDATE } from '../rules/framework/cel-facts.js';
import type { Scheduled } from './schedule.js';
import { concernsRules } from './update-condition.js';
import { workTest, type Precision } from './work-tests.js';

/** When the API server calls: only if all of `matchConditions` hold. `warning` says if that is more than needed. */
export interface CallCondition {
  matchConditions: V1MatchCondition[];
  /** The part that tells whether a write concerns the rules at all. */
  concerns: string;
  /** False if the rules did not fit a condition, so that every create in their scope calls the webhook. */
  testsConformance: boolean;
  /** The mutating policy that the condition relies on, if there is one. */
  backstop?: Backstop;
  warning?: string;
}

/** What a policy that runs before the webhook means for its condition. */
export interface Backstop {
  steps: readonly Scheduled[];
  /** The policy walks no more elements, so nor may the condition: what stops the one must show in the other. */
  maxWalked: number;
}

/** What else acts on a write, beside the rules that a condition is for. */
export interface ConditionOptions {
  /** Rules of other entries that run in the same call, and may repair the object or read its Namespace. */
  neighbours?: readonly Rule[];
  backstop?: Backstop;
}

/** Past this many neighbours, every update that concerns an entry calls. */
const MAX_NEIGHBOURS = 20;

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
  const best = hasWork(rules, kind, options, options.backstop ? 'exact' : 'portable');
  const work = best ?? (options.backstop && hasWork(rules, kind, options, 'portable'));
  const needless = work === undefined ? 'an object that conforms' : 'an update of an older object';
  const excess = concerns.isExact ? needless : 'any change beside their fields';
  return {
    matchConditions: asMatchConditions(concerns.expression, work ?? mayHaveWork(rules, kind)),
    concerns: concerns.expression,
    testsConformance: work !== undefined,
    backstop: options.backstop,
    warning:
      concerns.isExact && best !== undefined
        ? undefined
        : `the rules for ${resourceName(kind)} do not fit one call condition, so ${excess} calls the webhook too`,
  };
}

/** The two questions under their names, less one that always holds. */
export function asMatchConditions(concerns: string, work: string): V1MatchCondition[] {
  const conditions: V1MatchCondition[] = [
    { name: 'concerns-a-rule', expression: concerns },
    { name: 'has-work', expression: work },
  ];
  return conditions.filter(({ expression }) => expression !== 'true');
}

/** CEL that holds wherever any of the rules may have work, before a policy has run. */
export function workCondition(rules: readonly Rule[], kind: Resource): string {
  return hasWork(rules, kind, {}, 'portable') ?? mayHaveWork(rules, kind);
}

function hasWork(
  rules: readonly Rule[],
  kind: Resource,
  { neighbours = [], backstop }: ConditionOptions,
  precision: Precision,
): string | undefined {
  const scheduled = backstop?.steps ?? [];
  const stepsIn = (some: readonly Rule[]): (RuleStep & Partial<Scheduled>)[] =>
    some.flatMap((rule) =>
      backstop && rule.mode === 'enforce'
        ? scheduled.filter((step) => step.rule === rule)
        : stepsOf([rule], kind),
    );
  const scoped = (step: RuleStep, how: Precision, onlyUpdates?: boolean): ScopedTest => ({
    namespaces: namespacesOf(step.rule),
    test: workTest(step, kind, how, onlyUpdates),
  });

  // One trusted step that is unsure keeps the policy from all of them, this entry's too.
  const relevant = stepsIn(neighbours.slice(0, MAX_NEIGHBOURS)).filter(
    ({ step, doneBy }) => step.repairs === true || doneBy === 'trusted',
  );
  // Of a neighbour, which may not apply here at all, count only what the policy cannot have done.
  const others =
    neighbours.length > MAX_NEIGHBOURS
      ? [{ namespaces: ALL_NAMESPACES, test: celTest(() => IS_UPDATE) }]
      : relevant.map((step) => scoped(step, isLeftToPolicy(step) ? 'trusted' : 'portable', true));
  const own = stepsIn(rules).map((step) => scoped(step, step.doneBy === 'trusted' ? 'trusted' : precision));
  return anyTest([...own, ...others], backstop?.maxWalked);
}

function isLeftToPolicy({ step, doneBy }: RuleStep & Partial<Scheduled>): boolean {
  return doneBy === 'trusted' || (doneBy === 'policy' && !step.lookup);
}

/** Every write that is in the scope of a rule. */
function mayHaveWork(rules: readonly Rule[], kind: Resource): string {
  const tests = rules.map((rule): ScopedTest => ({
    namespaces: namespacesOf(rule),
    selector: meetsSelector(ownLabelRequirements(rule, kind)),
    test: celTest(() => (rule.trigger.create ? 'true' : IS_UPDATE)),
  }));
  return anyTest(tests) ?? 'true';
}
