import { placesOf, type Place } from '../../base/elements.js';
import type { JsonMap } from '../../base/json.js';
import { canonicalJson } from '../../base/json-text.js';
import { formatPath, listAt, matchingIndexes, valueAt, type Path } from '../../base/paths.js';
import type { Change } from '../framework/verdict.js';

/**
 * Returns the elements that a path ending in `[*]` or `[name=x]` selects. Each is paired with an equal one of the stored
 * list, since an earlier removal may have moved it.
 */
export function removableElements(object: JsonMap, field: Path, stored?: JsonMap): Place[] {
  return placesOf(object, field.slice(0, -1), stored).flatMap(({ path, pairedPath }) => {
    const list = listAt(object, path);
    const storedList = pairedPath ? listAt(stored, pairedPath) : [];
    const storedIndexes = new Map(storedList.map((element, index) => [canonicalJson(element), index]));
    return matchingIndexes(list, field.at(-1) ?? '').map((index) => {
      const paired = storedIndexes.size > 0 ? storedIndexes.get(canonicalJson(list[index])) : undefined;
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
