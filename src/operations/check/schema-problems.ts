import { withFilterKeyPaths } from '../../base/elements.js';
import { formatPath } from '../../base/paths.js';
import type { Rule } from '../../engine/rule.js';
import { assignmentsOf } from '../../rules/set-fields/assignment.js';
import { checkAssignment } from './assignments.js';
import type { Problem } from './checks.js';
import type { KindSchema } from './kind-schema.js';
import { schemaInspector } from './schema-inspector.js';

/** Finds the paths and values of some rules that do not fit the schema of one version of their kind. */
export function* schemaProblems(
  schema: KindSchema,
  version: string,
  rules: readonly Rule[],
): Generator<Problem> {
  const inspector = schemaInspector(schema);
  for (const rule of rules) {
    const { name, reads, writes, ignoredPaths = [] } = rule;
    const { optionalReads = [], samples = [] } = rule.schemaHints ?? {};
    for (const assignment of assignmentsOf(rule))
      yield* checkAssignment(inspector, assignment, `in ${version}, rule ${name}`);
    for (const { path, value = null } of samples) {
      const reason = inspector.whyMistyped(path, value);
      if (reason !== undefined)
        yield {
          check: 'type',
          message: `in ${version}, what rule ${name} writes would be refused: ${reason}`,
        };
    }
    const named = [...reads.filter((read) => !optionalReads.includes(read)), ...ignoredPaths, ...writes];
    for (const path of withFilterKeyPaths(named)) {
      const reason = inspector.whyUnknownField(path);
      if (reason === undefined) continue;
      const [check, effect] = writes.includes(path)
        ? (['pruned', 'writes would be pruned'] as const)
        : (['schema', 'reads is never stored'] as const);
      yield {
        check,
        message: `in ${version}, what rule ${name} ${effect}: ${formatPath(path)}: ${reason}`,
      };
    }
  }
}
