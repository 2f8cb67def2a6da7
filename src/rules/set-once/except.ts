import { isMap, getOwn, deepEqual, textOf, type Json, type JsonMap } from '../../base/json.js';
import { childAt, EVERY_ELEMENT, valueAt, type Path, type PathStep } from '../../base/paths.js';

// Compares the old and new values of a `setOnce` field while ignoring the paths in the rule's `except`.

/** The path of a frozen value that an update changes, and its new value. */
export interface Difference {
  path: Path;
  after: Json | undefined;
}

/** A value, and the key or index at which its parent holds it. */
type Child = [at: PathStep | undefined, value: Json | undefined];

/** A limit on recursion, deeper than any path in a rule. A deeper difference is reported at its ancestor. */
const MAX_NAMED_DEPTH = 24;

/**
 * Returns the `except` paths relative to one place in the object. A path is kept only if it leads to that place in
 * every given version (stored and new) of the object.
 */
export function exceptBelow(except: readonly Path[], versions: [root: JsonMap, place: Path][]): Path[] {
  return except.flatMap((path) => {
    const length = versions[0]?.[1].length ?? 0;
    const leadsThere = versions.every(([root, place]) =>
      path
        .slice(0, length)
        .every((step, depth) => stepMatches(step, [place[depth], valueAt(root, place.slice(0, depth + 1))])),
    );
    return leadsThere ? [path.slice(length)] : [];
  });
}

/** Checks whether one of the relative `except` paths is empty, which exempts the whole value. */
export function exceptsAll(except: readonly Path[]): boolean {
  return except.some((path) => path.length === 0);
}

/** Groups paths by the map key that they have at `depth`. Paths with a list step or no step there are left out. */
export function pathsByKey(except: readonly Path[], depth: number): Map<string, Path[]> {
  const keys = except.map((exceptPath) => exceptPath[depth]).filter((key) => typeof key === 'string');
  return new Map(keys.map((key) => [key, except.filter((exceptPath) => exceptPath[depth] === key)]));
}

/**
 * Yields the differences between two values, ignoring the `except` paths, which are relative to the values. Adding or
 * removing a parent that holds only excepted values is not a difference.
 */
export function* differencesOutside(
  except: readonly Path[],
  before: Json | undefined,
  after: Json | undefined,
  path: Path,
): Generator<Difference> {
  if (exceptsAll(except) || deepEqual(before, after)) return;
  const pairs = path.length < MAX_NAMED_DEPTH ? pairChildren(except, before, after) : undefined;
  if (!pairs) yield { path, after };
  for (const [old, next] of pairs ?? [])
    yield* differencesOutside(stepInto(except, [old, next]), old[1], next[1], [...path, next[0] ?? 0]);
}

/**
 * Pairs the children of two maps or lists, or returns `undefined` if their shapes differ. A frozen list's order is
 * frozen too, so its elements are paired by position.
 */
function pairChildren(
  except: readonly Path[],
  before: Json | undefined,
  after: Json | undefined,
): [Child, Child][] | undefined {
  const empty: Json | undefined = except.length === 0 ? undefined : Array.isArray(before ?? after) ? [] : {};
  const [old, next] = [before ?? empty, after ?? empty];
  if (isMap(old) && isMap(next))
    return [...new Set([...Object.keys(old), ...Object.keys(next)])].map((key) => [
      [key, getOwn(old, key)],
      [key, getOwn(next, key)],
    ]);
  if (!Array.isArray(old) || !Array.isArray(next)) return undefined;
  const frozenIn = (list: Json[]): Child[] =>
    [...list.entries()].filter((element) => !exceptsAll(stepInto(except, [element])));
  const [olds, nexts] = [frozenIn(old), frozenIn(next)];
  if (olds.length !== nexts.length) return undefined;
  return olds.map((element, index) => [element, nexts[index] ?? element]);
}

function stepInto(except: readonly Path[], versions: Child[]): Path[] {
  return except
    .filter(([step]) => versions.every((child) => stepMatches(step, child)))
    .map((path) => path.slice(1));
}

function stepMatches(step: PathStep | undefined, [at, value]: Child): boolean {
  if (typeof step === 'object')
    return typeof at === 'number' && textOf(childAt(value, step.key)) === step.text;
  return step === EVERY_ELEMENT ? typeof at === 'number' : step === at;
}
