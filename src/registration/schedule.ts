import type { Path } from '../base/paths.js';
import type { RuleStep } from '../engine/cel-steps.js';
import type { Rule } from '../engine/rule.js';
import { pathsCollide, writesLabelPredicate } from '../engine/conflicts.js';
import { scopesOverlap, entrySelectorOf, scopeReads } from '../engine/scope.js';
import type { GroupKind } from '../kubernetes/objects.js';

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
  /** No earlier step writes what it uses, so it gives the same edits whether or not those are made first. */
  standsAlone: boolean;
  /** `trusted` is done by the policy, with no condition that could check it. `webhook` is never done by the policy. */
  doneBy: 'policy' | 'trusted' | 'webhook';
}

type Placed = Omit<Scheduled, 'doneBy'>;

function overlap(left: readonly Path[], right: readonly Path[]): boolean {
  return left.some((one) => right.some((other) => pathsCollide(one, other)));
}

/** The steps of some enforced, mutating rules, in the engine's order, each with its place. */
export function schedule(rules: readonly Rule[], kind: GroupKind): Scheduled[] {
  const isWritten = writesLabelPredicate(rules);
  const byRule: { rule: Rule; steps: Placed[] }[] = [];
  for (const rule of rules) {
    const earlier = byRule
      .filter((other) => scopesOverlap(other.rule, rule, kind, isWritten))
      .flatMap(({ steps }) => steps);
    const scope = scopeReads(rule, kind);
    const ruleTurn = turnAfter(earlier, scope);
    const own = rule.steps(kind);
    // Once one of its steps has changed the label that it selects by, the webhook would not take the others.
    const movesItself = own.length > 1 && own.some(({ writes }) => overlap(writes, scope));
    const steps: Placed[] = [];
    for (const step of own) {
      const before = [...earlier, ...steps];
      const readers = before.filter((other) => overlap(other.step.reads, step.writes));
      const turn = Math.max(
        ruleTurn,
        turnAfter(before, [...step.reads, ...step.writes]),
        ...readers.map((reader) => reader.turn),
      );
      const used = [...scope, ...step.reads, ...step.writes];
      const standsAlone = !movesItself && !before.some((other) => overlap(other.step.writes, used));
      steps.push({ rule, step, turn, ruleTurn, feeds: false, standsAlone });
    }
    byRule.push({ rule, steps });
  }
  return byRule.flatMap(({ steps }) => steps).map((step) => ({ ...step, doneBy: doerOf(step) }));
}

/** The first turn that sees every edit to some paths. It marks the steps that may make one. */
function turnAfter(earlier: readonly Placed[], paths: readonly Path[]): number {
  // Where a step of the webhook's has work, the policy stops, so nothing waits for one.
  const writers = earlier.filter(({ step }) => !step.isWebhookOnly && overlap(step.writes, paths));
  for (const writer of writers) writer.feeds = true;
  return Math.max(0, ...writers.map(({ turn }) => turn + 1));
}

/**
 * A call condition cannot see the Namespace, and so cannot tell whether a lookup is done. It trusts the policy only
 * with one that cannot fail, and that can be made even where the policy leaves all else to the webhook.
 */
function doerOf({ step, feeds, standsAlone }: Placed): Scheduled['doneBy'] {
  const { lookup, isWebhookOnly } = step;
  if (isWebhookOnly) return 'webhook';
  if (!lookup) return 'policy';
  const isSure = feeds ? lookup.result === 'edit' : lookup.result !== 'edit-or-unsure';
  if (isSure && standsAlone) return 'trusted';
  return lookup.showsWhenDone ? 'policy' : 'webhook';
}

/** Whether two rules would need an order on a cluster-scoped object, which every `namespaceSelector` takes in. */
export function needsNamespace(steps: readonly Scheduled[], kind: GroupKind): boolean {
  const rules = [...new Set(steps.map(({ rule }) => rule))];
  if (!rules.some((rule) => entrySelectorOf(rule, kind))) return false;
  const unselected = schedule(
    rules.map((rule) => ({ ...rule, namespaceSelector: undefined })),
    kind,
  );
  return unselected.some(({ turn }, index) => turn !== steps[index]?.turn);
}
