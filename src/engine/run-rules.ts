import type { JsonMap } from '../base/json.js';
import { applyEdits, type Applied, type PatchOperation } from '../base/patch.js';
import { formatPath } from '../base/paths.js';
import { quote, quoteName } from '../base/text.js';
import { LookupError } from '../rules/lookups.js';
import { PHASES, type Phase } from '../rules/phase.js';
import type { Change, Denial, Verdict, Write } from '../rules/rule.js';
import type { Rule } from './compile-rule.js';
import { isFoundByLabels, recordEdits } from './controlled-labels.js';
import type { RuleSet } from './rule-set.js';
import { whyHarmful } from './safeguards.js';
import { whySkipped, type Skip } from './scope.js';

/** `would-patch` and `would-deny` are warn mode's. */
export type Outcome = 'skipped' | 'unchanged' | 'patched' | 'denied' | 'would-patch' | 'would-deny';

/** What one rule made of the object. */
export interface Step extends Verdict, Pick<Skip, 'needsVersion'> {
  rule: Rule;
  outcome: Outcome;
  edits: Change[];
  /** What the rule wanted, and would have done harm. */
  withheld?: Change[];
  warnings: string[];
}

/** What the rules made of one write. With a denial, nothing is changed. */
export interface Result {
  /** The object after every enforced rule. It shares what is unchanged with the submitted one. */
  object: JsonMap;
  patch: PatchOperation[];
  steps: Step[];
  denial?: Denial;
}

export interface RunOptions {
  phases?: readonly Phase[];
  /** The webhook's own namespace, which the registration leaves out. */
  installNamespace?: string;
}

/** Runs the rules for an object's kind, each on the result of the last. */
export async function runRules(ruleSet: RuleSet, write: Write, options: RunOptions = {}): Promise<Result> {
  const { phases = PHASES, installNamespace } = options;
  const target = ruleSet.targetFor(write);
  const result: Result = { object: write.submitted, patch: [], steps: [] };

  for (const rule of target?.rules ?? []) {
    if (!phases.includes(rule.phase)) continue;
    const skip = whySkipped(rule, target?.version, write, installNamespace);
    if (skip) {
      result.steps.push(skipped(rule, skip));
    } else if (rule.mode === 'warn') {
      result.steps.push(await rehearse(rule, result.object, write));
    } else {
      const { step, object, patch } = carryOut(
        rule,
        result.object,
        await rule.judge(result.object, write),
        write,
      );
      result.steps.push(step);
      result.object = object;
      result.patch = result.patch.concat(patch);
      if (step.denial) result.denial = mergeDenials(result.denial, step.denial);
      // Validators go on, so that the user learns of every field at once.
      if (step.denial && rule.phase === 'mutate') break;
    }
  }
  if (result.denial) return { ...result, object: write.submitted, patch: [] };
  return isFoundByLabels(write) ? withRecord(result, write) : result;
}

function skipped(rule: Rule, { reason, needsVersion }: Skip): Step {
  const warnings = needsVersion === undefined ? [] : [reason];
  return { rule, outcome: 'skipped', reason, needsVersion, edits: [], warnings };
}

function withRecord(result: Result, write: Write): Result {
  const enforced = result.steps.filter(({ rule }) => rule.mode === 'enforce');
  const made = enforced.flatMap(({ edits }) => edits);
  const withheld = enforced.flatMap((step) => step.withheld ?? []);
  const applied = applyEdits(result.object, recordEdits(write, made, withheld));
  return 'blocked' in applied
    ? result
    : { ...result, ...applied, patch: [...result.patch, ...applied.patch] };
}

function carryOut(rule: Rule, before: JsonMap, verdict: Verdict, write: Write): Applied & { step: Step } {
  const { reason, denial, missingLookups } = verdict;
  const step: Step = { rule, outcome: 'unchanged', reason, edits: [], warnings: [], denial, missingLookups };
  const untouched = { step, object: before, patch: [] };
  if (denial) {
    step.outcome = 'denied';
    return untouched;
  }
  const edits: Change[] = [];
  const warnings: string[] = [];
  for (const edit of verdict.edits ?? []) {
    const harm = whyHarmful(edit, write);
    (harm === undefined ? edits : (step.withheld ??= [])).push(edit);
    const warning = harm ?? edit.warning;
    if (warning !== undefined) warnings.push(warning);
  }
  const applied = applyEdits(before, edits);
  if ('blocked' in applied) {
    step.reason = `${formatPath(applied.blocked)} cannot be written: a parent of it is not a map, or its list is too short`;
    step.warnings = [step.reason];
    return untouched;
  }
  if (edits.length > 0) step.outcome = 'patched';
  step.edits = edits;
  step.warnings = warnings.concat(verdict.warnings ?? []);
  return { step, object: applied.object, patch: applied.patch };
}

/** Warn mode: says what the rule would do, and holds nothing up, even when its lookups fail. */
async function rehearse(rule: Rule, object: JsonMap, write: Write): Promise<Step> {
  try {
    const { step } = carryOut(rule, object, await rule.judge(object, write), write);
    if (step.denial)
      return { ...step, outcome: 'would-deny', warnings: [`would deny: ${step.denial.message}`] };
    if (step.edits.length === 0) return step;
    return {
      ...step,
      outcome: 'would-patch',
      warnings: step.edits.map((edit) => `would ${describeEdit(edit)}`),
    };
  } catch (error) {
    if (!(error instanceof LookupError)) throw error;
    return {
      rule,
      outcome: 'skipped',
      reason: error.message,
      edits: [],
      warnings: [`was not tried: ${error.message}`],
    };
  }
}

/** `set PATH to VALUE` or `remove PATH`, for a user to read. */
export function describeEdit({ path, value, described }: Change): string {
  if (value === undefined) return `remove ${formatPath(path)}`;
  return `set ${formatPath(path)} to ${described ?? (typeof value === 'string' ? quoteName(value) : quote(value))}`;
}

/** A denial with its own message wins, since it was chosen so that clients do not see a 422. */
function mergeDenials(first: Denial | undefined, next: Denial): Denial {
  if (first && !first.causes) return first;
  if (!first?.causes || !next.causes) return next;
  return { message: `${first.message}, ${next.message}`, causes: [...first.causes, ...next.causes] };
}
