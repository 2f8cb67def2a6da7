import { namespacesOverlap, type NamespaceSet } from '../kubernetes/namespace-set.js';
import type { GroupKind } from '../kubernetes/objects.js';
import { isContradictory, type Requirement } from '../kubernetes/selectors.js';
import type { Exclusion } from './exclusions.js';
import type { Rule } from './rule.js';
import { entrySelectorOf, namespacesOf, ownLabelRequirements } from './scope.js';

/**
 * Checks whether two rules can apply to the same object. `isWritten` identifies the labels that either rule writes.
 * Those cannot keep the rules apart, since a write could move an object from one selector into the other.
 */
export function scopesOverlap(
  left: Rule,
  right: Rule,
  kind: GroupKind,
  isWritten: (label: string) => boolean,
): boolean {
  if (!namespacesOverlap(namespacesOf(left), namespacesOf(right))) return false;
  const fixedRequirementsOf = (rule: Rule): Requirement[] =>
    ownLabelRequirements(rule, kind).filter(({ key }) => !isWritten(key));
  const excludes = (rule: Rule, other: Rule): boolean =>
    rule.exclude.some((entry) => excludesAll(entry, namespacesOf(other), fixedRequirementsOf(other)));
  if (excludes(left, right) || excludes(right, left)) return false;
  const onNamespace = [left, right].flatMap((rule) => entrySelectorOf(rule, kind)?.requirements ?? []);
  return !isContradictory([left, right].flatMap(fixedRequirementsOf)) && !isContradictory(onNamespace);
}

/** Checks whether an entry is sure to fit every write in some namespaces of objects whose labels meet some requirements. */
function excludesAll(
  { namespaces, objectSelector, names, users, groups }: Exclusion,
  inNamespaces: NamespaceSet,
  requirements: readonly Requirement[],
): boolean {
  const isImplied = (wanted: Requirement): boolean =>
    isContradictory([...requirements, { ...wanted, negated: !wanted.negated }]);
  return (
    !(names ?? users ?? groups) &&
    (!namespaces || (inNamespaces.only && inNamespaces.names.every(namespaces.fits))) &&
    (!objectSelector || objectSelector.requirements.every(isImplied))
  );
}
