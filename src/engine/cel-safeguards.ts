import { pathsOverlap } from '../base/paths.js';
import { bind, celString, choose } from '../cel/writer.js';
import { labelKeyAt, LABELS, type GroupKind } from '../kubernetes/objects.js';
import { byController, labelsIn, STORED } from '../rules/framework/cel-facts.js';
import type { CelTarget, CodegenContext } from '../rules/framework/cel-step.js';
import { mayBeFoundByLabels, WRITTEN_LABELS } from './controlled-labels.js';
import { CONTROLLER_IDENTITY_PATHS } from './safeguards.js';

// `whyHarmful` and `mayEditLabel` in CEL. Each step sees to the fields that an update cannot change.

/** A policy sorts the record of written labels, at a cost that grows with the square of its entries. */
const MAX_RECORD_LENGTH = 2000;
const MAX_RECORD_ENTRIES = 40;
const LABEL_GUARD_COST = 3000;

/** A controller made or holds the object if it is named in either of these. */
export const BOTH_VERSIONS = ['object', STORED];

/** The record of the labels that we wrote on an object, as its text. */
export function recordIn(root: string): string {
  return `string(${root}.?metadata.?annotations[?${celString(WRITTEN_LABELS)}].orValue(""))`;
}

/** Where a label that was withheld is found as removed, so that a policy can take it off the record. */
export const WITHHELD = ['withheld'];

/** The scene, with findings that leave out the edits which would set a controller spinning. */
export function safeguarded(context: CodegenContext, kind: GroupKind): CodegenContext {
  if (!mayBeFoundByLabels(kind)) return context;
  const { found, cel } = context;

  function guard(target: CelTarget, edit: string): string {
    const fixedKey = labelKeyAt(target.path);
    const key = fixedKey === undefined ? target.key : cel.text(fixedKey);
    if (key !== undefined && pathsOverlap(target.path, LABELS))
      return bind('z', edit, byController(context, BOTH_VERSIONS, controlledLabel(context, kind, key), 'z'));
    const isKnownBy = CONTROLLER_IDENTITY_PATHS.some((path) => pathsOverlap(path, target.path));
    return isKnownBy ? byController(context, BOTH_VERSIONS, found.none, edit) : edit;
  }

  return {
    ...context,
    found: {
      ...found,
      set: (target, value) => guard(target, found.set(target, value)),
      remove: (target) => guard(target, found.remove(target)),
      append: (target, elements, most) => guard(target, found.append(target, elements, most)),
    },
  };
}

/** What becomes of the edit `z` of a controlled object's label. */
function controlledLabel({ cel, found }: CodegenContext, { kind }: GroupKind, key: string): string {
  cel.extraCost += LABEL_GUARD_COST;
  const isTooMuch = [
    `q.exists(r, size(r)>${MAX_RECORD_LENGTH} || size(r.split(","))>${MAX_RECORD_ENTRIES})`,
    // Its selector may ask that the label be absent.
    ...(kind === 'ReplicaSet' ? ['object.?spec.?selector.?matchExpressions.hasValue()'] : []),
  ].join(' || ');
  const stored = labelsIn(STORED);
  const isOurs = `(${key}+"="+${stored}[${key}]) in q[1].split(",")`;
  const mayEdit = choose(`${key} in ${stored}`, isOurs, `!(${key} in ${labelsIn('object')})`);
  const isOnRecord = `(","+q[0]).contains(","+${key}+"=")`;
  const withheld = choose(
    isOnRecord,
    found.remove({ path: WITHHELD, indexes: [], key, missing: '' }),
    found.none,
  );
  const finding = choose(isTooMuch, found.unsure, choose(mayEdit, 'z', withheld));
  return bind('q', `[${BOTH_VERSIONS.map(recordIn).join()}]`, finding);
}
