import { nonEmptyTextOf, type Json } from '../../base/json.js';
import { childAt, type Path } from '../../base/paths.js';
import { elementKeyOf } from '../../kubernetes/pods.js';

/**
 * Returns the key that identifies the elements appended to a list. A custom resource may have a `volumeMounts` of
 * another shape, so a path key is used only if every element has it. Otherwise the key is `name`.
 */
export function mergeKeyOf(field: Path, elements: readonly Json[]): string {
  const key = elementKeyOf(field);
  return elements.every((element) => elementId(element, key)) ? key : 'name';
}

/** Returns the value of an element's merge key, or `undefined` if it has none. */
export function elementId(element: Json | undefined, mergeKey: string): string | undefined {
  return nonEmptyTextOf(childAt(element, mergeKey));
}

/** Returns the elements whose merge key repeats that of an earlier element. */
export function repeatedElements(elements: readonly Json[], mergeKey: string): Json[] {
  const ids = elements.map((element) => elementId(element, mergeKey));
  return elements.filter((_element, index) => ids[index] && ids.indexOf(ids[index]) !== index);
}
