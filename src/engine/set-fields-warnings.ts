import { formatPath, pathCovers, pathsOverlap, type Path } from '../base/paths.js';
import { sameKind, type GroupKind } from '../kubernetes/objects.js';
import { whyAssignmentsConflict } from '../rules/set-fields/conflicts.js';
import { isUndoneByResize, POD } from '../rules/set-fields/pod-warnings.js';
import type { Diagnostics, Rule } from './compile-rule.js';
import { writesLabelPredicate } from './conflicts.js';
import { scopesOverlap } from './scope.js';

/** Gives a `setFields` rule the warnings that depend on the other rules. `rules` are in file order, and have loaded. */
export function warnOfSetFields(rule: Rule, rules: readonly Rule[], warn: Diagnostics['warn']): void {
  for (const [index, entry] of rule.assignments?.entries() ?? []) {
    const at = [rule.type, 'fields', index, 'field'];
    if (
      matchesKind(rule, POD) &&
      isUndoneByResize(entry) &&
      !rules.some((other) => freezesField(other, entry.field, rule))
    )
      warn(
        at,
        `a Pod's /resize subresource changes this without the rule seeing it; add a setOnce rule for ${formatPath(entry.field)}`,
      );
    for (const other of rules.slice(0, rules.indexOf(rule))) {
      // Loading has refused every clash but those on mounts and devices.
      const conflict = other.assignments
        ?.filter((earlier) => earlier.mergeKey !== 'name' || entry.mergeKey !== 'name')
        .map((earlier) => whyAssignmentsConflict(earlier, entry, `rule "${other.name}"`))
        .find(Boolean);
      if (conflict && rule.match.some((kind) => overlapOnKind(other, rule, kind))) warn(at, conflict);
    }
  }
}

function matchesKind({ match }: Rule, kind: GroupKind): boolean {
  return match.some((resource) => sameKind(resource, kind));
}

/** Whether `other` can apply to an object of a kind that `rule` applies to. */
function overlapOnKind(other: Rule, rule: Rule, kind: GroupKind): boolean {
  return matchesKind(other, kind) && scopesOverlap(other, rule, kind, writesLabelPredicate([other, rule]));
}

/** Whether `other` denies a change of a field in the Pods of `rule`. */
function freezesField(other: Rule, field: Path, rule: Rule): boolean {
  return (
    other.type === 'setOnce' &&
    other.mode === 'enforce' &&
    other.reads.some((path) => pathCovers(path, field)) &&
    !other.ignoredPaths?.some((path) => pathsOverlap(path, field)) &&
    overlapOnKind(other, rule, POD)
  );
}
