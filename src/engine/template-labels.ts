import { getOwn, deepEqual, type Json, type JsonMap } from '../base/json.js';
import { applyEdits } from '../base/patch.js';
import { listAt, mapAt, pathsOverlap, stringAt, valueAt } from '../base/paths.js';
import { quote } from '../base/text.js';
import { SELECTOR, TEMPLATE_LABELS } from '../kubernetes/objects.js';
import type { Requirement } from '../kubernetes/selectors.js';
import type { Change } from '../rules/framework/verdict.js';
import type { Write } from '../rules/framework/write.js';

// The API server refuses a workload whose `spec.selector` does not match the labels of its `spec.template`. So no
// edit may take a template label out of the selector. Workloads are known by those two fields and not by their
// kinds, so that custom ones count too. `cel-template-labels.ts` says the same in CEL.

/** What is left of an edit once the labels that the selector needs are kept, and the changes that were withheld. */
export interface WithLabelsKept {
  edit?: Change;
  withheld: (Change & { warning: string })[];
}

/** An edit of one such label is dropped. An edit of a map around the labels is made, with those labels as they were. */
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
 * Reads a label selector, or a ReplicationController's plain map. Unlike `selectorMatcher` it refuses nothing: the
 * selector is the user's, and may be of any size or shape.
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
