import { pathCovers, pathsOverlap, type Path } from '../base/paths.js';
import { all, any, concat, FALSE, type Expr } from '../cel/expression.js';
import type { Field } from '../cel/field.js';
import { MAX_LABEL_LENGTH } from '../kubernetes/labels.js';
import { labelKeyAt, LABELS, SELECTOR, TEMPLATE_LABELS } from '../kubernetes/objects.js';
import { hasController, type CelContext } from '../rules/framework/cel-context.js';
import type { Action } from '../rules/framework/cel-step.js';
import { mayBeFoundByLabels, WRITTEN_LABELS_PATH } from './controlled-labels.js';

// `mayEditLabel` and `keepSelectedLabels` in CEL.

/** A policy sorts the record of written labels, at a cost that grows with the square of its entries. */
export const MAX_RECORD_LENGTH = 2000;
const MAX_RECORD_ENTRIES = 40;

/** Whether the object has a controller that finds it by its labels. This is `isFoundByLabels` in CEL. */
export function isControlled({ kind, share, submitted, stored }: CelContext): Expr {
  return mayBeFoundByLabels(kind)
    ? share('is_controlled', any(hasController(submitted), hasController(stored)))
    : FALSE;
}

/** The `key=value` entries in one version's record of the labels that kube-usher wrote. */
export function writtenLabels(cel: CelContext, version: 'submitted' | 'stored'): Expr {
  const entries = cel[version]
    .field(WRITTEN_LABELS_PATH)
    .text.limited(MAX_RECORD_LENGTH)
    .call('split', 'list', ',');
  return cel.share(version === 'stored' ? 'old_record' : 'record', entries).limited(MAX_RECORD_ENTRIES);
}

/** Returns an action without the edits that would set a controller looping, or get a workload refused. */
export function safeguarded(action: Action, cel: CelContext): Action[] {
  const { when, edit, needsWebhook } = action;
  if (!edit) return [action];
  const selector = cel.submitted.field(SELECTOR);
  const withWebhookIf = (test: Expr): Action => ({ ...action, needsWebhook: any(needsWebhook, test) });
  if (pathsOverlap(edit.path, TEMPLATE_LABELS)) return [withWebhookIf(maySelect(selector, edit.path))];
  if (!pathsOverlap(edit.path, LABELS) || !mayBeFoundByLabels(cel.kind)) return [action];

  const key = labelKeyAt(edit.path);
  if (key === undefined) return [withWebhookIf(isControlled(cel))];
  const stored = cel.stored.field(edit.path);
  const wasWritten = concat('string', `${key}=`, stored.value.atMost(MAX_LABEL_LENGTH)).in(
    writtenLabels(cel, 'stored'),
  );
  const isOurs = stored.exists.choose(wasWritten, cel.submitted.field(edit.path).exists.not);
  const isWithheld = cel.share(`${key}_is_withheld`, all(isControlled(cel), isOurs.not));
  const isEntry = (entry: Expr): Expr =>
    entry.atMost(MAX_RECORD_LENGTH).call('startsWith', 'bool', `${key}=`);
  const isRecorded = writtenLabels(cel, 'submitted').each('exists', 'entry', 'string', isEntry);
  // A ReplicaSet's selector may ask that the label be absent.
  const hasExpressions = cel.kind.kind === 'ReplicaSet' ? selector.at('matchExpressions').isSet : FALSE;
  return [
    { ...withWebhookIf(all(isControlled(cel), hasExpressions)), when: all(when, isWithheld.not) },
    { when: all(isWithheld, isRecorded, when), edit: { op: 'unrecord', path: edit.path }, needsWebhook },
  ];
}

/** Whether a workload's selector may depend on the template labels at a path. Only the webhook can keep those. */
function maySelect(selector: Field, path: Path): Expr {
  const key = path[TEMPLATE_LABELS.length];
  if (typeof key !== 'string' || !pathCovers(TEMPLATE_LABELS, path)) return selector.is('map');
  // A ReplicationController's selector is a plain map of labels.
  const isInPlainMap = selector.at('matchLabels').schema.type !== 'map' && selector.at(key).exists;
  return any(isInPlainMap, selector.at('matchLabels', key).exists, selector.at('matchExpressions').isSet);
}
