import { deepEqual, type JsonMap } from '../base/json.js';
import { applyEdits, type PatchOperation } from '../base/patch.js';
import { listAt, pathsOverlap, valueAt } from '../base/paths.js';
import { labelKeyAt, SELECTOR, TEMPLATE_LABELS } from '../kubernetes/objects.js';
import { EPHEMERAL_CONTAINERS } from '../kubernetes/pods.js';
import { LookupError } from '../rules/framework/lookups.js';
import { PHASES, type Phase } from '../rules/framework/phase.js';
import type { Denial } from '../rules/framework/verdict.js';
import type { Write } from '../rules/framework/write.js';
import { asDryRun, applyRule, denialPrefixOf, withUndecided, type RuleResult } from './apply-rule.js';
import type { Rule, Target } from './rule.js';
import { isFoundByLabels, writtenLabelsEdits } from './controlled-labels.js';
import { possibleWrites } from './placeholders.js';
import type { RuleSet } from './rule-set.js';
import { whySkipped, type Skip } from './scope.js';

/** The result of running a rule set on one write. After a denial, the object is unchanged and the patch is empty. */
export interface RunResult {
  /** The object after all enforced rules. Unchanged parts are shared with the submitted object, not copied. */
  object: JsonMap;
  patch: PatchOperation[];
  ruleResults: RuleResult[];
  denial?: Denial;
}

/** Options for `runRules`. */
export interface RunOptions {
  /** The phases to run. Defaults to both. */
  phases?: readonly Phase[];
  /** The webhook's own namespace. The webhook configuration excludes it, so no rule applies there. */
  installNamespace?: string;
  /** Runs the remaining rules after a denial too, to find all that is wrong with an object. */
  continuesAfterDenial?: boolean;
}

/** A backstop on reruns of a phase. A round acts only on the last one's edits, so valid rule sets need far fewer. */
const MAX_ROUNDS = 5;

/** Runs the rules that match the object's kind in order, each on the result of the previous one. */
export async function runRules(ruleSet: RuleSet, write: Write, options: RunOptions = {}): Promise<RunResult> {
  const result = await runPhases(ruleSet, write, options);
  const finalSelector = valueAt(result.object, SELECTOR);
  // The selector decides which template labels are protected. If the rules changed it and also write template labels,
  // run them again against the final selector.
  const changesBoth =
    result.patch.length > 0 &&
    !deepEqual(finalSelector, valueAt(write.submitted, SELECTOR)) &&
    result.ruleResults.some(({ rule }) => rule.writes.some((path) => pathsOverlap(path, TEMPLATE_LABELS)));
  return changesBoth ? runPhases(ruleSet, { ...write, finalSelector: finalSelector ?? {} }, options) : result;
}

async function runPhases(ruleSet: RuleSet, write: Write, options: RunOptions): Promise<RunResult> {
  const { phases = PHASES, installNamespace, continuesAfterDenial } = options;
  const target = ruleSet.targetFor(write);
  const result: RunResult = { object: write.submitted, patch: [], ruleResults: [] };
  if (!target) return result;
  let currentWrite = write;
  const hasEnded = (): boolean => result.denial !== undefined && !continuesAfterDenial;

  async function runRule(rule: Rule, within: Target): Promise<RuleResult> {
    const pending = whySkipped(rule, within, result.object, currentWrite, installNamespace);
    const skip = pending instanceof Promise ? await pending : pending;
    if (skip?.isUncertain && rule.mode === 'enforce')
      currentWrite = withUndecided(currentWrite, possibleWrites(rule));
    if (skip) return skippedResult(rule, skip);
    const { ruleResult, object, patch } = await applyRule(rule, result.object, currentWrite);
    if (rule.mode === 'warn') return asDryRun(ruleResult);
    currentWrite = withUndecided(currentWrite, ruleResult.undecided);
    result.object = object;
    result.patch = result.patch.concat(patch);
    if (ruleResult.denial) result.denial = mergeDenials(result.denial, withRuleName(ruleResult.denial, rule));
    return ruleResult;
  }

  async function runPhase(phase: Phase, within: Target): Promise<RuleResult[]> {
    const ruleResults: RuleResult[] = [];
    for (const rule of within.rules) {
      if (rule.phase !== phase || !isRunFor(rule, write)) continue;
      const ruleResult = runRule(rule, within);
      ruleResults.push(
        await (rule.mode === 'warn'
          ? ruleResult.catch((error: unknown) => lookupFailureResult(rule, error))
          : ruleResult),
      );
      // Validation continues after a denial, so that the user learns of every bad field at once.
      if (hasEnded() && phase === 'mutate') break;
    }
    return ruleResults;
  }

  for (const phase of PHASES) {
    if (hasEnded() || !phases.includes(phase)) continue;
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

/**
 * Checks whether a rule takes part in a write. An update of a subresource can change a frozen label, so it is validated,
 * but it is mutated only by rules that are for that subresource. Offline there are no subresources, so those rules
 * take part wherever there are ephemeral containers.
 */
function isRunFor(rule: Rule, { subresource = '', submitted }: Write): boolean {
  if (subresource !== '') return rule.phase === 'validate' || rule.subresource === subresource;
  return rule.subresource === undefined || listAt(submitted, EPHEMERAL_CONTAINERS).length > 0;
}

/**
 * Checks whether to rerun a phase. On an update, a rule with `sharedFields` acts only on fields that differ from the
 * stored object, and a later rule may just have changed one of those.
 */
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

/** Turns a failed lookup into a skip with a warning, because a rule in warn mode must never block a write. */
function lookupFailureResult(rule: Rule, error: unknown): RuleResult {
  if (!(error instanceof LookupError)) throw error;
  return { ...skippedResult(rule, { reason: error.message }), warnings: [`was not tried: ${error.message}`] };
}

/** Updates the written-labels annotation to reflect the label edits of the enforced rules. */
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

function withRuleName(denial: Denial, rule: Rule): Denial {
  return denial.namesRule ? { ...denial, message: denialPrefixOf(rule) + denial.message } : denial;
}

/** Combines two denials. One without `causes` wins outright, since its message was chosen to spare clients a 422. */
function mergeDenials(first: Denial | undefined, next: Denial): Denial {
  if (first?.namesRule && next.namesRule)
    return {
      ...first,
      message: `${first.message}\n${next.message}`,
      summary: `${first.summary}, ${next.summary}`,
    };
  if (first && !first.causes) return first;
  if (!first?.causes || !next.causes) return next;
  return {
    message: `${first.message}, ${next.message}`,
    summary: `${first.summary}, ${next.summary}`,
    causes: [...first.causes, ...next.causes],
  };
}
