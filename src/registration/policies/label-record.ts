import { all, any, concat, FALSE, map, TRUE, variable, type Expr } from '../../cel/expression.js';
import { withoutGuards } from '../../cel/limits.js';
import { isControlled, MAX_RECORD_LENGTH, writtenLabels } from '../../engine/cel-safeguards.js';
import { WRITTEN_LABELS_PATH as path } from '../../engine/controlled-labels.js';
import { MAX_LABEL_KEY_LENGTH, MAX_LABEL_LENGTH } from '../../kubernetes/labels.js';
import { labelKeyAt } from '../../kubernetes/objects.js';
import type { CelContext } from '../../rules/framework/cel-context.js';
import type { PolicyEdit, PolicyStep } from './earlier-steps.js';

/** The length of an entry, for the cost of sorting. One may be longer, but the whole record is limited. */
const ENTRY_LENGTH = MAX_LABEL_KEY_LENGTH + MAX_LABEL_LENGTH;
const TITLE = 'The record of the labels that kube-usher wrote on an object that has a controller';

/** `writtenLabelsEdits` in CEL: the step that brings the record of written labels up to date after the others. */
export function recordStep(steps: readonly PolicyStep[], proceeds: Expr, cel: CelContext): PolicyStep {
  const [keys, added]: [Expr[], Expr[]] = [[], []];
  for (const { edits, doneBy } of steps)
    for (const { path: edited, value, isDue } of edits) {
      const key = labelKeyAt(edited);
      if (key === undefined) continue;
      const isMade = all(doneBy !== 'trusted' && proceeds, isDue);
      keys.push(isMade.listOf(key));
      if (value) added.push(isMade.listOf(concat('string', `${key}=`, value.atMost(MAX_LABEL_LENGTH))));
    }
  const edited = cel.share('edited_labels', concat('list', ...keys));
  const before = withoutGuards(
    cel.isCreate.choose(writtenLabels(cel, 'submitted'), writtenLabels(cel, 'stored')),
  );
  const kept = before.each('filter', 'entry', 'string', (entry) =>
    all(entry.is('!=', ''), entry.atMost(MAX_RECORD_LENGTH).call('split', 'list', '=').get(0).in(edited).not),
  );
  const text = sorted(concat('list', kept, ...added)).call('join', 'string', ',');
  const record = cel.share('new_record', text.atMost(2 * MAX_RECORD_LENGTH + keys.length * ENTRY_LENGTH));
  const differs = all(
    edited.isLongerThan(0),
    withoutGuards(isControlled(cel)),
    record.differsFrom(cel.submitted.field(path).text),
  );
  const isChanged = cel.share('record_changes', differs.commented(TITLE));
  const edits: PolicyEdit[] = [
    { op: 'set', path, value: record, isDue: all(isChanged, record.is('!=', '')) },
    { op: 'remove', path, isDue: all(isChanged, record.is('==', '')) },
  ];
  const step = { field: path, writes: [path], actions: () => [] };
  return { step, title: TITLE, doneBy: 'trusted', edits, needsWebhook: FALSE };
}

/** Kubernetes has no `sort` before 1.35, so this puts each text at the position that is the count of those before it. */
function sorted(texts: Expr): Expr {
  const [index, text] = [variable('index', 'int'), variable('text', 'string', ENTRY_LENGTH)];
  const [at, other] = [variable('at', 'int'), variable('other', 'string', ENTRY_LENGTH)];
  const isBefore = any(other.is('<', text), all(other.is('==', text), at.is('<', index)));
  return texts.bind('texts', (unsorted) => {
    const position = unsorted.loop('transformList', [at, other], isBefore, at).size;
    const byPosition = unsorted.loop('transformMapEntry', [index, text], TRUE, map([position, text]));
    return byPosition.bind('byPosition', (each) =>
      unsorted.loop('transformList', [index, text], TRUE, each.get(index)),
    );
  });
}
