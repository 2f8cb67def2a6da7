import type { JsonMap } from '../base/json.js';
import { mapAt, valueAt } from '../base/paths.js';
import type { Condition } from '../kubernetes/wire.js';

// Reads a RuleSet's status, for the controller that writes it and for `check`.

/** Returns a RuleSet's `Ready` condition, which is its only one. It is empty if there is no status yet. */
export function readyConditionOf(object: JsonMap): Condition {
  return mapAt(object, ['status', 'conditions', 0]);
}

/** Returns an object's `metadata.generation`. */
export function generationOf(object: JsonMap): number {
  return Number(valueAt(object, ['metadata', 'generation']));
}

/** Checks whether a RuleSet's status is about its newest version. */
export function isObserved(object: JsonMap): boolean {
  return readyConditionOf(object).observedGeneration === generationOf(object);
}

/** Checks whether a RuleSet's status says that its newest version is in force. */
export function isReady(object: JsonMap): boolean {
  return isObserved(object) && readyConditionOf(object).status === 'True';
}
