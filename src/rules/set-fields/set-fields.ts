import type { Edit } from '../../base/patch.js';
import { sameKind } from '../../kubernetes/objects.js';
import { NAMESPACES } from '../framework/namespace.js';
import type { LoadedRule, RuleType, SettingsOf, SettingsReader } from '../framework/rule-type.js';
import { assignmentEvaluator } from './assign.js';
import {
  assignmentSchema,
  assignmentsOf,
  holdsText,
  asNamespaceAssignment,
  readAssignment,
  valueReads,
  type Assignment,
} from './assignment.js';
import { whyAssignmentsConflict, whyConflictIsFatal } from './conflicts.js';
import { warnAcrossRules } from './cross-rule-warnings.js';
import { warnOfPodFields } from './pod-warnings.js';
import { assignmentSteps } from './steps.js';

const schema = {
  type: 'object',
  description: 'Gives fields a value: a default, an enforced one, a copy, or elements of a list.',
  additionalProperties: false,
  required: ['fields'],
  properties: { fields: { type: 'array', minItems: 1, items: assignmentSchema } },
} as const;

/** The rule type that defaults, enforces or copies a value, or adds to a list. */
export const setFields: RuleType<SettingsOf<typeof schema>> = {
  key: 'setFields',
  phase: 'mutate',
  schema,
  handlesPlaceholders: true,
  sharedFields: { whyConflict: whyRulesConflict },
  warnAcrossRules,
  compile(settings, reader) {
    const assignments = settings.fields.map((entry, index) =>
      readAssignment(entry, ['fields', index], reader),
    );
    reportConflicts(assignments, reader);
    warnOfPodFields(assignments, reader);
    return {
      reads: assignments.flatMap(valueReads),
      writes: assignments.map(({ field }) => field),
      namespaceReads: assignments.flatMap(({ fromNamespace }) => (fromNamespace ? [fromNamespace] : [])),
      config: assignments,
      schemaHints: { samples: assignments.flatMap(sampleOf) },
      trigger: { create: true, update: 'anyChange', pairsElements: true },
      steps: (kind) => assignmentSteps(assignments, kind),
      evaluate: assignments.map(assignmentEvaluator),
    };
  },
};

function whyRulesConflict(earlier: LoadedRule, later: LoadedRule): string | undefined {
  return assignmentsOf(earlier)
    .flatMap((first) =>
      assignmentsOf(later).map((second) => whyConflictIsFatal(first, second, `rule "${earlier.name}"`)),
    )
    .find(Boolean);
}

function reportConflicts(assignments: readonly Assignment[], reader: SettingsReader): void {
  // A path that failed to parse is empty, and would overlap every other path.
  if (assignments.some((each) => [each.field, ...valueReads(each)].some((path) => path.length === 0))) return;
  const isOnNamespaces = reader.match.some((resource) => sameKind(resource, NAMESPACES));
  for (const [index, later] of assignments.entries()) {
    for (const [before, earlier] of assignments.slice(0, index).entries()) {
      const pair = [
        isOnNamespaces ? asNamespaceAssignment(earlier) : earlier,
        later,
        `fields[${before}]`,
      ] as const;
      const problem = whyAssignmentsConflict(...pair);
      if (problem !== undefined)
        (whyConflictIsFatal(...pair) ? reader.refuse : reader.warn)(['fields', index, 'field'], problem);
    }
  }
}

function sampleOf({ field: path, value, append, fromNamespace }: Assignment): Edit[] {
  if (holdsText(path) || fromNamespace) return [{ path, value: 'text' }];
  if (append) return [{ path, value: [...append] }];
  return value === undefined ? [] : [{ path, value }];
}
