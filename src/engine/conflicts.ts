import { formatPath, pathsOverlap, type Path } from '../base/paths.js';
import { labelCovers } from '../kubernetes/labels.js';
import { kindName, LABELS, resourceName, type Resource } from '../kubernetes/objects.js';
import type { Rule } from './compile-rule.js';

type Report = (rule: Rule, at: Path, problem: string) => void;

/** Finds rules that are each fine alone and cannot work together. */
export function findConflicts(rules: readonly Rule[], report: Report): void {
  const names = new Set<string>();
  const spellings = new Map<string, { rule: Rule; resource: Resource }>();
  const rulesByKind = new Map<string, Set<Rule>>();

  for (const rule of rules) {
    if (names.has(rule.name)) {
      report(rule, ['name'], `another rule is named "${rule.name}"`);
      continue;
    }
    names.add(rule.name);
    rule.match.forEach((resource, index) => {
      const kind = kindName(resource);
      const first = spellings.get(`kind ${kind}`) ??
        spellings.get(resourceName(resource)) ?? { rule, resource };
      spellings.set(`kind ${kind}`, first).set(resourceName(resource), first);
      if (spell(first.resource) !== spell(resource)) {
        report(
          rule,
          ['match', index],
          `rule "${first.rule.name}" matches this as ${spell(first.resource)}; a resource has one kind and one version`,
        );
      }

      const neighbours = (rulesByKind.get(kind) ?? new Set<Rule>()).add(rule);
      rulesByKind.set(kind, neighbours);
      for (const other of neighbours) {
        const problem = sharedWrite(rule, other) ?? lateWrite(rule, other) ?? lateWrite(other, rule);
        if (problem !== undefined) report(rule, [rule.type], `on ${kind}, ${problem}`);
      }
    });
  }
}

function spell({ kind, resource, version }: Resource): string {
  return `${kind} (${resource}) in ${version ?? 'any version'}`;
}

/** A label prefix stands in a path as if it were a key. */
function writtenPaths({ writes, shared = [], labels = [] }: Rule): Path[] {
  return [
    ...writes.filter((path) => !shared.includes(path)),
    ...labels.map(({ label }) => [...LABELS, label]),
  ];
}

function collide(left: Path, right: Path): boolean {
  const [leftKey, rightKey] = [left, right].map((path) => (pathsOverlap(path, LABELS) ? path[2] : undefined));
  if (typeof leftKey !== 'string' || typeof rightKey !== 'string') return pathsOverlap(left, right);
  return labelCovers(leftKey, rightKey) || labelCovers(rightKey, leftKey);
}

function sharedWrite(rule: Rule, other: Rule): string | undefined {
  const theirs = writtenPaths(other);
  const shared = writtenPaths(rule).find((path, index) =>
    theirs.some((their, theirIndex) => (rule !== other || theirIndex < index) && collide(path, their)),
  );
  return (
    shared &&
    `${formatPath(shared)} is ${rule === other ? 'written twice' : `also written by rule "${other.name}"`}`
  );
}

/** A rule that reads what is written after it would give another result on a second pass. */
function lateWrite(reader: Rule, writer: Rule): string | undefined {
  if (writer.stage < reader.stage) return undefined;
  const written = writtenPaths(writer);
  const read = reader.reads.find((path) => written.some((their) => collide(path, their)));
  return (
    read && `rule "${reader.name}" reads ${formatPath(read)} before rule "${writer.name}" has written it`
  );
}
