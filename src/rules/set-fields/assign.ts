import type { Place } from '../../base/elements.js';
import type { Json, JsonMap } from '../../base/json.js';
import { formatPath, pathsOverlap, valueAt, type Path } from '../../base/paths.js';
import { hasController, isTerminating } from '../../kubernetes/objects.js';
import { lookUpNamespaceValue } from '../framework/namespace.js';
import { whyUndecided } from '../framework/unresolved-values.js';
import type { Evaluator } from '../framework/behaviour.js';
import type { Verdict } from '../framework/verdict.js';
import type { Write } from '../framework/write.js';
import { whenTester } from '../framework/when.js';
import { valueReads, type Assignment } from './assignment.js';
import { editsAt } from './edits.js';
import { removalEdits } from './removing.js';
import { whyAssignmentUnresolved } from './unresolved.js';
import { isImmutable, placesFor, restoreStored, touchedAmong } from './updates.js';

/** If these differ from the template in the object's controller, the controller creates replacements without end. */
const TEMPLATED_PATHS: Path[] = [
  ['spec', 'template'],
  ['spec', 'selector'],
];

/** Checks whether a field overlaps those that a controller fills in from its own template. */
export function isTemplated(field: Path): boolean {
  return TEMPLATED_PATHS.some((path) => pathsOverlap(path, field));
}

/** Returns the evaluator for one assignment. It looks up the Namespace only if there is a field to write. */
export function assignmentEvaluator(assignment: Assignment): Evaluator {
  const name = formatPath(assignment.field);
  // Most pods have no init containers, and an explanation need not say so for each entry.
  const inNoElement = {
    reason: assignment.field.includes('initContainers') ? '' : `${name} is in no element`,
  };
  const isOwnMetadata = assignment.field[0] === 'metadata';
  const isFromTemplate = isTemplated(assignment.field);

  // The paths that decide the outcome. The field's own value matters only to a default, not to an overwrite or append.
  const decidedBy = [
    ...valueReads(assignment),
    ...(assignment.overwrite || assignment.append ? [] : [assignment.field]),
  ];

  /** Skips the assignment with a warning. A guessed value would be committed, and then never be corrected. */
  function leaveUndecided(cause: string): Verdict {
    const reason = `${name} is skipped, since ${cause}`;
    return { reason, warnings: [reason], undecided: [assignment.field] };
  }

  /** Returns the verdict for writing to `places`. `lookedUp` is the Namespace's value for `fromNamespace`. */
  function verdictFor(places: Place[], object: JsonMap, lookedUp?: Json): Verdict {
    const warnings: string[] = [];
    const edits = assignment.remove ? removalEdits(places, object) : [];
    for (const { path } of assignment.remove ? [] : places)
      for (const edit of editsAt(path, assignment, object, lookedUp, warnings)) edits.push(edit);
    if (edits.length === 0) return { reason: `${name} needs nothing`, warnings };
    if (assignment.isEphemeral) for (const edit of edits) edit.isUpdatable = true;
    if (!isFromTemplate || !hasController(object))
      return { reason: `${name} needs ${assignment.remove ? 'removing' : 'writing'}`, edits, warnings };
    const reason = `${name} is left as it is: the object has a controller, so write the rule for that`;
    return { reason, warnings: [reason] };
  }

  function evaluatePlaces(touched: Place[], object: JsonMap, write: Write): ReturnType<Evaluator> {
    const { fromNamespace, overwrite, append } = assignment;
    const writable =
      overwrite || append ? touched : touched.filter(({ path }) => (valueAt(object, path) ?? null) === null);
    if (writable.length === 0) return verdictFor(writable, object);
    const cause = whyUndecided(decidedBy, write);
    if (cause !== undefined) return leaveUndecided(cause);
    if (!fromNamespace) return verdictFor(writable, object);
    return lookUpNamespaceValue(fromNamespace, object, write).then((lookedUp) =>
      'unknown' in lookedUp ? leaveUndecided(lookedUp.unknown) : verdictFor(writable, object, lookedUp.value),
    );
  }

  return (object, write) => {
    const { stored, repairs } = write;
    if (isTerminating(stored)) return { reason: 'the object is being deleted' };
    if (repairs === 'metadata' && !isOwnMetadata)
      return { reason: `changing ${name} could restart a workload` };
    const before = repairs && !assignment.isEphemeral ? undefined : stored;
    const all = placesFor(assignment, object, before);
    if (before && isImmutable(assignment, write, before))
      return restoreStored(all, assignment, object, before);
    const cause = write.hasPlaceholders ? whyAssignmentUnresolved(assignment, all, object, write) : undefined;
    if (cause !== undefined) return leaveUndecided(cause);

    if (all.length === 0) return inNoElement;
    const holds = whenTester(assignment.when, assignment.field, object);
    const wanted = all.filter(({ path }) => holds(path));
    if (wanted.length === 0) return { reason: `${name} fails its when` };
    const touched = before ? touchedAmong(wanted, assignment, object, write) : wanted;
    if (touched.length === 0) return { reason: `the update does not change ${name}` };
    return evaluatePlaces(touched, object, write);
  };
}
