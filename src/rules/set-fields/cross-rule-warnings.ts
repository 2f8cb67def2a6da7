import { formatPath, pathCovers, pathsOverlap, type Path } from '../../base/paths.js';
import { sameKind } from '../../kubernetes/objects.js';
import { POD } from '../../kubernetes/pods.js';
import type { LoadedRule, OtherRule, SettingsReader } from '../framework/rule-type.js';
import { assignmentsOf, type Assignment } from './assignment.js';
import { whyAssignmentsConflict } from './conflicts.js';
import { isUndoneByResize } from './pod-warnings.js';

/** Reports the warnings for a `setFields` rule that depend on the other rules. */
export function warnAcrossRules(
  rule: LoadedRule,
  others: readonly OtherRule[],
  warn: SettingsReader['warn'],
): void {
  const matchesPods = rule.match.some((resource) => sameKind(resource, POD));
  const removesMounts = (): boolean =>
    [rule, ...others.map((other) => other.rule)]
      .flatMap(assignmentsOf)
      .some((entry) => removesFrom('volumeMounts', entry));
  for (const entry of assignmentsOf(rule)) {
    const at = ['fields', entry.index, 'field'];
    if (matchesPods && isUndoneByResize(entry) && !others.some((other) => guardsInPods(other, entry.field)))
      warn(
        at,
        `a Pod's /resize subresource changes this without the rule seeing it; add a setOnce rule for ${formatPath(entry.field)}, or a require`,
      );
    if (removesFrom('volumes', entry) && !removesMounts())
      warn(
        at,
        'a pod that still mounts a removed volume is refused; remove $container.volumeMounts[name=x] too, or deny it with require',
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

/** Checks whether an assignment removes a list of this name, or elements of it. */
function removesFrom(list: string, { remove, field }: Assignment): boolean {
  return remove && field.findLast((step) => typeof step === 'string') === list;
}

/** Checks whether another rule is an enforced `setOnce` or `require` for this field in the same Pods. */
function guardsInPods({ rule, overlapsOn }: OtherRule, field: Path): boolean {
  return (
    ['setOnce', 'require'].includes(rule.type) &&
    rule.mode === 'enforce' &&
    rule.reads.some((path) => pathCovers(path, field)) &&
    !rule.ignoredPaths?.some((path) => pathsOverlap(path, field)) &&
    overlapsOn(POD)
  );
}
