import { pathsOverlap, type Path } from '../../base/paths.js';
import { stepsOf, type RuleStep } from '../../engine/cel-steps.js';
import type { Rule } from '../../engine/compile-rule.js';
import { canMeet, scopeReads } from '../../engine/scope.js';
import { LABELS, type GroupKind } from '../../kubernetes/objects.js';

/**
 * A step's place in a policy. The steps of one turn all see the same object, the result of the turns before, so
 * a step comes a turn later than any whose edits it depends on.
 */
export interface Scheduled extends RuleStep {
  turn: number;
  /** The turn of its rule's first step, whose object the rule's selector is held against. */
  ruleTurn: number;
  /** A later step depends on its edits. */
  feeds: boolean;
  /** `trusted` is done by the policy, with no condition that could check it. `webhook` is never done by the policy. */
  doneBy: 'policy' | 'trusted' | 'webhook';
}

function overlap(left: readonly Path[], right: readonly Path[]): boolean {
  return left.some((one) => right.some((other) => pathsOverlap(one, other)));
}

/** The steps of some enforced, mutating rules, in the engine's order, each with its place. */
export function schedule(rules: readonly Rule[], kind: GroupKind): Scheduled[] {
  const written = rules.flatMap(({ writes, labels = [] }) => [
    ...writes,
    ...labels.map(({ label }) => [...LABELS, label]),
  ]);
  const isWritten = (label: string): boolean => overlap(written, [[...LABELS, label]]);
  const byRule: { rule: Rule; steps: Scheduled[] }[] = [];
  for (const rule of rules) {
    const earlier = byRule
      .filter((other) => canMeet(other.rule, rule, kind, isWritten))
      .flatMap(({ steps }) => steps);
    const ruleTurn = turnAfter(earlier, scopeReads(rule, kind));
    const steps: Scheduled[] = [];
    for (const { step } of stepsOf([rule], kind)) {
      const before = [...earlier, ...steps];
      const readers = before.filter((other) => overlap(other.step.reads, step.writes));
      const turn = Math.max(
        ruleTurn,
        turnAfter(before, [...step.reads, ...step.writes]),
        ...readers.map((reader) => reader.turn),
      );
      steps.push({
        rule,
        step,
        turn,
        ruleTurn,
        feeds: false,
        doneBy: step.isWebhookOnly ? 'webhook' : 'policy',
      });
    }
    byRule.push({ rule, steps });
  }
  return withLookupsPlaced(byRule.flatMap(({ steps }) => steps));
}

/** The first turn that sees every edit to some paths. It marks the steps that may make one. */
function turnAfter(earlier: readonly Scheduled[], paths: readonly Path[]): number {
  // Where a step of the webhook's has work, the policy stops, so nothing waits for one.
  const writers = earlier.filter(({ step }) => !step.isWebhookOnly && overlap(step.writes, paths));
  for (const writer of writers) writer.feeds = true;
  return Math.max(0, ...writers.map(({ turn }) => turn + 1));
}

/**
 * A call condition cannot see the Namespace, and so cannot tell whether a lookup is done. It trusts the policy
 * only with one that is sure to be done whenever the condition finds nothing else to call for.
 */
function withLookupsPlaced(steps: Scheduled[]): Scheduled[] {
  const isSure = ({ step: { lookup }, feeds, turn }: Scheduled): boolean =>
    feeds ? lookup?.result === 'edit' && turn === 0 : lookup?.result !== 'edit-or-unsure';
  const lookups = steps.filter(({ step, doneBy }) => step.lookup && doneBy === 'policy');
  // What such a step feeds can stop the policy unseen. The first turn's lookups are then made all the same.
  const mayStopUnseen = lookups.some((step) => step.feeds && isSure(step));
  for (const step of lookups) {
    if (isSure(step) && (step.turn === 0 || !mayStopUnseen)) step.doneBy = 'trusted';
    else if (!step.step.lookup?.showsWhenDone) step.doneBy = 'webhook';
  }
  return steps;
}
