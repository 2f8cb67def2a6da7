import { elementName, placesOf } from '../../base/elements.js';
import { isUnset, deepEqual, type JsonMap } from '../../base/json.js';
import { isEveryOrFilter, valueAt, type Path } from '../../base/paths.js';
import { differencesOutside, exceptBelow, exceptsAll, type Difference } from './except.js';

/** One of a rule's `fields`, with the `except` paths that concern it. */
export interface FrozenField {
  path: Path;
  except: Path[];
  from: 'set' | 'create';
}

/** The concrete paths of a field in the stored and the new object. A list element may exist in only one of them. */
type Pair = { old: Path; next?: Path } | { old?: undefined; next: Path };

/** The most changes to report for one field, so that a long list does not produce a huge denial. */
const MAX_REPORTED = 10;

/** Returns the forbidden changes that an update makes to a frozen field, up to `MAX_REPORTED`. */
export function forbiddenChanges(field: FrozenField, stored: JsonMap, object: JsonMap): Difference[] {
  const found: Difference[] = [];
  for (const pair of pairsOf(field, stored, object))
    for (const difference of changesAt(field, pair, stored, object))
      if (found.push(difference) === MAX_REPORTED) return found;
  return found;
}

function pairsOf({ path }: FrozenField, stored: JsonMap, object: JsonMap): Pair[] {
  if (!path.some(isEveryOrFilter)) return [{ old: path, next: path }];
  const kept = placesOf(stored, path, object).map((place) => ({ old: place.path, next: place.pairedPath }));
  const added = placesOf(object, path, stored).filter(({ pairedPath }) => !pairedPath);
  if (added.length === 0) return kept;

  // Of two environment variables with the same name, the last wins. So an added element that repeats a name is compared
  // with the stored element of that name.
  const setByName = new Map(
    kept
      .filter(({ old }) => !isUnset(valueAt(stored, old)))
      .map(({ old }) => [elementNamesAlong(stored, path, old), old]),
  );
  setByName.delete(undefined);
  return [
    ...kept,
    ...added.map(({ path: next }): Pair => {
      const old = setByName.get(elementNamesAlong(object, path, next));
      return old ? { old, next } : { next };
    }),
  ];
}

/** Returns the names of the list elements along a path as one map key, or `undefined` if any has no name. */
function elementNamesAlong(root: JsonMap, pattern: Path, place: Path): string | undefined {
  const names = pattern.flatMap((step, depth) =>
    isEveryOrFilter(step) ? [elementName(valueAt(root, place.slice(0, depth + 1)))] : [],
  );
  return names.includes(undefined) ? undefined : JSON.stringify(names);
}

function changesAt(field: FrozenField, pair: Pair, stored: JsonMap, object: JsonMap): Iterable<Difference> {
  const { old, next } = pair;
  const [before, after] = [old && valueAt(stored, old), next && valueAt(object, next)];
  if (isUnset(before) ? field.from === 'set' || isUnset(after) : deepEqual(before, after)) return [];
  const path = pair.old ? (pair.next ?? pair.old) : pair.next;
  if (field.except.length === 0) return [{ path, after }];

  const versions: [JsonMap, Path][] = [];
  if (old) versions.push([stored, old]);
  if (next) versions.push([object, next]);
  const except = exceptBelow(field.except, versions);
  if (exceptsAll(except)) return [];
  // Unsetting the field is forbidden even so, because the next write could then give it any value.
  if (field.from === 'set' && isUnset(after)) return [{ path, after }];
  return differencesOutside(except, isUnset(before) ? undefined : before, after, path);
}
