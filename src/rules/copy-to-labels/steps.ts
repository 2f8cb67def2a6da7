import { withFilterKeyPaths } from '../../base/elements.js';
import { isEveryOrFilter } from '../../base/paths.js';
import { anyOf, bind, choose } from '../../cel/writer.js';
import { mapOver } from '../../cel/places.js';
import { Search } from '../../cel/search.js';
import { LONGEST_LABEL_KEY } from '../../cel/tests.js';
import { hasOtherSpelling, isLabelText, isScalar } from '../../cel/values.js';
import { LABELS, sameKind, type GroupKind } from '../../kubernetes/objects.js';
import { hasLabels, isUnknown, labelsIn, NONE_MISSING, valueInNamespace } from '../framework/cel-facts.js';
import type { CelStep, CelTarget, CodegenContext } from '../framework/cel-step.js';
import { isListCopy, labelFor, type LabelCopy } from '../framework/label-copy.js';
import { NAMESPACES } from '../framework/namespace.js';
import { MAX_ELEMENTS } from './evaluate-labels.js';

/** The word for a value that only the webhook can make a label of. */
const HARD = '"!"';
/** To tell that a word is the first of its kind, among at most `MAX_ELEMENTS`. */
const DISTINCT_COST = 800;

/** `judgeLabels` for one label or prefix. */
export function copyStep(given: LabelCopy, kind: GroupKind): CelStep {
  const copy = { ...given, isFromNamespace: given.isFromNamespace && !sameKind(kind, NAMESPACES) };
  const { field, encoding, isFromNamespace } = copy;
  const source = isFromNamespace ? field[1] : undefined;
  const isAlwaysValid = encoding !== 'sha224' && source !== undefined && source !== 'annotations';
  return {
    reads: isFromNamespace ? [] : withFilterKeyPaths([field]),
    writes: [[...LABELS, copy.label]],
    repairs: true,
    isWebhookOnly: encoding === 'sha224',
    leaves: isAlwaysValid ? undefined : encoding === 'raw' ? 'a value to refuse' : 'a value to hash',
    ...(source !== undefined &&
      source !== 'name' && {
        lookup: { result: isAlwaysValid ? 'edit' : 'edit-or-unsure', showsWhenDone: false },
      }),
    findings: (context) => (isListCopy(copy) ? listFindings(copy, context) : labelFindings(copy, context)),
  };
}

/** Whether a value gives no label: it is unset, or a list or map. */
function hasNoText(value: string): string {
  return choose(`type(${value})==string`, `${value}==""`, `!${isScalar(value)}`);
}

/** Whether a set value is not its own label. */
function isHard({ encoding }: LabelCopy, { cel }: CodegenContext, value: string): string {
  if (encoding === 'sha224') return 'true';
  return `!${isLabelText(cel, `string(${value})`)} || ${hasOtherSpelling(value)}`;
}

/** The words of a field with lists: each value's label, or `HARD`. */
function wordsOf(copy: LabelCopy, context: CodegenContext, use: (words: string) => string): string {
  const search = new Search(context.cel, []);
  const wordOf = (value: string): string =>
    bind('v', value, choose(hasNoText('v'), '""', choose(isHard(copy, context, 'v'), HARD, 'string(v)')));
  const words = `${search.words([context.object, copy.field], wordOf)}.split(" ").filter(t, t!="")`;
  return choose(search.isTooLong(), context.found.unsure, use(words));
}

function labelTarget(context: CodegenContext, key: string | { code: string }): CelTarget {
  const missing = choose(hasLabels(context.object), `${NONE_MISSING}`, `${LABELS.length}`);
  return typeof key === 'string'
    ? { path: [...LABELS, key], indexes: [], missing }
    : { path: LABELS, key: key.code, indexes: [], missing };
}

function labelFindings(copy: LabelCopy, context: CodegenContext): string {
  const { cel, found, object } = context;
  const current = `${object}.?metadata.?labels[?${cel.text(copy.label)}]`;
  const target = labelTarget(context, copy.label);
  const setTo = (text: string): string =>
    choose(
      `${current}.orValue("")==${text}`,
      found.none,
      found.set(target, () => text),
    );
  const fallback = copy.fallback === undefined ? undefined : labelFor(copy, copy.fallback)?.[1];
  const removal = copy.keepWhenUnset
    ? found.none
    : choose(`${current}.hasValue()`, found.remove(target), found.none);
  const whenUnset = fallback === undefined ? removal : setTo(cel.text(fallback));

  if (copy.field.some(isEveryOrFilter)) {
    const first = choose('size(v)==0', whenUnset, choose(`v[0]==${HARD}`, found.unsure, setTo('v[0]')));
    return wordsOf(copy, context, (words) => bind('v', words, first));
  }
  let whenSet = choose(isHard(copy, context, 'v'), found.unsure, setTo('string(v)'));
  if (!copy.isFromNamespace)
    return bind('v', cel.value(object, copy.field), choose(hasNoText('v'), whenUnset, whenSet));
  if (context.namespace !== 'visible') {
    const unseen = context.namespace === 'trusted' ? found.set(target, () => '') : found.unsure;
    whenSet = choose(isUnknown('v'), unseen, whenSet);
  }
  return bind('v', valueInNamespace(context, copy.field), choose('v==null || v==""', whenUnset, whenSet));
}

function listFindings(copy: LabelCopy, context: CodegenContext): string {
  const { cel, found, object } = context;
  const prefix = cel.text(copy.label);
  const fallback = copy.fallback === undefined ? undefined : labelFor(copy, copy.fallback)?.[0];
  const keys = choose(
    'size(v)==0',
    fallback === undefined ? '[]' : `[${cel.text(fallback)}]`,
    `v.map(t, ${prefix}+t)`,
  );
  const target = labelTarget(context, { code: 'k' });

  const adding = cel.loop('walk', () => {
    cel.extraCost += found.indexed ? DISTINCT_COST : 0;
    const isDone = anyOf([
      'l[?k].orValue("")=="true"',
      found.indexed ? 'size(v)>0 && v.indexOf(v[i])!=i' : 'false',
    ]);
    return choose(
      isDone,
      found.none,
      found.set(target, () => '"true"'),
    );
  });
  const removing = cel.loop('walk', () => {
    cel.extraCost += MAX_ELEMENTS;
    return choose(
      `size(k)>${LONGEST_LABEL_KEY}`,
      found.unsure,
      choose('k in y', found.none, found.remove(target)),
    );
  });
  const isOwned = cel.loop('search', () => `size(k)>${LONGEST_LABEL_KEY} || k.startsWith(${prefix})`);
  const added = mapOver(found, 'y', 'i', 'k', adding.body);
  const joined = choose(
    `size(x)>${removing.limit}`,
    found.unsure,
    found.all(`(${added}+x.map(k, ${removing.body}))`),
  );
  const owned = choose(
    `size(l)>${isOwned.limit}`,
    found.unsure,
    bind('x', `l.filter(k, ${isOwned.body})`, joined),
  );
  const edits = choose(
    copy.keepWhenUnset ? 'size(y)==0' : 'false',
    found.none,
    bind('l', labelsIn(object), owned),
  );
  const isTooMuch = `size(v)>${MAX_ELEMENTS} || size(v)>${adding.limit} || ${HARD} in v`;
  return wordsOf(copy, context, (words) =>
    bind('v', words, choose(isTooMuch, found.unsure, bind('y', keys, edits))),
  );
}
