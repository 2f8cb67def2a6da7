import type { Edit } from '../../base/patch.js';
import { sameKind } from '../../kubernetes/objects.js';
import type { Behaviour } from '../framework/behaviour.js';
import { readPerContainerList } from '../framework/containers.js';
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
import { withAllowedMounts } from './ephemeral.js';
import { warnOfPodFields } from './pod-warnings.js';
import { assignmentSteps } from './steps.js';

const schema = {
  type: 'object',
  description:
    'Gives fields a value: a default, an enforced one, a copy, or elements of a list. Also removes them.',
  additionalProperties: false,
  required: ['fields'],
  properties: { fields: { type: 'array', minItems: 1, items: assignmentSchema } },
} as const;

/** The rule type that defaults, enforces or copies a value, adds to a list, or removes. */
export const setFields: RuleType<SettingsOf<typeof schema>> = {
  key: 'setFields',
  phase: 'mutate',
  schema,
  handlesPlaceholders: true,
  sharedFields: { whyConflict: whyRulesConflict },
  warnAcrossRules,
  compile(settings, reader) {
    const all = settings.fields.flatMap((entry, index) =>
      readPerContainerList(entry.field, ['fields', index, 'field'], reader, (each) =>
        readAssignment(entry, index, each),
      ),
    );
    const main = all.filter(({ isEphemeral }) => !isEphemeral);
    const ephemeral = all.filter(({ isEphemeral }) => isEphemeral).flatMap(withAllowedMounts);
    const reported = new Set<string>();
    for (const assignments of [main, ephemeral]) reportConflicts(assignments, reader, reported);
    warnOfPodFields(main, reader);
    return {
      ...behaviourOf(main, true),
      ephemeral: ephemeral.length > 0 ? behaviourOf(ephemeral, false) : undefined,
    };
  },
};

function behaviourOf(assignments: Assignment[], create: boolean): Behaviour {
  return {
    reads: assignments.flatMap(valueReads),
    writes: assignments.map(({ field }) => field),
    constants: assignments.flatMap(({ field: path, from, fromNamespace, value, append }) =>
      (from ?? fromNamespace) ? [] : [{ path, value: append ? [...append] : value }],
    ),
    namespaceReads: assignments.flatMap(({ fromNamespace }) => (fromNamespace ? [fromNamespace] : [])),
    config: assignments,
    schemaHints: { samples: assignments.flatMap(sampleOf) },
    backfillChecks: { mayRestart: assignments.some(({ field }) => field[0] !== 'metadata') },
    trigger: { create, update: 'anyChange', pairsElements: true },
    steps: (kind) => assignmentSteps(assignments, kind),
    evaluate: assignments.map(assignmentEvaluator),
  };
}

function whyRulesConflict(earlier: LoadedRule, later: LoadedRule): string | undefined {
  return assignmentsOf(earlier)
    .flatMap((first) =>
      assignmentsOf(later).map((second) => whyConflictIsFatal(first, second, `rule "${earlier.name}"`)),
    )
    .find(Boolean);
}

/** Reports one conflict for each pair of entries, although those with `$container` conflict in each list alike. */
function reportConflicts(
  assignments: readonly Assignment[],
  reader: SettingsReader,
  reported: Set<string>,
): void {
  // A path that failed to parse is empty, and would overlap every other path.
  if (assignments.some((each) => [each.field, ...valueReads(each)].some((path) => path.length === 0))) return;
  const isOnNamespaces = reader.match.some((resource) => sameKind(resource, NAMESPACES));
  for (const later of assignments) {
    for (const earlier of assignments.filter(({ index }) => index < later.index)) {
      const pair = [
        isOnNamespaces ? asNamespaceAssignment(earlier) : earlier,
        later,
        `fields[${earlier.index}]`,
      ] as const;
      const problem = whyAssignmentsConflict(...pair);
      const entries = `${earlier.index} ${later.index}`;
      if (problem === undefined || reported.has(entries)) continue;
      reported.add(entries);
      (whyConflictIsFatal(...pair) ? reader.refuse : reader.warn)(['fields', later.index, 'field'], problem);
    }
  }
}

function sampleOf({ field: path, value, append, fromNamespace, remove }: Assignment): Edit[] {
  if (remove) return [];
  if (holdsText(path) || fromNamespace) return [{ path, value: 'text' }];
  if (append) return [{ path, value: [...append] }];
  return value === undefined ? [] : [{ path, value }];
}
