import type { V1beta1Variable } from '@kubernetes/client-node';
import { pathsOverlap } from '../../base/paths.js';
import { findingsOf } from '../../engine/cel-steps.js';
import { mayBeFoundByLabels } from '../../engine/controlled-labels.js';
import { entrySelectorOf, namespacesOf } from '../../engine/scope.js';
import { anyOf, celTest, choose, REQUEST_NAMESPACE, type CelWriter } from '../../cel/writer.js';
import { joinedByShape, MAX_EXPRESSION_LENGTH, walkLimit, type ScopedTest } from '../../cel/tables.js';
import { labelsMeet } from '../../cel/tests.js';
import { ANNOTATIONS, LABELS, type GroupKind } from '../../kubernetes/objects.js';
import type { Requirement } from '../../kubernetes/selectors.js';
import { IS_CREATE, isUnknown } from '../../rules/framework/cel-facts.js';
import type { Findings } from '../../rules/framework/cel-step.js';
import { EDIT_MAPS, editFindings, emptyRepertoire, isUnsure, patchFor, type Repertoire } from './edits.js';
import { recordEditsAfter } from './label-record.js';
import { MAX_PREVIEW_DEPTH, MAX_TOTAL_DEPTH, previewOf } from './preview.js';
import type { Scheduled } from '../schedule.js';

/** The CEL of a mutating policy. It makes all of the engine's edits, or leaves the write to the webhook. */
export interface Program {
  variables: V1beta1Variable[];
  patch: string;
  /** How many elements of a list it walks. */
  walked: number;
}

/** Each takes the API server some tens of milliseconds to compile. */
const MAX_SHAPES = 60;

/** Whether the request's Namespace meets a selector. A cluster-scoped object always does. */
export function namespaceMeets(cel: CelWriter, requirements: readonly Requirement[] = []): string {
  return anyOf([`${REQUEST_NAMESPACE}==""`, labelsMeet(cel, 'dyn(namespaceObject)', requirements)]);
}

/** The program for some steps, or nothing if it would pass a limit. `judgesNamespace` unless the policy's own selector does. */
export function programFor(
  steps: readonly Scheduled[],
  kind: GroupKind,
  evaluatesNamespace: boolean,
): Program | undefined {
  const repertoire = emptyRepertoire();
  const tests = new Map(steps.map((step) => [step, testOf(step, kind, repertoire, evaluatesNamespace)]));
  const walked = walkLimit([...tests.values()]);
  const depths = previewDepths(steps);
  const shapes = new Set([...tests.values()].map(({ test }) => test.code)).size;
  const totalDepth = depths.reduce((sum, depth) => sum + depth, 0);
  if (walked === undefined || shapes > MAX_SHAPES || totalDepth > MAX_TOTAL_DEPTH) return undefined;
  if (depths.some((depth) => depth > MAX_PREVIEW_DEPTH)) return undefined;

  const variables: Program['variables'] = [];
  const define = (name: string, expression: string): string => {
    variables.push({ name, expression });
    return `variables.${name}`;
  };
  const merged = (name: string, maps: string[]): string =>
    maps.length > 1
      ? define(name, EDIT_MAPS.all(`[${maps.map((map) => `dyn(${map})`).join()}]`))
      : (maps[0] ?? '');
  const editsOf = (name: string, some: Scheduled[]): string[] => {
    const parts = joinedByShape(
      some.flatMap((step) => tests.get(step) ?? []),
      walked,
      EDIT_MAPS,
    );
    const defined = parts.map((part, index) =>
      define(parts.length > 1 ? `${name}_${index + 1}` : name, part),
    );
    return defined.length > 0 ? [merged(name, defined)] : [];
  };

  // Made even where the policy stops, since no condition would call for them.
  const isRescued = ({ doneBy }: Scheduled): boolean => doneBy === 'trusted';
  const rescued: string[] = [];
  const stops: string[] = [];
  const turns: string[] = [];
  for (let turn = 0; turn <= depths.length; turn++) {
    const partOf = (name: string, feeds: boolean): string[] => {
      const own = steps.filter((step) => step.turn === turn && step.feeds === feeds);
      const lookups = editsOf(`${name}Lookups${turn}`, own.filter(isRescued));
      rescued.push(...lookups);
      return [
        ...lookups,
        ...editsOf(
          `${name}${turn}`,
          own.filter((step) => !isRescued(step)),
        ),
      ];
    };
    const feeding = partOf('feeding', true);
    const edits = merged(`turn${turn}`, [...feeding, ...partOf('edits', false)]);
    turns.push(edits);
    stops.push(isUnsure(edits));
    if (turn === depths.length) break;
    const preview = previewOf(objectAt(turn), merged(`fed${turn}`, feeding), depths[turn] ?? 0);
    stops.push(isUnknown(define(`object${turn + 1}`, preview)));
  }

  const keepsRecord = mayBeFoundByLabels(kind) && steps.some(writesLabels);
  if (keepsRecord) repertoire.depths.add(ANNOTATIONS.length);
  const patchOf = (name: string, maps: string[]): string =>
    patchFor([...maps, ...(keepsRecord ? [define(name, recordEditsAfter(maps))] : [])], repertoire);
  const lookups = merged('lookups', rescued);
  const otherwise =
    rescued.length > 0 && !steps.every(isRescued)
      ? choose(isUnsure(lookups), '[]', patchOf('lookupRecord', [lookups]))
      : '[]';
  const patch = choose(anyOf(stops), otherwise, patchOf('record', turns));
  const isTooLong = [patch, ...variables.map(({ expression }) => expression)].some(
    ({ length }) => length > MAX_EXPRESSION_LENGTH,
  );
  return isTooLong ? undefined : { variables, patch, walked };
}

