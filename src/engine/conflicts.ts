import { filterKeyPaths, withFilterKeyPaths } from '../base/elements.js';
import { formatPath, pathsOverlap, valuesAt, type Path } from '../base/paths.js';
import { matchesKeyOrPrefix } from '../kubernetes/labels.js';
import {
  kindName,
  LABELS,
  NAME,
  resourceName,
  sameKind,
  type GroupKind,
  type Resource,
} from '../kubernetes/objects.js';
import { NAMESPACES } from '../rules/framework/namespace.js';
import type { OtherRule } from '../rules/framework/rule-type.js';
import type { Rule } from './rule.js';
import { scopeReads } from './scope.js';
import { scopesOverlap } from './scope-overlap.js';

type Report = (rule: Rule, at: Path, problem: string) => void;

/**
 * Reports rules that are valid alone but cannot work together: duplicate names, one resource matched under different
 * kinds or versions, two writes to one field, or a read of a field that is written later.
 */
export function findConflicts(declared: readonly (readonly Rule[])[], report: Report): void {
  const firstMatches = new Map<string, { rule: Rule; resource: Resource }>();
  const rulesByKind = new Map<string, Set<Rule>>();
  // Two rules for `workloads` conflict on every kind alike, and the user needs to read that once.
  const conflictingPairs = new Set<string>();

  for (const rule of withUniqueNames(declared, report)) {
    rule.match.forEach((resource) => {
      const kind = kindName(resource);
      const first = firstMatches.get(`kind ${kind}`) ??
        firstMatches.get(resourceName(resource)) ?? { rule, resource };
      firstMatches.set(`kind ${kind}`, first).set(resourceName(resource), first);
      if (describeResource(first.resource) !== describeResource(resource)) {
        report(
          rule,
          ['match', resource.position],
          `rule "${first.rule.name}" matches this as ${describeResource(first.resource)}; a resource has one kind and one version`,
        );
      }

      const key = `${kind}/${rule.subresource ?? ''}`;
      const rulesOfKind = (rulesByKind.get(key) ?? new Set<Rule>()).add(rule);
      rulesByKind.set(key, rulesOfKind);
      for (const other of rulesOfKind) {
        const problem =
          other === rule ? conflictWithin(rule, resource) : conflictBetween(other, rule, resource);
        if (problem === undefined || conflictingPairs.has(`${other.name} ${rule.name}`)) continue;
        conflictingPairs.add(`${other.name} ${rule.name}`);
        report(rule, [rule.type], `on ${kind}, ${problem}`);
      }
    });
  }
}

/** Returns the parts of each rule of the files, and reports those rules whose name an earlier one has. */
function withUniqueNames(declared: readonly (readonly Rule[])[], report: Report): Rule[] {
  const names = new Set<string>();
  return declared.flatMap((parts) => {
    const [rule] = parts;
    if (!rule) return [];
    const isTaken = names.has(rule.name);
    if (isTaken) report(rule, ['name'], `another rule is named "${rule.name}"`);
    names.add(rule.name);
    return isTaken ? [] : parts;
  });
}

/** Returns every rule except `rule`, for the `warnAcrossRules` hook of its type. `rules` must be in file order. */
export function otherRulesFor(rule: Rule, rules: readonly Rule[]): OtherRule[] {
  const position = rules.indexOf(rule);
  return rules
    .map((other, index) => ({
      rule: other,
      isEarlier: index < position,
      overlapsOn: (kind: GroupKind) =>
        other.match.some((resource) => sameKind(resource, kind)) &&
        scopesOverlap(other, rule, kind, writesLabelPredicate([other, rule])),
    }))
    .toSpliced(position, 1);
}

function conflictWithin(rule: Rule, kind: GroupKind): string | undefined {
  if (rule.ruleType.sharedFields) return undefined;
  // The labels in the rule's own selectors do not count as reads: a rule may write one of them, and then acts once.
  const ownNamespace = sameKind(kind, NAMESPACES) ? (rule.namespaceReads ?? []) : [];
  return whyWrittenTwice(rule, rule) ?? whyReadBeforeWrite(rule, [...rule.reads, ...ownNamespace], rule);
}

