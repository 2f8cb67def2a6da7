import { nonEmptyTextOf, type Json } from './json.js';
import {
  childAt,
  EVERY_ELEMENT,
  matchingIndexes,
  isEveryOrFilter,
  listAt,
  sameStep,
  type Path,
  type PathStep,
} from './paths.js';

/** One place that a path with `[*]` or `[name=x]` stands for. The field itself need not exist. */
export interface Place {
  path: Path;
  /** The same place in another version of the object. Absent if that lacks an element on the way. */
  pairedPath?: Path;
}

/**
 * A place for each element that a path reaches: exactly one, if it has no `[*]` or `[name=x]`. Elements pair
 * up with those of `other` by `name` where they have one, and else by position.
 */
export function placesOf(root: Json, pattern: Path, other?: Json): Place[] {
  const places: Place[] = [];

  function visit(value: Json | undefined, otherValue: Json | undefined, path: Path, pairedPath?: Path): void {
    const rest = pattern.slice(path.length);
    const split = rest.findIndex(isEveryOrFilter);
    const step = split === -1 ? undefined : rest[split];
    if (step === undefined) {
      places.push({ path: [...path, ...rest], pairedPath: pairedPath && [...pairedPath, ...rest] });
      return;
    }
    const listPath = rest.slice(0, split);
    const [list, otherList] = [listAt(value, listPath), listAt(otherValue, listPath)];
    const pairedIndexOf = pairedPath && pairByName(otherList, step);
    for (const index of matchingIndexes(list, step)) {
      const at = pairedIndexOf?.(list[index]);
      const next = pairedPath && at !== undefined ? [...pairedPath, ...listPath, at] : undefined;
      visit(list[index], at === undefined ? undefined : otherList[at], [...path, ...listPath, index], next);
    }
  }

  visit(root, other, [], other === undefined ? undefined : []);
  return places;
}

/** What an element is known by, if it has a name. */
export function elementName(element: Json | undefined): string | undefined {
  return nonEmptyTextOf(childAt(element, 'name'));
}

/** Gives each element, asked in order, the index of its twin. Those of one name, or of none, pair up in turn. */
function pairByName(list: Json[], step: PathStep): (element: Json | undefined) => number | undefined {
  const byName = new Map<string | undefined, number[]>();
  for (const index of matchingIndexes(list, step).reverse()) {
    const name = elementName(list[index]);
    if (!byName.get(name)?.push(index)) byName.set(name, [index]);
  }
  return (element) => byName.get(elementName(element))?.pop();
}

/** How many steps at the start of two paths are the same. */
export function commonPrefixLength(left: Path, right: Path): number {
  const differing = left.findIndex((step, index) => !sameStep(step, right[index]));
  return differing === -1 ? left.length : differing;
}

/** A path as seen from one place of `pattern`: where the two start alike, it means the same elements. */
export function bindPath(path: Path, pattern: Path, place: Path): Path {
  const shared = commonPrefixLength(path, pattern);
  return [...place.slice(0, shared), ...path.slice(shared)];
}

/** The paths of the names by which a path's elements pair up. */
export function elementNamePaths(path: Path): Path[] {
  return path.flatMap((step, index) =>
    isEveryOrFilter(step) ? [[...path.slice(0, index + 1), 'name']] : [],
  );
}

/** The paths of the keys by which a path's `[name=x]` steps pick elements. */
export function filterKeyPaths(path: Path): Path[] {
  return path.flatMap((step, index): Path[] =>
    typeof step === 'object' ? [[...path.slice(0, index), EVERY_ELEMENT, step.key]] : [],
  );
}

/** The paths, and all else that decides what they reach. */
export function withFilterKeyPaths(paths: readonly Path[]): Path[] {
  return [...paths, ...paths.flatMap(filterKeyPaths)];
}
