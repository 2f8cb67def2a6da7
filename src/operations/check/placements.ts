import type { RuleSet } from '../../engine/rule-set.js';
import { withDefaultPolicyVersion, type InProcess, type Placement } from '../../registration/in-process.js';
import { planAdmission } from '../../registration/registration.js';

/** Where a rule runs on one resource, with one value of `--in-process`. */
export interface ModePlacement extends Omit<Placement, 'rule'> {
  inProcess: InProcess['mode'];
}

/**
 * Returns each rule's placements by rule name, one for each mode and resource. If a rule both mutates and validates,
 * the placements of the two phases are merged.
 */
export function placementsByRule(
  ruleSet: RuleSet,
  modes: readonly InProcess['mode'][],
  namespace: string,
): Map<string, ModePlacement[]> {
  const byRule = new Map<string, ModePlacement[]>(ruleSet.rules.map(({ name }) => [name, []]));
  for (const mode of modes) {
    const { placements } = planAdmission(ruleSet, { namespace, inProcess: withDefaultPolicyVersion(mode) });
    for (const { rule, resource, runsIn, reason } of placements) {
      const rulePlacements = byRule.get(rule) ?? [];
      const existing = rulePlacements.find(
        (placement) => placement.inProcess === mode && placement.resource === resource,
      );
      if (!existing) rulePlacements.push({ inProcess: mode, resource, runsIn, reason });
      else {
        existing.runsIn = overallRunsIn([existing, { runsIn }]);
        if (existing.reason !== reason) existing.reason += `; ${reason}`;
      }
    }
  }
  return byRule;
}

/** Combines placements into `webhook` or `policy` if they all agree, and otherwise into `both`. */
export function overallRunsIn(placements: readonly Pick<Placement, 'runsIn'>[]): Placement['runsIn'] {
  if (placements.every(({ runsIn }) => runsIn === 'webhook')) return 'webhook';
  return placements.every(({ runsIn }) => runsIn === 'policy') ? 'policy' : 'both';
}