/** Returns why two rules conflict on a kind, or `undefined` if they do not. `earlier` comes first in the files. */
function conflictBetween(earlier: Rule, later: Rule, kind: GroupKind): string | undefined {
  if (!scopesOverlap(earlier, later, kind, writesLabelPredicate([earlier, later]))) return undefined;
  const { sharedFields } = earlier.ruleType;
  if (sharedFields && later.type === earlier.type)
    return (
      sharedFields.whyConflict(earlier, later) ??
      whyReadBeforeWrite(earlier, scopeReads(earlier, kind), later)
    );
  const readsOf = (rule: Rule): Path[] => [
    ...withFilterKeyPaths(rule.reads),
    ...scopeReads(rule, kind),
    ...(rule.exclude.some(({ names }) => names) ? [NAME] : []),
    ...rule.writes.flatMap(filterKeyPaths),
  ];
  return (
    whyWrittenValueIsRewritten(earlier, later) ??
    whyWrittenValueIsRewritten(later, earlier) ??
    whyWrittenTwice(withoutConstantWrites(later, earlier), withoutConstantWrites(earlier, later)) ??
    whyReadBeforeWrite(later, readsOf(later), earlier) ??
    whyReadBeforeWrite(earlier, readsOf(earlier), later)
  );
}

/** Describes a constant of `writer` that the other rule would change on a second pass, if there is one. */
function whyWrittenValueIsRewritten(writer: Rule, { name, writes, whyChanges }: Rule): string | undefined {
  for (const { path, value } of whyChanges ? (writer.constants ?? []) : []) {
    const values = writes.flatMap((own) =>
      pathsOverlap(own, path) ? valuesAt(value, own.slice(path.length)) : [],
    );
    const problem = values.map((each) => whyChanges?.(each)).find(Boolean);
    if (problem !== undefined)
      return `rule "${name}" would change what rule "${writer.name}" writes at ${formatPath(path)}: ${problem}`;
  }
  return undefined;
}

/** Returns a rule without the writes that `whyWrittenValueIsRewritten` has already checked against the other rule. */
function withoutConstantWrites(rule: Rule, { whyChanges }: Rule): Rule {
  const isConstant = (path: Path): boolean =>
    rule.constants?.some((constant) => constant.path === path) ?? false;
  return whyChanges ? { ...rule, writes: rule.writes.filter((path) => !isConstant(path)) } : rule;
}

function describeResource({ kind, resource, version }: Resource): string {
  return `${kind} (${resource}) in ${version ?? 'any version'}`;
}

/**
 * Returns the paths that a rule needs to be the only writer of. A label prefix appears in a path as if it were a key.
 */
export function writtenPaths({ writes, sharedLists = [], labels = [] }: Rule): Path[] {
  return [
    ...writes.filter((path) => !sharedLists.includes(path)),
    ...labels.map(({ label }) => [...LABELS, label]),
  ];
}

/** Returns a predicate that checks whether any of the rules writes a given label. */
export function writesLabelPredicate(rules: readonly Rule[]): (label: string) => boolean {
  let written: Path[] | undefined;
  return (label) =>
    (written ??= rules.flatMap(writtenPaths)).some((path) => pathsCollide(path, [...LABELS, label]));
}

/** Checks whether two paths can reach the same data. A label prefix stands for every key under it. */
export function pathsCollide(left: Path, right: Path): boolean {
  const [leftKey, rightKey] = [left, right].map((path) => (pathsOverlap(path, LABELS) ? path[2] : undefined));
  if (typeof leftKey !== 'string' || typeof rightKey !== 'string') return pathsOverlap(left, right);
  return matchesKeyOrPrefix(leftKey, rightKey) || matchesKeyOrPrefix(rightKey, leftKey);
}

function whyWrittenTwice(rule: Rule, other: Rule): string | undefined {
  const theirs = writtenPaths(other);
  const shared = writtenPaths(rule).find((path, index) =>
    theirs.some((their, theirIndex) => (rule !== other || theirIndex < index) && pathsCollide(path, their)),
  );
  return (
    shared &&
    `${formatPath(shared)} is ${rule === other ? 'written twice' : `also written by rule "${other.name}"`}`
  );
}

/**
 * Describes a path that `reader` reads before `writer` has written it, or returns `undefined` if there is none. Such
 * rules are not idempotent: a second pass would give a different result.
 */
function whyReadBeforeWrite(reader: Rule, reads: Path[], writer: Rule): string | undefined {
  if (writer.stage < reader.stage) return undefined;
  const written = writtenPaths(writer);
  const read = reads.find((path) => written.some((their) => pathsCollide(path, their)));
  return (
    read && `rule "${reader.name}" reads ${formatPath(read)} before rule "${writer.name}" has written it`
  );
}
