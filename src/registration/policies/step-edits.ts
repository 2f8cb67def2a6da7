import { elementNamePaths } from '../../base/elements.js';
import { formatPath } from '../../base/paths.js';
import { all, any, map, TRUE, type Expr } from '../../cel/expression.js';
import { Field } from '../../cel/field.js';
import { withoutGuards, isTooLarge } from '../../cel/limits.js';
import { safeActionsOf, stepApplies } from '../../engine/cel-steps.js';
import type { CelContext } from '../../rules/framework/cel-context.js';
import type { CelStep } from '../../rules/framework/cel-step.js';
import { deriveContext, Locals, namespaceView } from '../cel-context.js';
import { listsOf, workOf } from '../work-condition.js';
import { EarlierSteps, type PolicyEdit, type PolicyStep } from './earlier-steps.js';
import { pointerInto, type Elements } from './elements.js';
import type { Variables } from './variables.js';

/** What the variables for one step of a policy are made from. */
export interface StepContext {
  cel: CelContext;
  variables: Variables;
  /** The name of the first rule that has the step, and those of all. */
  name: string;
  title: string;
  /** Whether any of those rules applies to the request. */
  isInScope: Expr;
  earlier: readonly PolicyStep[];
  elements?: Elements;
}

/** Returns a step whose work the policy leaves to the webhook. */
export function leftStep(step: CelStep, { cel, title, isInScope, earlier }: StepContext): PolicyStep {
  const before = new EarlierSteps(earlier);
  for (const path of step.writes) before.read(path);
  const work = workOf([step], deriveContext(cel, { object: cel.object.watched(before.read) }));
  const hasWork = any(before.needsWebhook, ...work.map(({ applies, test }) => all(applies, test)));
  return {
    step,
    title,
    doneBy: 'webhook',
    edits: [],
    needsWebhook: all(isInScope, hasWork).commented(title),
  };
}

/** Defines a variable for where each of a step's edits is due. With `mayTrust`, one that depends on no other is trusted. */
export function editingStep(step: CelStep, context: StepContext, mayTrust: boolean): PolicyStep {
  const { variables, name, title, elements } = context;
  const [before, locals] = [new EarlierSteps(context.earlier, elements, listsOf(step)), new Locals()];
  const share = (words: string, value: Expr): Expr =>
    value.hasFreeVariable ? locals.share(words, value) : variables.define(words, value);
  const cel = deriveContext(context.cel, {
    share,
    isPolicy: true,
    namespace: namespaceView(context.cel.limit),
    object: context.cel.object.watched(before.read),
  });
  for (const path of [step.field, ...elementNamePaths(step.field)]) before.read(path);
  const actions = safeActionsOf(step, elements ? atElement(step, elements, cel) : cel);
  const applies = all(
    variables.define(`${name}_scope`, context.isInScope),
    variables.define('may_edit', stepApplies(step, cel)),
  );
  const walked =
    elements && variables.define(name, applies.choose(elements.byPointer, map()).commented(title));
  const isTrusted = mayTrust && !before.isDependent;
  // A trusted edit is made even where the policy stops, so its step must check its own limits.
  const isLeft = all(applies, any(...actions.map(({ needsWebhook }) => needsWebhook)));
  const limits = (): Expr => isTooLarge(applies, ...actions.map(({ when }) => when), isLeft);
  const isStuck =
    isTrusted && variables.define(`${name}_needs_webhook`, any(limits(), withoutGuards(isLeft)));
  const reasons = [all(applies, before.needsWebhook), isStuck];

  /** Defines the variable for one action, and notes where that needs the webhook. */
  function define(words: string, test: Expr, needsWebhook: Expr): Expr {
    if (elements && walked) {
      const [pointer, element] = elements.variables;
      const own = listsOf(step).map((list) => pointer.call('startsWith', 'bool', pointerInto(list)));
      const isDueAt = all(own.length < elements.lists.length && any(...own), test);
      const isDue = variables.define(
        words,
        walked.loop('transformMap', elements.variables, isDueAt, element),
      );
      reasons.push(isDue.loop('exists', elements.variables, needsWebhook));
      return isDue;
    }
    if (isStuck) return variables.define(words, all(isStuck.not, applies, withoutGuards(test)));
    const isDue = variables.define(words, all(applies, test));
    reasons.push(all(isDue, needsWebhook));
    return isDue;
  }

  const edits = actions.flatMap(({ when, edit, needsWebhook }): PolicyEdit[] => {
    const { op = 'other', value, keys } = edit ?? {};
    const words =
      `${name}_${formatPath(step.field.slice(-1))}` + (op === 'set' || op === 'append' ? '' : `_${op}`);
    const isDue = define(words, locals.define(when), edit ? locals.define(needsWebhook) : TRUE);
    return edit
      ? [{ ...edit, isDue, value: value && locals.define(value), keys: keys && locals.define(keys) }]
      : [];
  });
  const whyWebhook =
    before.needsWebhook.value === false ? undefined : 'a field that depends on what an earlier one writes';
  return {
    step,
    title,
    doneBy: isTrusted ? 'trusted' : 'policy',
    elements,
    edits,
    whyWebhook,
    needsWebhook: any(...reasons),
  };
}

/** The context inside a loop over the elements. */
function atElement(
  step: CelStep,
  { element, stored, variables: [pointer] }: Elements,
  cel: CelContext,
): CelContext {
  const [prefix = []] = listsOf(step);
  return deriveContext(cel, {
    object: cel.object.within(prefix, element),
    submitted: cel.submitted.within(prefix, element),
    stored: cel.stored.within(prefix, Field.of(stored.maybe(pointer), element.schema)),
    isStored: pointer.in(stored),
  });
}
