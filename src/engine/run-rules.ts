import { deepEqual, type JsonMap } from '../base/json.js';
import { applyEdits, type PatchOperation } from '../base/patch.js';
import { pathsOverlap, valueAt } from '../base/paths.js';
import { labelKeyAt, SELECTOR, TEMPLATE_LABELS } from '../kubernetes/objects.js';
import { LookupError } from '../rules/framework/lookups.js';
import { PHASES, type Phase } from '../rules/framework/phase.js';
import type { Denial } from '../rules/framework/verdict.js';
import type { Write } from '../rules/framework/write.js';
import { asDryRun, applyRule, withUndecided, type RuleResult } from './apply-rule.js';
import type { Rule, Target } from './rule.js';
import { isFoundByLabels, writtenLabelsEdits } from './controlled-labels.js';
import { possibleWrites } from './placeholders.js';
import type { RuleSet } from './rule-set.js';
import { whySkipped, type Skip } from './scope.js';

/** What the rules made of one write. With a denial, nothing is changed. */
export interface RunResult {
  /** The object after every enforced rule. It shares what is unchanged with the submitted one. */
  object: JsonMap;
  patch: PatchOperation[];
  ruleResults: RuleResult[];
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
export async function runRules(ruleSet: RuleSet, write: Write, options: RunOptions = {}): Promise<RunResult> {
  const result = await runPhases(ruleSet, write, options);
  const finalSelector = valueAt(result.object, SELECTOR);
  // Which template labels must be kept depends on the selector, so rules that change both run again with the new one.
  const changesBoth =
    result.patch.length > 0 &&
    !deepEqual(finalSelector, valueAt(write.submitted, SELECTOR)) &&
    result.ruleResults.some(({ rule }) => rule.writes.some((path) => pathsOverlap(path, TEMPLATE_LABELS)));
  return changesBoth ? runPhases(ruleSet, { ...write, finalSelector: finalSelector ?? {} }, options) : result;
}

async function runPhases(ruleSet: RuleSet, write: Write, options: RunOptions): Promise<RunResult> {
  const { phases = PHASES, installNamespace } = options;
  const target = ruleSet.targetFor(write);
  const result: RunResult = { object: write.submitted, patch: [], ruleResults: [] };
  if (!target) return result;
  let currentWrite = write;

  async function runRule(rule: Rule, within: Target): Promise<RuleResult> {
    const pending = whySkipped(rule, within, result.object, currentWrite, installNamespace);
    const skip = pending instanceof Promise ? await pending : pending;
    if (skip?.isUncertain && rule.mode === 'enforce')
      currentWrite = withUndecided(currentWrite, possibleWrites(rule, write));
    if (skip) return skippedResult(rule, skip);
    const { ruleResult, object, patch } = await applyRule(rule, result.object, currentWrite);
    if (rule.mode === 'warn') return asDryRun(ruleResult);
    currentWrite = withUndecided(currentWrite, ruleResult.undecided);
    result.object = object;
    result.patch = result.patch.concat(patch);
    if (ruleResult.denial) result.denial = mergeDenials(result.denial, ruleResult.denial);
    return ruleResult;
  }

  async function runPhase(phase: Phase, within: Target): Promise<RuleResult[]> {
    const ruleResults: RuleResult[] = [];
    for (const rule of within.rules) {
      if (rule.phase !== phase) continue;
      const ruleResult = runRule(rule, within);
      ruleResults.push(
        await (rule.mode === 'warn'
          ? ruleResult.catch((error: unknown) => lookupFailureResult(rule, error))
          : ruleResult),
      );
      // Validators go on, so that the user learns of every field at once.
      if (result.denial && phase === 'mutate') break;
    }
    return ruleResults;
  }

  for (const phase of PHASES) {
    if (result.denial || !phases.includes(phase)) continue;
    let ruleResults = await runPhase(phase, target);
    result.ruleResults.push(...ruleResults);
    for (let round = 1; round < MAX_ROUNDS && needsAnotherRound(ruleResults, write, result); round++) {
      ruleResults = (await runPhase(phase, target)).filter(
        ({ outcome }) => outcome === 'patched' || outcome === 'denied',
      );
      result.ruleResults.push(...ruleResults);
    }
  }
  if (result.denial) return { ...result, object: write.submitted, patch: [] };
  return isFoundByLabels(write) ? withWrittenLabels(result, write) : result;
}

/** A rule that shares fields acts on what an update changes, and that includes what a later rule has just changed. */
function needsAnotherRound(ruleResults: RuleResult[], { stored }: Write, { denial }: RunResult): boolean {
  return (
    stored !== undefined &&
    !denial &&
    ruleResults.some(({ rule, outcome }) => rule.ruleType.sharedFields && outcome === 'patched')
  );
}

function skippedResult(rule: Rule, { reason, needsVersion, isUncertain }: Skip): RuleResult {
  return { rule, outcome: 'skipped', reason, needsVersion, edits: [], warnings: isUncertain ? [reason] : [] };
}

/** Warn mode holds nothing up, even when its lookups fail. */
function lookupFailureResult(rule: Rule, error: unknown): RuleResult {
  if (!(error instanceof LookupError)) throw error;
  return { ...skippedResult(rule, { reason: error.message }), warnings: [`was not tried: ${error.message}`] };
}

function withWrittenLabels(result: RunResult, write: Write): RunResult {
  const enforced = result.ruleResults.filter(({ rule }) => rule.mode === 'enforce');
  if (!enforced.some(concernsLabels)) return result;
  const made = enforced.flatMap(({ edits }) => edits);
  const withheld = enforced.flatMap((ruleResult) => ruleResult.withheld ?? []);
  const applied = applyEdits(result.object, writtenLabelsEdits(write, made, withheld));
  return 'blocked' in applied
    ? result
    : { ...result, ...applied, patch: [...result.patch, ...applied.patch] };
}

function concernsLabels({ edits, withheld }: RuleResult): boolean {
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
