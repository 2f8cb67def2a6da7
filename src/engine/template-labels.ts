import { getOwn, deepEqual, type Json, type JsonMap } from '../base/json.js';
import { applyEdits } from '../base/patch.js';
import { listAt, mapAt, pathsOverlap, stringAt, valueAt } from '../base/paths.js';
import { quote } from '../base/text.js';
import { SELECTOR, TEMPLATE_LABELS } from '../kubernetes/objects.js';
import type { Requirement } from '../kubernetes/selectors.js';
import type { Change } from '../rules/framework/verdict.js';
import type { Write } from '../rules/framework/write.js';

// The API server rejects a workload whose `spec.selector` does not match the labels of its `spec.template`, so no edit
// may break that match. Workloads are recognized by those two fields rather than by kind, which covers custom resources
// too. A policy leaves such an edit to the webhook.

/** The part of an edit that is safe to apply, if any, and the label changes that were withheld from it. */
export interface WithLabelsKept {
  edit?: Change;
  withheld: (Change & { warning: string })[];
}

/**
 * Removes from an edit any change that would stop the template's labels from matching the selector. An edit of one such
 * label is dropped. An edit of an enclosing map is kept, with those labels restored to their earlier values.
 */
export function keepSelectedLabels(edit: Change, object: JsonMap, write: Write): WithLabelsKept {
  const applied = pathsOverlap(edit.path, TEMPLATE_LABELS) ? applyEdits(object, [edit]) : undefined;
  if (!applied || 'blocked' in applied) return { edit, withheld: [] };
  const [before, after] = [mapAt(object, TEMPLATE_LABELS), mapAt(applied.object, TEMPLATE_LABELS)];
  const requirements = requirementsOf(write.finalSelector ?? valueAt(write.submitted, SELECTOR));
  const alreadyUnmet = unmetKeys(requirements, before);
  const keys = [...unmetKeys(requirements, after)].filter((key) => !alreadyUnmet.has(key));
  if (keys.length === 0) return { edit, withheld: [] };

  const withheld = keys.map((key) => ({
    path: [...TEMPLATE_LABELS, key],
    value: getOwn(after, key),
    warning: Object.hasOwn(before, key)
      ? `template label ${quote(key)} is left as it is: the ${write.kind}'s selector needs it`
      : `template label ${quote(key)} is not added: the ${write.kind}'s selector rules it out`,
  }));
  const restored = applyEdits(
    applied.object,
    keys.map((key) => ({ path: [...TEMPLATE_LABELS, key], value: getOwn(before, key) })),
  );
  const value = valueAt('blocked' in restored ? object : restored.object, edit.path);
  return deepEqual(value, valueAt(object, edit.path)) ? { withheld } : { edit: { ...edit, value }, withheld };
}

/**
 * Parses a label selector, or a ReplicationController's plain map of labels. Unlike `selectorMatcher` it never throws,
 * because the selector comes from the user's object and may have any size or shape.
 */
function requirementsOf(selector: Json | undefined): Requirement[] {
  const equalities = [mapAt(selector, []), mapAt(selector, ['matchLabels'])]
    .flatMap((labels) => Object.entries(labels))
    .filter(([, value]) => typeof value === 'string')
    .map(([key, value]) => ({ key, values: new Set([value]), negated: false }));
  const expressions = listAt(selector, ['matchExpressions']).map((expression) => {
    const operator = stringAt(expression, ['operator']);
    return {
      key: stringAt(expression, ['key']),
      values: ['In', 'NotIn'].includes(operator) ? new Set(listAt(expression, ['values'])) : undefined,
      negated: ['NotIn', 'DoesNotExist'].includes(operator),
    };
  });
  return [...equalities, ...expressions];
}

function unmetKeys(requirements: readonly Requirement[], labels: JsonMap): Set<string> {
  const unmet = requirements.filter(({ key, values, negated }) => {
    const value = getOwn(labels, key);
    return (typeof value === 'string' && (values?.has(value) ?? true)) === negated;
  });
  return new Set(unmet.map(({ key }) => key));
}
