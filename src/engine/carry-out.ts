import type { JsonMap } from '../base/json.js';
import { applyEdits, type Applied } from '../base/patch.js';
import { formatPath, type Path } from '../base/paths.js';
import { quote, quoteName } from '../base/text.js';
import type { Change, Verdict, Write } from '../rules/rule.js';
import type { Rule } from './compile-rule.js';
import { unlessGuessed } from './placeholders.js';
import { whyHarmful } from './safeguards.js';
import type { Skip } from './scope.js';
import { keepSelectedLabels } from './template-labels.js';

/** `would-patch` and `would-deny` are warn mode's. */
export type Outcome = 'skipped' | 'unchanged' | 'patched' | 'denied' | 'would-patch' | 'would-deny';

/** What one rule made of the object. */
export interface Step extends Verdict, Pick<Skip, 'needsVersion'> {
  rule: Rule;
  outcome: Outcome;
  edits: Change[];
  /** What the rule wanted and would have done harm, each with a warning that says why. */
  withheld?: (Change & { warning: string })[];
  warnings: string[];
}

/** Has a rule judge an object, and makes those of its edits that are harmless. */
export async function carryOut(rule: Rule, object: JsonMap, write: Write): Promise<Applied & { step: Step }> {
  const step: Step = { rule, outcome: 'unchanged', reason: '', edits: [], warnings: [] };
  const done = { step, object, patch: [] };
  for (const judge of Array.isArray(rule.judge) ? rule.judge : [rule.judge]) {
    const verdict = judge(done.object, withUndecided(write, step.undecided));
    add(
      done,
      unlessGuessed(verdict instanceof Promise ? await verdict : verdict, rule, done.object, write),
      write,
    );
  }
  return done;
}

/** The write as later rules must see it, once some paths are left open. */
export function withUndecided(write: Write, paths?: readonly Path[]): Write {
  return paths ? { ...write, undecided: [...(write.undecided ?? []), ...paths] } : write;
}

function add(done: Applied & { step: Step }, verdict: Verdict, write: Write): void {
  const { step } = done;
  let { reason } = verdict;
  if (verdict.missingLookups) step.missingLookups = verdict.missingLookups;
  if (verdict.undecided) step.undecided = [...(step.undecided ?? []), ...verdict.undecided];
  if (verdict.denial) {
    step.outcome = 'denied';
    step.denial = verdict.denial;
  } else {
    const { edits, warnings } = harmless(verdict.edits ?? [], done, write);
    const applied = applyEdits(done.object, edits);
    if ('blocked' in applied) {
      reason = `${formatPath(applied.blocked)} cannot be written: a parent of it is not a map, or its list is too short`;
      step.warnings.push(reason);
    } else {
      if (edits.length > 0) step.outcome = 'patched';
      pushAll(step.edits, edits);
      pushAll(step.warnings, warnings);
      pushAll(step.warnings, verdict.warnings);
      done.object = applied.object;
      pushAll(done.patch, applied.patch);
    }
  }
  step.reason += step.reason === '' ? reason : `; ${reason}`;
}

/** Quicker than `concat`, and unlike a spread it takes a list of any length. */
function pushAll<Item>(list: Item[], items: readonly Item[] = []): void {
  for (const item of items) list.push(item);
}

function harmless(
  wanted: Change[],
  { step, object }: Applied & { step: Step },
  write: Write,
): { edits: Change[]; warnings: string[] } {
  const edits: Change[] = [];
  const warnings: string[] = [];
  for (const change of wanted) {
    const harm = whyHarmful(change, write);
    const { edit, withheld } =
      harm === undefined
        ? keepSelectedLabels(change, object, write)
        : { edit: undefined, withheld: [{ ...change, warning: harm }] };
    if (edit) edits.push(edit);
    if (edit?.warning !== undefined) warnings.push(edit.warning);
    for (const each of withheld) {
      (step.withheld ??= []).push(each);
      warnings.push(each.warning);
    }
  }
  return { edits, warnings };
}

/** Warn mode's account of a step: what the rule would have done. */
export function asRehearsal(step: Step): Step {
  if (step.denial)
    return { ...step, outcome: 'would-deny', warnings: [`would deny: ${step.denial.message}`] };
  if (step.edits.length === 0) return step;
  return {
    ...step,
    outcome: 'would-patch',
    warnings: [
      ...step.edits.map((edit) => `would ${describeEdit(edit)}`),
      ...(step.withheld ?? []).map(({ warning }) => warning),
    ],
  };
}

/** `set PATH to VALUE`, `add VALUE at PATH` or `remove PATH`, for a user to read. */
export function describeEdit({ path, value, described, inserts }: Change): string {
  if (value === undefined) return `remove ${formatPath(path)}`;
  const text = described ?? (typeof value === 'string' ? quoteName(value) : quote(value));
  return inserts ? `add ${text} at ${formatPath(path)}` : `set ${formatPath(path)} to ${text}`;
}
