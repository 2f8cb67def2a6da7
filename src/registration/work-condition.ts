import { groupBy } from '../base/multimap.js';
import { formatPath, type Path } from '../base/paths.js';
import { changesAny } from '../cel/changes.js';
import { all, any, concat, FALSE, TRUE, variable, type Expr } from '../cel/expression.js';
import { Field } from '../cel/field.js';
import { withoutGuards, isTooLarge, orTooLarge, walkLimit } from '../cel/limits.js';
import { anyInTables } from '../cel/tables.js';
import { elementName, isSelectedBy, listPrefix } from '../cel/view.js';
import { safeActionsOf, stepApplies } from '../engine/cel-steps.js';
import { UNKNOWN_TYPE } from '../kubernetes/field-type.js';
import { isImmutable, type CelContext } from '../rules/framework/cel-context.js';
import type { CelStep } from '../rules/framework/cel-step.js';
import { deriveContext, Locals, namespaceView } from './cel-context.js';

// The half of a call condition that tells whether an object conforms.

/** The lists that a step walks first, each as a path that ends in `[*]` or `[name=x]`. */
export function listsOf({ field, otherLists = [] }: CelStep): Path[] {
  const prefix = listPrefix(field);
  return prefix ? [prefix, ...otherLists] : [];
}

/** A variable for the elements of some lists. It has their type if they all have the same. */
export function elementOf(lists: readonly Path[], { submitted }: CelContext): Field {
  const [type = UNKNOWN_TYPE, ...others] = lists.map((path) =>
    submitted.field(path.slice(0, -1)).schema.child(),
  );
  return Field.of(
    variable(elementName(lists[0] ?? [])),
    others.every((other) => other === type) ? type : UNKNOWN_TYPE,
  );
}

/**
 * Returns tests for whether any of a rule's steps may have work for the webhook, each of which counts only where its
 * `applies` holds. For a step whose edits are `trusted` to a policy, they look only for what would stop the policy.
 */
export function workOf(
  steps: readonly CelStep[],
  cel: CelContext,
  trusted: readonly CelStep[] = [],
): { applies: Expr; test: Expr }[] {
  const work = groupBy(steps, (step) => stepApplies(step, cel).fingerprint()).map((same) => {
    const walks = groupBy(same, (step, index) => listsOf(step).map(formatPath).join() || String(index));
    const terms = walks.map((walk) =>
      trusted.includes(walk[0]) ? stopsPolicy(walk[0], cel) : atAnyPlace(walk, listsOf(walk[0]), cel),
    );
    return { applies: stepApplies(same[0], cel), test: anyInTables(...terms) };
  });
  return [...work, { applies: TRUE, test: mayRestore(steps, cel) }];
}

/** Walks some lists once for all the steps in them. */
function atAnyPlace(steps: readonly CelStep[], lists: readonly Path[], cel: CelContext): Expr {
  const [prefix] = lists;
  if (!prefix) return anyInTables(...steps.map((step) => atOnePlace(step, cel)));
  const element = elementOf(lists, cel);
  const inner = deriveContext(cel, {
    object: cel.object.within(prefix, element),
    submitted: cel.submitted.within(prefix, element),
    stored: cel.stored.within(prefix, Field.ABSENT),
    isStored: FALSE,
  });
  const nextLists = ({ field }: CelStep): Path[] =>
    [listPrefix(field, prefix.length)].filter((path) => path !== undefined);
  const nested = groupBy(steps, (step) => nextLists(step).map(formatPath).join());
  const test = all(
    isSelectedBy(prefix.at(-1), element),
    any(...nested.map((same) => atAnyPlace(same, nextLists(same[0]), inner))),
  );
  const elements = concat('list', ...lists.map((path) => cel.submitted.field(path.slice(0, -1)).list));
  // A list gets the lower limit if a policy may edit its elements, or if another list is walked inside it.
  const isWalked = steps.some(
    (step) =>
      nextLists(step).length > 0 || (!step.isWebhookOnly && listsOf(step)[0]?.length === prefix.length),
  );
  return elements.bind(`${element.value.name}s`, (range) =>
    orTooLarge(
      range.limited(isWalked ? walkLimit(cel.limit) : cel.limit).loop('exists', [element.value], test),
    ),
  );
}

function atOnePlace(step: CelStep, cel: CelContext): Expr {
  const locals = new Locals();
  const actions = safeActionsOf(step, { ...cel, share: (name, value) => locals.share(name, value) });
  return orTooLarge(locals.define(any(...actions.map(({ when }) => orTooLarge(when)))));
}

/** Whether a policy would leave a step's edits unmade, whatever the Namespace holds. */
function stopsPolicy(step: CelStep, cel: CelContext): Expr {
  const actions = safeActionsOf(step, { ...cel, namespace: namespaceView(cel.limit) });
  const isLeft = any(...actions.map(({ when, needsWebhook }) => all(!step.lookup && when, needsWebhook)));
  return any(isTooLarge(...actions.map(({ when }) => when), isLeft), withoutGuards(isLeft));
}

/** Whether an update changes an immutable field that the webhook may have to put back. */
function mayRestore(steps: readonly CelStep[], cel: CelContext): Expr {
  const isFixed = ({ restores, field }: CelStep): Expr => (restores ? isImmutable(field, cel) : FALSE);
  const terms = groupBy(steps, (step) => isFixed(step).fingerprint()).map((same) =>
    all(
      isFixed(same[0]),
      changesAny(
        same.flatMap(({ writes }) => writes),
        cel,
      ),
    ),
  );
  return all(cel.isCreate.not, any(...terms));
}
