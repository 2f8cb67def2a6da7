import { isEveryOrFilter, pathsOverlap, type Path } from '../base/paths.js';
import { all, any, FALSE, type Expr } from '../cel/expression.js';
import type { View } from '../cel/view.js';
import type { GroupKind } from '../kubernetes/objects.js';
import { hasController, type CelContext } from '../rules/framework/cel-context.js';
import { webhookStep, type Action, type CelEdit, type CelStep } from '../rules/framework/cel-step.js';
import { isControlled, safeguarded } from './cel-safeguards.js';
import { writtenPaths } from './conflicts.js';
import { isMirrorPodRequest, writesPodSpec } from './mirror-pods.js';
import type { Rule } from './rule.js';
import { CONTROLLER_IDENTITY_PATHS, podTemplatesOf } from './safeguards.js';

// A rule's CEL steps, with the safeguards that the engine adds to every rule.

/** Returns a rule's steps. A rule with no CEL of its own has one, which always calls the webhook. */
export function stepsOf(rule: Rule, kind: GroupKind): CelStep[] {
  const steps = rule.steps?.(kind) ?? [
    { ...webhookStep(writtenPaths(rule), 'a rule with no CEL'), repairs: true },
  ];
  const editsTemplate = ({ field, writes }: CelStep): boolean =>
    field.length > 0 &&
    writes.length > 0 &&
    podTemplatesOf(rule, kind).some((path) => pathsOverlap(path, field));
  return steps.map((step) =>
    editsTemplate(step)
      ? { ...step, applies: (cel) => all(step.applies?.(cel), hasController(cel.object).not) }
      : step,
  );
}

/** Whether a step may do anything with an object. */
export function stepApplies(step: CelStep, cel: CelContext): Expr {
  const changesIdentity =
    !step.isWebhookOnly && CONTROLLER_IDENTITY_PATHS.some((path) => pathsOverlap(path, step.field));
  const isMirrorPod = writesPodSpec(step, cel.kind) ? isMirrorPodRequest(cel) : FALSE;
  return all(step.applies?.(cel), isMirrorPod.not, changesIdentity && isControlled(cel).not);
}

/** Returns a step's actions at one place, under the engine's safeguards. */
export function safeActionsOf(step: CelStep, cel: CelContext): (Action & { needsWebhook: Expr })[] {
  const actions = step.actions(cel).flatMap((action) => safeguarded(action, cel));
  return actions.flatMap((action) => {
    const parents = action.edit ? parentsOf(action.edit, cel.submitted) : [];
    const needsWebhook = any(action.needsWebhook, ...parents.map(({ isWrong }) => isWrong));
    return action.when.value === false ? [] : [{ ...action, needsWebhook }];
  });
}

/** A map or list on the way to an edit. */
interface Parent {
  path: Path;
  type: 'map' | 'list';
  /** Whether the patch must create it first. */
  isMissing: Expr;
  /** Whether it is in the way, as a string is where a map should be. The engine then warns, and makes no edit. */
  isWrong: Expr;
}

/** Returns the parents of an edit, the outermost first. Those outside the list element that it is in are left out. */
export function parentsOf({ op, path, keys }: CelEdit, object: View): Parent[] {
  const end = op === 'append' || keys ? path.length + 1 : path.length;
  const depths = op === 'set' || op === 'append' ? [...Array(end).keys()] : [];
  return depths.slice(Math.max(1, path.findLastIndex(isEveryOrFilter) + 1)).map((depth): Parent => {
    const field = object.field(path.slice(0, depth));
    const type =
      typeof path[depth] === 'number' || (op === 'append' && depth === path.length) ? 'list' : 'map';
    // A patch creates maps, but no element of a list.
    const mustExist = path.slice(depth - 1).some((step) => typeof step !== 'string');
    const [isMissing, isWrong] = mustExist
      ? [FALSE, field.is(type).not]
      : [field.isSet.not, field.isOtherThan(type)];
    return { path: path.slice(0, depth), type, isMissing, isWrong };
  });
}
