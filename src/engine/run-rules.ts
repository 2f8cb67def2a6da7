import { sameContent, type JsonMap } from '../base/json.js';
import { applyEdits, type PatchOperation } from '../base/patch.js';
import { pathsOverlap, valueAt } from '../base/paths.js';
import { labelKeyAt, SELECTOR, TEMPLATE_LABELS } from '../kubernetes/objects.js';
import { LookupError } from '../rules/lookups.js';
import { PHASES, type Phase } from '../rules/phase.js';
import type { Denial, Write } from '../rules/rule.js';
import { asRehearsal, carryOut, withUndecided, type Step } from './carry-out.js';
import type { Rule } from './compile-rule.js';
import { isFoundByLabels, recordEdits } from './controlled-labels.js';
import { mayWrite } from './placeholders.js';
import type { RuleSet, Target } from './rule-set.js';
import { whySkipped, type Skip } from './scope.js';

/** What the rules made of one write. With a denial, nothing is changed. */
export interface Result {
  /** The object after every enforced rule. It shares what is unchanged with the submitted one. */
  object: JsonMap;
  patch: PatchOperation[];
  steps: Step[];
  denial?: Denial;
}

/** Which phases run, both unless given, and where none does. */
export interface RunOptions {
  phases?: readonly Phase[];
  /** The webhook's own namespace, which the registration leaves out. */
  installNamespace?: string;
}

/** Each round must act on what the last wrote, so a rule set that loads needs far fewer. */
const MAX_ROUNDS = 5;

/** Runs the rules for an object's kind, each on the result of the last. */
export async function runRules(ruleSet: RuleSet, write: Write, options: RunOptions = {}): Promise<Result> {
  const result = await runPhases(ruleSet, write, options);
  const finalSelector = valueAt(result.object, SELECTOR);
  // Which template labels must be kept depends on the selector, so rules that change both run again with the new one.
  const changesBoth =
    result.patch.length > 0 &&
    !sameContent(finalSelector, valueAt(write.submitted, SELECTOR)) &&
    result.steps.some(({ rule }) => rule.writes.some((path) => pathsOverlap(path, TEMPLATE_LABELS)));
  return changesBoth ? runPhases(ruleSet, { ...write, finalSelector: finalSelector ?? {} }, options) : result;
}

async function runPhases(ruleSet: RuleSet, write: Write, options: RunOptions): Promise<Result> {
  const { phases = PHASES, installNamespace } = options;
  const target = ruleSet.targetFor(write);
  const result: Result = { object: write.submitted, patch: [], steps: [] };
  if (!target) return result;
  let current = write;

  async function attempt(rule: Rule, within: Target): Promise<Step> {
    const pending = whySkipped(rule, within, result.object, current, installNamespace);
    const skip = pending instanceof Promise ? await pending : pending;
    if (skip?.isUncertain && rule.mode === 'enforce') current = withUndecided(current, mayWrite(rule, write));
    if (skip) return skipped(rule, skip);
    const { step, object, patch } = await carryOut(rule, result.object, current);
    if (rule.mode === 'warn') return asRehearsal(step);
    current = withUndecided(current, step.undecided);
    result.object = object;
    result.patch = result.patch.concat(patch);
    if (step.denial) result.denial = mergeDenials(result.denial, step.denial);
    return step;
  }

  async function run(phase: Phase, within: Target): Promise<Step[]> {
    const steps: Step[] = [];
    for (const rule of within.rules) {
      if (rule.phase !== phase) continue;
      const step = attempt(rule, within);
      steps.push(await (rule.mode === 'warn' ? step.catch((error: unknown) => notTried(rule, error)) : step));
      // Validators go on, so that the user learns of every field at once.
      if (result.denial && phase === 'mutate') break;
    }
    return steps;
  }

  for (const phase of PHASES) {
    if (result.denial || !phases.includes(phase)) continue;
    let steps = await run(phase, target);
    result.steps.push(...steps);
    for (let round = 1; round < MAX_ROUNDS && mayTouchMore(steps, write, result); round++) {
      steps = (await run(phase, target)).filter(
        ({ outcome }) => outcome === 'patched' || outcome === 'denied',
      );
      result.steps.push(...steps);
    }
  }
  if (result.denial) return { ...result, object: write.submitted, patch: [] };
  return isFoundByLabels(write) ? withRecord(result, write) : result;
}

/** `setFields` acts on what an update changes, and that includes what a later `setFields` has just changed. */
function mayTouchMore(steps: Step[], { stored }: Write, { denial }: Result): boolean {
  return (
    stored !== undefined &&
    !denial &&
    steps.some(({ rule, outcome }) => rule.assignments && outcome === 'patched')
  );
}

function skipped(rule: Rule, { reason, needsVersion, isUncertain }: Skip): Step {
  return { rule, outcome: 'skipped', reason, needsVersion, edits: [], warnings: isUncertain ? [reason] : [] };
}

/** Warn mode holds nothing up, even when its lookups fail. */
function notTried(rule: Rule, error: unknown): Step {
  if (!(error instanceof LookupError)) throw error;
  return { ...skipped(rule, { reason: error.message }), warnings: [`was not tried: ${error.message}`] };
}

function withRecord(result: Result, write: Write): Result {
  const enforced = result.steps.filter(({ rule }) => rule.mode === 'enforce');
  if (!enforced.some(concernsLabels)) return result;
  const made = enforced.flatMap(({ edits }) => edits);
  const withheld = enforced.flatMap((step) => step.withheld ?? []);
  const applied = applyEdits(result.object, recordEdits(write, made, withheld));
  return 'blocked' in applied
    ? result
    : { ...result, ...applied, patch: [...result.patch, ...applied.patch] };
}

function concernsLabels({ edits, withheld }: Step): boolean {
  return withheld !== undefined || edits.some(({ path }) => labelKeyAt(path) !== undefined);
}

/** A denial with its own message wins, since it was chosen so that clients do not see a 422. */
function mergeDenials(first: Denial | undefined, next: Denial): Denial {
  if (first && !first.causes) return first;
  if (!first?.causes || !next.causes) return next;
  return {
    message: `${first.message}, ${next.message}`,
    summary: `${first.summary}, ${next.summary}`,
    causes: [...first.causes, ...next.causes],
  };
}
