import { formatPath, pathCovers, pathsOverlap, type Path } from '../../base/paths.js';
import { sameKind } from '../../kubernetes/objects.js';
import type { LoadedRule, OtherRule, SettingsReader } from '../framework/rule-type.js';
import { assignmentsOf } from './assignment.js';
import { whyAssignmentsConflict } from './conflicts.js';
import { isUndoneByResize, POD } from './pod-warnings.js';

/** Reports the warnings for a `setFields` rule that depend on the other rules. */
export function warnAcrossRules(
  rule: LoadedRule,
  others: readonly OtherRule[],
  warn: SettingsReader['warn'],
): void {
  const matchesPods = rule.match.some((resource) => sameKind(resource, POD));
  for (const [index, entry] of assignmentsOf(rule).entries()) {
    const at = ['fields', index, 'field'];
    if (matchesPods && isUndoneByResize(entry) && !others.some((other) => freezesInPods(other, entry.field)))
      warn(
        at,
        `a Pod's /resize subresource changes this without the rule seeing it; add a setOnce rule for ${formatPath(entry.field)}`,
      );
    for (const { rule: other, overlapsOn } of others.filter(({ isEarlier }) => isEarlier)) {
      // Loading has already refused every conflict except those on mounts and devices.
      const conflict = assignmentsOf(other)
        .filter((earlier) => earlier.mergeKey !== 'name' || entry.mergeKey !== 'name')
        .map((earlier) => whyAssignmentsConflict(earlier, entry, `rule "${other.name}"`))
        .find(Boolean);
      if (conflict && rule.match.some(overlapsOn)) warn(at, conflict);
    }
  }
}

/** Checks whether another rule is an enforced `setOnce` that freezes this field in the same Pods. */
function freezesInPods({ rule, overlapsOn }: OtherRule, field: Path): boolean {
  return (
    rule.type === 'setOnce' &&
    rule.mode === 'enforce' &&
    rule.reads.some((path) => pathCovers(path, field)) &&
    !rule.ignoredPaths?.some((path) => pathsOverlap(path, field)) &&
    overlapsOn(POD)
  );
}
