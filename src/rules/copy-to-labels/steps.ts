import { isEveryOrFilter } from '../../base/paths.js';
import { all, any, concat, FALSE, list, of, TRUE, type Expr } from '../../cel/expression.js';
import type { Field } from '../../cel/field.js';
import { hasOtherSpelling, isLabelText } from '../../cel/values.js';
import type { View } from '../../cel/view.js';
import { MAX_LABEL_KEY_LENGTH, MAX_LABEL_LENGTH } from '../../kubernetes/labels.js';
import { LABELS, sameKind, type GroupKind } from '../../kubernetes/objects.js';
import { fieldOfNamespace, type CelContext } from '../framework/cel-context.js';
import type { Action, CelStep } from '../framework/cel-step.js';
import { isListCopy, labelFor, type LabelCopy } from '../framework/label-copy.js';
import { NAMESPACES } from '../framework/namespace.js';
import { MAX_ELEMENTS } from './evaluate-labels.js';

/** Stands for a value that is not its own label, so that only the webhook can handle it. No label holds a `!`. */
const NO_LABEL = of('!');

/** `evaluateLabels` in CEL, for one label or prefix. */
export function copyStep(given: LabelCopy, kind: GroupKind): CelStep {
  const copy = { ...given, isFromNamespace: given.isFromNamespace && !sameKind(kind, NAMESPACES) };
  const { field, encoding, isFromNamespace } = copy;
  const whyWebhook = isAlwaysLabel(copy) ? undefined : `a value to ${encoding === 'raw' ? 'refuse' : 'hash'}`;
  const lookup = { mayNeedWebhook: !!whyWebhook, showsWhenDone: false };
  return {
    field: [...LABELS, copy.label],
    writes: [[...LABELS, copy.label]],
    repairs: true,
    isWebhookOnly: encoding === 'sha224',
    whyWebhook,
    lookup: isFromNamespace && field[1] !== 'name' ? lookup : undefined,
    actions: (cel) => (isListCopy(copy) ? prefixActions(copy, cel) : labelActions(copy, cel)),
  };
}

/** A Namespace's name and labels are valid label values already. */
function isAlwaysLabel({ encoding, isFromNamespace = false, field }: LabelCopy): boolean {
  return encoding !== 'sha224' && isFromNamespace && field[1] !== 'annotations';
}

/** The label for a field's value: "" if it gives none, and `NO_LABEL` if it needs the webhook. */
function labelOf(copy: LabelCopy, source: Field): Expr {
  const labelFrom = (field: Field, text: Expr): Expr => {
    const isOwnLabel = copy.encoding !== 'sha224' && all(isLabelText(text), hasOtherSpelling(field).not);
    return any(text.is('==', ''), isOwnLabel).choose(text, NO_LABEL);
  };
  if (isAlwaysLabel(copy)) return source.text.atMost(MAX_LABEL_LENGTH);
  return source
    .bind('value', (field) => field.text.bind('text', (text) => labelFrom(field, text)))
    .atMost(MAX_LABEL_LENGTH);
}

/** The labels for the values that a path through lists reaches. */
function labelsOf(copy: LabelCopy, object: View): Expr {
  // Kubernetes cannot flatten a list of lists before 1.35, but it can join and split texts.
  const joined = (texts: Expr, count: number): Expr =>
    texts.call('join', 'string', ' ').atMost(count * (MAX_LABEL_LENGTH + 1));
  function walk(view: View): [labels: Expr, count: number] {
    const loop = view.loopFor(copy.field);
    if (!loop) return [labelOf(copy, view.field(copy.field)), 1];
    const [inner, count] = walk(loop.view);
    const each = loop.range.loop(
      'map',
      [loop.element.value],
      loop.isSelected,
      count > 1 ? joined(inner, count) : inner,
    );
    const total = count * view.limit;
    return [count > 1 ? joined(each, total).call('split', 'list', ' ').atMost(total) : each, total];
  }
  return walk(object)[0].each('filter', 'label', 'string', (label) => label.is('!=', ''));
}

function labelActions(copy: LabelCopy, cel: CelContext): Action[] {
  const source = copy.isFromNamespace ? fieldOfNamespace(copy.field, cel) : cel.object.field(copy.field);
  // A call condition cannot see the Namespace, but a cluster-scoped object has none.
  if (!source)
    return [cel.namespaceName.isSet, ...actionsFor(of(''), copy, cel).map(({ when }) => when)].map(
      (when) => ({ when }),
    );
  if (!copy.field.some(isEveryOrFilter)) return actionsFor(labelOf(copy, source), copy, cel);
  return actionsFor(labelsOf(copy, cel.object).maybe(0).orValue('').atMost(MAX_LABEL_LENGTH), copy, cel);
}

function actionsFor(found: Expr, copy: LabelCopy, cel: CelContext): Action[] {
  const path = [...LABELS, copy.label];
  const current = cel.object.field(path);
  const fallback = copy.fallback && labelFor(copy, copy.fallback)?.[1];
  const wanted = fallback ? found.bind('label', (text) => text.is('==', '').choose(fallback, text)) : found;
  const value = cel.share(`${copy.label.split('/').at(-1)}_label`, wanted);
  const isUnset = fallback ? FALSE : value.is('==', '');
  const needsWebhook = isAlwaysLabel(copy) ? FALSE : value.is('==', NO_LABEL);
  return [
    {
      when: all(isUnset.not, any(needsWebhook, current.equals(value).not)),
      edit: { op: 'set', path, value },
      needsWebhook,
    },
    { when: copy.keepWhenUnset ? FALSE : all(isUnset, current.exists), edit: { op: 'remove', path } },
  ];
}

function prefixActions(copy: LabelCopy, cel: CelContext): Action[] {
  const { label: prefix } = copy;
  const labels = cel.share('labels', cel.submitted.field(LABELS).map);
  const found = cel.share('found', labelsOf(copy, cel.object).limited(Math.min(MAX_ELEMENTS, cel.limit)));
  const fallback = copy.fallback && labelFor(copy, copy.fallback)?.[0].slice(prefix.length);
  const names = fallback ? found.size.is('==', 0).choose(list([fallback]), found) : found;
  const keyOf = (name: Expr): Expr => concat('string', prefix, name.atMost(MAX_LABEL_LENGTH));
  const isOff = (name: Expr): Expr =>
    labels.maybe(keyOf(name)).is('!=', of('true').passTo('optional.of', 'optional'));
  const isStale = (each: Expr): Expr => {
    const key = each.limited(MAX_LABEL_KEY_LENGTH);
    return all(
      key.call('startsWith', 'bool', prefix),
      key.call('substring', 'string', prefix.length).in(names).not,
    );
  };
  const missing = cel.share(
    'missing',
    names.each('filter', 'name', 'string', isOff).each('map', 'name', 'string', keyOf),
  );
  const stale = cel.share('stale', labels.limited(cel.limit).each('filter', 'key', 'string', isStale));
  const needsWebhook = NO_LABEL.in(found);
  const mayRemove = copy.keepWhenUnset ? names.size.is('!=', 0) : TRUE;
  const set = { op: 'set', path: LABELS, keys: missing, value: of('true') } as const;
  return [
    { when: any(needsWebhook, missing.isLongerThan(0)), edit: set, needsWebhook },
    { when: all(mayRemove, stale.isLongerThan(0)), edit: { op: 'remove', path: LABELS, keys: stale } },
  ];
}
