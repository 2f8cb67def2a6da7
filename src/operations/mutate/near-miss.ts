import { distance } from 'fastest-levenshtein';
import type { JsonMap } from '../../base/json.js';
import { stringAt } from '../../base/paths.js';
import { quote } from '../../base/text.js';
import type { RuleSet } from '../../engine/rule-set.js';
import type { Target } from '../../engine/rule.js';
import { BUILT_IN_RESOURCES } from '../../kubernetes/built-in-resources.js';
import { kindName, sameKind, groupVersionKindOf, type GroupKind } from '../../kubernetes/objects.js';

/** A warning for an object that no rule matches, if a rule's kind differs from its own by what looks like a mistake. */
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

function builtInResourceOf(kind: GroupKind): (typeof BUILT_IN_RESOURCES)[number] | undefined {
  return BUILT_IN_RESOURCES.find((resource) => sameKind(resource, kind));
}

/** kubectl's command line takes a kind in any case, its plural and its short name. A manifest does not. */
function isNearKind(kind: string, target: Target): boolean {
  const otherNames = [target.resource, ...(builtInResourceOf(target)?.shortNames ?? [])];
  return isTypo(kind, target.kind) || otherNames.includes(kind.toLowerCase());
}

/** Custom kinds often share a name with others, as Knative's Service does. Their groups always have a dot. */
function isNearGroup(left: GroupKind, right: GroupKind): boolean {
  const cannotExist = (kind: GroupKind): boolean => !kind.group.includes('.') && !builtInResourceOf(kind);
  return isTypo(left.group, right.group) || cannotExist(left) || cannotExist(right);
}

/** Whether two words differ at most in case and width, and in one letter or the order of two. */
function isTypo(first: string, second: string): boolean {
  const folded = (word: string): string => word.normalize('NFKC').toLowerCase();
  const [left, right] = [folded(first), folded(second)];
  if (Math.abs(left.length - right.length) > 1) return false;
  const sorted = (word: string): string => word.split('').sort().join('');
  return distance(left, right) <= (sorted(left) === sorted(right) ? 2 : 1);
}
