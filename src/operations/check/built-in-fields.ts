import type { Json } from '../../base/json.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { builtInResourceOf, TABLE_RELEASE } from '../../kubernetes/built-in-resources.js';
import { schemaOfType } from '../../kubernetes/built-in-types.js';
import { resourceName } from '../../kubernetes/objects.js';
import { schemaProblems } from './schema-problems.js';

/**
 * Returns a warning for each field that a rule names and its built-in kind does not have. They are only warnings, since
 * the user's cluster may be newer than our table. As with `--cluster`, each version that the rule applies to counts.
 */
export function unknownFieldWarnings({ targets }: RuleSet): string[] {
  const resolve = (type: Json | undefined): Json | undefined =>
    typeof type === 'string' ? schemaOfType(type) : undefined;

  const warnings = targets.flatMap((target) =>
    Object.entries(builtInResourceOf(target)?.types ?? {})
      .filter(([version]) => (target.version ?? version) === version)
      .flatMap(([version, type = '']) => [
        ...schemaProblems({ root: schemaOfType(type), resolve }, version, target.rules),
      ])
      .filter(({ check }) => check === 'schema' || check === 'pruned')
      .map(({ message }) => `${resourceName(target)} of Kubernetes ${TABLE_RELEASE}: ${message}`),
  );
  return [...new Set(warnings)];
}
