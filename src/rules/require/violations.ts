import { nonEmptyTextOf, type Json, type JsonMap } from '../../base/json.js';
import { canonicalJson } from '../../base/json-text.js';
import {
  childAt,
  formatPath,
  isEveryOrFilter,
  listAt,
  matchingIndexes,
  valueAt,
  type Path,
} from '../../base/paths.js';
import { elementKeyOf } from '../../kubernetes/pods.js';
import { isNegative, whenTester } from '../framework/when.js';
import type { Requirement } from './requirement.js';

/** A place at which an object fails a requirement. */
export interface Violation {
  requirement: Requirement;
  path: Path;
}

/** Yields the violations of an object, in order. It is lazy, since a denial names only the first few. */
export function* violationsOf(requirements: readonly Requirement[], object: JsonMap): Generator<Violation> {
  for (const requirement of requirements) {
    const isDue = whenTester(requirement.when, requirement.field, object);
    for (const path of failingPlaces(requirement, [], object)) if (isDue(path)) yield { requirement, path };
  }
}

/** Yields the places where a requirement's test fails. `start` is a place for the first steps of its path, and `value` is what is there. */
function* failingPlaces(requirement: Requirement, start: Path, value: Json | undefined): Generator<Path> {
  const { field, test, optional } = requirement;
  const rest = field.slice(start.length);
  const split = rest.findIndex(isEveryOrFilter);
  if (split === -1) {
    const found = valueAt(value, rest) ?? null;
    if (!(optional && found === null) && test.finds(found) === isNegative(test.operator))
      yield [...start, ...rest];
    return;
  }
  const listPath = rest.slice(0, split);
  const list = listAt(value, listPath);
  for (const index of matchingIndexes(list, rest[split] ?? ''))
    yield* failingPlaces(requirement, [...start, ...listPath, index], list[index]);
}

/**
 * Returns a function that gives equal texts for violations of one kind at one place with one value, in any version of an
 * object. A list's element is known by its name, and with none by all that it holds.
 */
export function violationIdentifier(): (violation: Violation, object: JsonMap) => string {
  // An element may be large and hold many violations, so it is serialized once, and then stands as a number.
  const [idsByText, idsByElement] = [new Map<string, number>(), new Map<Json, number>()];
  function idOf(element: Json): number {
    const known = idsByElement.get(element);
    if (known !== undefined) return known;
    const text = canonicalJson(element);
    const id = idsByText.get(text) ?? idsByText.size;
    idsByText.set(text, id);
    idsByElement.set(element, id);
    return id;
  }
  return ({ requirement: { field, wanted }, path }, object) => {
    const steps = field.map((step, depth) => {
      if (!isEveryOrFilter(step)) return formatPath([step]);
      const element = valueAt(object, path.slice(0, depth + 1)) ?? null;
      const name = nonEmptyTextOf(childAt(element, elementKeyOf(field.slice(0, depth))));
      return name === undefined ? idOf(element) : [idOf(name)];
    });
    return JSON.stringify([steps, wanted, idOf(valueAt(object, path) ?? null)]);
  };
}
