import { placesOf, type Place } from '../../base/elements.js';
import { deepEqual, type Json, type JsonMap } from '../../base/json.js';
import { canonicalJson } from '../../base/json-text.js';
import { formatPath, listAt, matchingIndexes, valueAt, type Path } from '../../base/paths.js';
import { immutableFieldAt } from '../../kubernetes/immutable-fields.js';
import { elementKeyOf } from '../../kubernetes/pods.js';
import type { Change } from '../framework/verdict.js';
import { elementId } from './merge-key.js';

/**
 * Returns the elements that a path ending in `[*]` or `[name=x]` selects. Each is paired with an equal one of the stored
 * list, or else with one of its name. Positions mean nothing here, since an earlier removal may have moved it.
 */
export function removableElements(object: JsonMap, field: Path, stored?: JsonMap): Place[] {
  const key = elementKeyOf(field.slice(0, -1));
  return placesOf(object, field.slice(0, -1), stored).flatMap(({ path, pairedPath }) => {
    const list = listAt(object, path);
    const storedList = pairedPath ? listAt(stored, pairedPath) : [];
    const byContent = new Map(storedList.map((element, index) => [canonicalJson(element), index]));
    const byName = new Map(storedList.map((element, index) => [elementId(element, key), index]));
    byName.delete(undefined);
    const pairOf = (element: Json | undefined): number | undefined =>
      byContent.get(canonicalJson(element)) ?? byName.get(elementId(element, key));
    return matchingIndexes(list, field.at(-1) ?? '').map((index) => {
      const paired = storedList.length > 0 ? pairOf(list[index]) : undefined;
      return {
        path: [...path, index],
        pairedPath: pairedPath && paired !== undefined ? [...pairedPath, paired] : undefined,
      };
    });
  });
}

/** Returns the edits that remove what is at some places. The last comes first, so that no edit moves another's element. */
export function removalEdits(places: readonly Place[], object: JsonMap): Change[] {
  return places
    .filter(({ path }) => valueAt(object, path) !== undefined)
    .map(({ path }) => ({ path, warning: `${formatPath(path)} was removed` }))
    .reverse();
}

/**
 * Returns the edits that undo an update of immutable places from which a rule removes. What the stored object lacks is
 * removed again. A field that it has gets its stored value, which is the API server's default if the rule removed the user's.
 */
export function restoredRemovals(places: readonly Place[], object: JsonMap, stored: JsonMap): Change[] {
  const storedAt = ({ pairedPath }: Place): Json | undefined => pairedPath && valueAt(stored, pairedPath);
  const defaulted = places.flatMap((place): Change[] => {
    const { path } = place;
    const [current, value] = [valueAt(object, path), storedAt(place)];
    const differs = current !== undefined && value !== undefined && !deepEqual(current, value);
    return differs && typeof path.at(-1) === 'string' && immutableFieldAt(stored, path)
      ? [{ path, value, warning: `${formatPath(path)} keeps its stored value` }]
      : [];
  });
  return [
    ...defaulted,
    ...removalEdits(
      places.filter((place) => storedAt(place) === undefined),
      object,
    ),
  ];
}
