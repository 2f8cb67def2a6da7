import { scalarText, type Json } from './json.js';
import { childAt, EVERY, indexesOf, isFanOut, listAt, sameStep, type Path, type PathStep } from './paths.js';

/** One place that a path with `[*]` or `[name=x]` stands for. The field itself need not exist. */
export interface Place {
  path: Path;
  /** The same place in another version of the object. Absent if that lacks an element on the way. */
  twin?: Path;
}

/**
 * A place for each element that a path reaches: exactly one, if it has no `[*]` or `[name=x]`. Elements pair
 * up with those of `other` by `name` where they have one, and else by position.
 */
export function placesOf(root: Json, pattern: Path, other?: Json): Place[] {
  const places: Place[] = [];

  function visit(value: Json | undefined, otherValue: Json | undefined, path: Path, twin?: Path): void {
    const rest = pattern.slice(path.length);
    const split = rest.findIndex(isFanOut);
    const step = split === -1 ? undefined : rest[split];
    if (step === undefined) {
      places.push({ path: [...path, ...rest], twin: twin && [...twin, ...rest] });
      return;
    }
    const way = rest.slice(0, split);
    const [list, otherList] = [listAt(value, way), listAt(otherValue, way)];
    const twinOf = twin && pairing(otherList, step);
    for (const index of indexesOf(list, step)) {
      const at = twinOf?.(list[index]);
      const next = twin && at !== undefined ? [...twin, ...way, at] : undefined;
      visit(list[index], at === undefined ? undefined : otherList[at], [...path, ...way, index], next);
    }
  }

  visit(root, other, [], other === undefined ? undefined : []);
  return places;
}

/** What an element is known by, if it has a name. */
export function elementName(element: Json | undefined): string | undefined {
  return scalarText(childAt(element, 'name'));
}

/** Gives each element, asked in order, the index of its twin. Those of one name, or of none, pair up in turn. */
function pairing(list: Json[], step: PathStep): (element: Json | undefined) => number | undefined {
  const byName = new Map<string | undefined, number[]>();
  for (const index of indexesOf(list, step).reverse()) {
    const name = elementName(list[index]);
    if (!byName.get(name)?.push(index)) byName.set(name, [index]);
  }
  return (element) => byName.get(elementName(element))?.pop();
}

/** How many steps at the start of two paths are the same. */
export function sharedStart(left: Path, right: Path): number {
  const differing = left.findIndex((step, index) => !sameStep(step, right[index]));
  return differing === -1 ? left.length : differing;
}

/** A path as seen from one place of `pattern`: where the two start alike, it means the same elements. */
export function boundTo(path: Path, pattern: Path, place: Path): Path {
  const shared = sharedStart(path, pattern);
  return [...place.slice(0, shared), ...path.slice(shared)];
}

/** The paths of the names by which a path's elements pair up. */
export function namesAlong(path: Path): Path[] {
  return path.flatMap((step, index) => (isFanOut(step) ? [[...path.slice(0, index + 1), 'name']] : []));
}

/** The paths of the keys by which a path's `[name=x]` steps pick elements. */
export function pickedKeysOf(path: Path): Path[] {
  return path.flatMap((step, index): Path[] =>
    typeof step === 'object' ? [[...path.slice(0, index), EVERY, step.key]] : [],
  );
}

/** The paths, and all else that decides what they reach. */
export function withPickedKeys(paths: readonly Path[]): Path[] {
  return [...paths, ...paths.flatMap(pickedKeysOf)];
}
