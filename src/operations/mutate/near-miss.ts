import { distance } from 'fastest-levenshtein';
import type { JsonMap } from '../../base/json.js';
import { stringAt } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import type { RuleSet } from '../../engine/rule-set.js';
import type { Target } from '../../engine/rule.js';
import { builtInResourceOf } from '../../kubernetes/built-in-resources.js';
import { kindName, groupVersionKindOf, type GroupKind } from '../../kubernetes/objects.js';

/**
 * Returns a warning if no rule matches an object but its kind or group looks like a misspelling of one that a rule
 * matches. Otherwise returns `undefined`.
 */
export function whyNearMiss(object: JsonMap, ruleSet: RuleSet): string | undefined {
  const type = groupVersionKindOf(object);
  if (ruleSet.targetFor(type)) return undefined;
  const near = ruleSet.targets.find(
    (target) =>
      isNearKind(type.kind, target) &&
      isNearGroup(type, target) &&
      !(builtInResourceOf(type) && builtInResourceOf(target)),
  );
  return (
    near &&
    `no rule matches the kind ${quote(type.kind)} of ${quote(stringAt(object, ['apiVersion']))}; did you mean ${kindName(near)}, which rule "${near.rules[0]?.name ?? ''}" matches?`
  );
}

/**
 * Checks whether a kind is a typo of the target's, or its plural or short name, which only kubectl's arguments accept.
 */
function isNearKind(kind: string, target: Target): boolean {
  const otherNames = [target.resource, ...(builtInResourceOf(target)?.shortNames ?? [])];
  return isTypo(kind, target.kind) || otherNames.includes(kind.toLowerCase());
}

/**
 * Checks whether two groups may be meant as the same. Unrelated custom kinds often share a name, as Knative's Service
 * does, so the groups must be near-identical, or one must be impossible: a custom kind's group always has a dot.
 */
function isNearGroup(left: GroupKind, right: GroupKind): boolean {
  const cannotExist = (kind: GroupKind): boolean => !kind.group.includes('.') && !builtInResourceOf(kind);
  return isTypo(left.group, right.group) || cannotExist(left) || cannotExist(right);
}

/** Checks whether two words differ by at most one edit or one swap of letters, ignoring case and Unicode width. */
function isTypo(first: string, second: string): boolean {
  const folded = (word: string): string => word.normalize('NFKC').toLowerCase();
  const [left, right] = [folded(first), folded(second)];
  if (Math.abs(left.length - right.length) > 1) return false;
  const sorted = (word: string): string => word.split('').sort().join('');
  return distance(left, right) <= (sorted(left) === sorted(right) ? 2 : 1);
}