function objectAt(turn: number): string {
  return turn === 0 ? 'object' : `variables.object${turn}`;
}

function writesLabels({ step }: Scheduled): boolean {
  return step.writes.some((path) => pathsOverlap(path, LABELS));
}

/** For each turn but the last, the most steps in the path of an edit that a later turn must see. */
function previewDepths(steps: readonly Scheduled[]): number[] {
  const depths: number[] = [];
  for (const { step, turn } of steps.filter(({ feeds }) => feeds))
    // An edit of a list's element goes one step further than the field.
    depths[turn] = Math.max(depths[turn] ?? 0, ...step.writes.map(({ length }) => length + 1));
  return depths;
}

function testOf(
  scheduled: Scheduled,
  kind: GroupKind,
  repertoire: Repertoire,
  evaluatesNamespace: boolean,
): ScopedTest {
  const { rule, turn, ruleTurn, doneBy } = scheduled;
  const test = celTest((cel) => {
    const found = findingsFor(scheduled, kind, editFindings(cel, repertoire));
    const namespace = doneBy === 'webhook' ? 'hidden' : 'visible';
    const findings = findingsOf(
      scheduled,
      kind,
      { cel, found, object: objectAt(turn), namespace },
      objectAt(ruleTurn),
    );
    const selector = evaluatesNamespace ? entrySelectorOf(rule, kind) : undefined;
    return choose(namespaceMeets(cel, selector?.requirements), findings, found.none);
  });
  return { namespaces: namespacesOf(rule), test };
}

/** What a step's findings mean for the rest of the policy. Mostly, one that is unsure stops it. */
function findingsFor(scheduled: Scheduled, kind: GroupKind, edits: Findings): Findings {
  const { step, standsAlone, feeds, doneBy } = scheduled;
  // A new object's label that nothing depends on can wait for the webhook by itself.
  const isLabel = step.writes.length === 1 && writesLabels(scheduled);
  const canWait = isLabel && standsAlone && !feeds && !mayBeFoundByLabels(kind);
  let unsure = canWait ? choose(IS_CREATE, edits.none, edits.unsure) : edits.unsure;
  // The engine skips a lookup that is too long, and a condition sees any other doubt.
  if (doneBy === 'trusted' && step.lookup?.result === 'edit-or-skip') unsure = edits.none;
  if (doneBy !== 'webhook') return { ...edits, unsure };
  return { ...edits, unsure, set: () => unsure, remove: () => unsure, append: () => unsure };
}
