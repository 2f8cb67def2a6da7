import type { RuleSet } from '../../engine/rule-set.js';
import { inAnyVersion, type InProcess, type Placement } from '../../webhook/policies/in-process.js';
import { divide } from '../../webhook/registration/registration.js';

/** Where a rule runs on one resource, with one value of `--in-process`. */
export interface ModePlacement extends Omit<Placement, 'rule'> {
  inProcess: InProcess['mode'];
}

/** For each rule's name, one placement for each mode and resource. A rule that works in both phases has them joined. */
export function placementsByRule(
  ruleSet: RuleSet,
  modes: readonly InProcess['mode'][],
  namespace: string,
): Map<string, ModePlacement[]> {
  const byRule = new Map<string, ModePlacement[]>(ruleSet.rules.map(({ name }) => [name, []]));
  for (const mode of modes) {
    const { placements } = divide(ruleSet, { namespace, inProcess: inAnyVersion(mode) });
    for (const { rule, resource, runsIn, reason } of placements) {
      const known = byRule.get(rule) ?? [];
      const other = known.find(
        (placement) => placement.inProcess === mode && placement.resource === resource,
      );
      if (!other) known.push({ inProcess: mode, resource, runsIn, reason });
      else {
        other.runsIn = overall([other, { runsIn }]);
        if (other.reason !== reason) other.reason += `; ${reason}`;
      }
    }
  }
  return byRule;
}

/** Where a rule runs, over several placements. */
export function overall(placements: readonly Pick<Placement, 'runsIn'>[]): Placement['runsIn'] {
  if (placements.every(({ runsIn }) => runsIn === 'webhook')) return 'webhook';
  return placements.every(({ runsIn }) => runsIn === 'policy') ? 'policy' : 'both';
}
