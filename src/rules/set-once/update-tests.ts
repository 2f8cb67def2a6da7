import { sharedStart } from '../../base/elements.js';
import { isFanOut, type Path } from '../../base/paths.js';
import type { CelTest } from '../../kubernetes/cel.js';
import { changes, changesOtherKey, changesSetValue, removes } from '../../kubernetes/cel-tests.js';
import { pathsByKey } from './except.js';
import type { FrozenField } from './frozen-field.js';

/** Tests of which one holds for each forbidden change. They pass over what `except` frees in maps, but not in lists. */
export function updateTestsOf({ path, except, from }: FrozenField): CelTest[] {
  const inside = except.filter((free) => sharedStart(free, path) === path.length);
  if (path.some(isFanOut) || !leadThroughMap(inside, path))
    return [from === 'set' ? changesSetValue(path) : changes(path)];
  return [...(from === 'set' ? [removes(path)] : []), ...testsOutside(inside, path)];
}

function leadThroughMap(except: Path[], path: Path): boolean {
  return except.length > 0 && except.every((free) => typeof free[path.length] === 'string');
}

/** A test for each map on the way to what is free. */
function testsOutside(except: Path[], path: Path): CelTest[] {
  if (except.some((free) => free.length === path.length)) return [];
  if (!leadThroughMap(except, path)) return [changes(path)];
  const byKey = pathsByKey(except, path.length);
  return [
    changesOtherKey(path, [...byKey.keys()]),
    ...[...byKey].flatMap(([key, below]) => testsOutside(below, [...path, key])),
  ];
}
