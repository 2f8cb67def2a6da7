import { getOwn, nonEmptyTextOf, type Json } from '../../base/json.js';
import { childAt, type Path } from '../../base/paths.js';

/** The lists that Kubernetes merges by a path and not by `name`, which there says what is mounted. */
const PATH_KEYS: Record<string, string> = { volumeMounts: 'mountPath', volumeDevices: 'devicePath' };

/**
 * The key that identifies the elements which are appended to a list. A custom resource may have a `volumeMounts` of
 * another shape, so a path is the key only if every element has one.
 */
export function mergeKeyOf(field: Path, elements: readonly Json[]): string {
  const list = field.at(-1);
  const key = typeof list === 'string' ? getOwn(PATH_KEYS, list) : undefined;
  return key !== undefined && elements.every((element) => elementId(element, key)) ? key : 'name';
}

/** The value of an element's merge key, if it has one. */
export function elementId(element: Json | undefined, mergeKey: string): string | undefined {
  return nonEmptyTextOf(childAt(element, mergeKey));
}

/** The elements that have the same value of a merge key as an earlier one. */
export function repeatedElements(elements: readonly Json[], mergeKey: string): Json[] {
  const ids = elements.map((element) => elementId(element, mergeKey));
  return elements.filter((_element, index) => ids[index] && ids.indexOf(ids[index]) !== index);
}
