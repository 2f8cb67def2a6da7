import { formatPath, pathCovers, pathsOverlap, type Path } from '../base/paths.js';
import { sameKind, type GroupKind } from '../kubernetes/objects.js';
import { findClash } from '../rules/set-fields/clashes.js';
import { isUndoneByResize, POD } from '../rules/set-fields/pod-warnings.js';
import type { Complaints, Rule } from './compile-rule.js';
import { isWrittenBy } from './conflicts.js';
import { canMeet } from './scope.js';

/** Gives a `setFields` rule the warnings that depend on the other rules. `rules` are in file order, and have loaded. */
export function warnOfSetFields(rule: Rule, rules: readonly Rule[], warn: Complaints['warn']): void {
  for (const [index, entry] of rule.assignments?.entries() ?? []) {
    const at = [rule.type, 'fields', index, 'field'];
    if (
      matches(rule, POD) &&
      isUndoneByResize(entry) &&
      !rules.some((other) => freezes(other, entry.field, rule))
    )
      warn(
        at,
        `a Pod's /resize subresource changes this without the rule seeing it; add a setOnce rule for ${formatPath(entry.field)}`,
      );
    for (const other of rules.slice(0, rules.indexOf(rule))) {
      // Loading has refused every clash but those on mounts and devices.
      const clash = other.assignments
        ?.filter((earlier) => earlier.mergeKey !== 'name' || entry.mergeKey !== 'name')
        .map((earlier) => findClash(earlier, entry, `rule "${other.name}"`))
        .find(Boolean);
      if (clash && rule.match.some((kind) => overlap(other, rule, kind))) warn(at, clash);
    }
  }
}

function matches({ match }: Rule, kind: GroupKind): boolean {
  return match.some((resource) => sameKind(resource, kind));
}

/** Whether `other` can apply to an object of a kind that `rule` applies to. */
function overlap(other: Rule, rule: Rule, kind: GroupKind): boolean {
  return matches(other, kind) && canMeet(other, rule, kind, isWrittenBy([other, rule]));
}

/** Whether `other` denies a change of a field in the Pods of `rule`. */
function freezes(other: Rule, field: Path, rule: Rule): boolean {
  return (
    other.type === 'setOnce' &&
    other.mode === 'enforce' &&
    other.reads.some((path) => pathCovers(path, field)) &&
    !other.free?.some((path) => pathsOverlap(path, field)) &&
    overlap(other, rule, POD)
  );
}
