import { commonPrefixLength } from '../../base/elements.js';
import { isEveryOrFilter, type Path } from '../../base/paths.js';
import type { CelTest } from '../../cel/writer.js';
import { changes, changesOtherKey, changesSetValue, removes } from '../../cel/tests.js';
import { pathsByKey } from './except.js';
import type { FrozenField } from './frozen-field.js';

/**
 * Returns CEL tests of which at least one holds for any forbidden change. They ignore changes to `except` paths inside
 * maps, but not inside lists.
 */
export function updateTestsOf({ path, except, from }: FrozenField): CelTest[] {
  const inside = except.filter((exceptPath) => commonPrefixLength(exceptPath, path) === path.length);
  if (path.some(isEveryOrFilter) || !allContinueWithKey(inside, path))
    return [from === 'set' ? changesSetValue(path) : changes(path)];
  return [...(from === 'set' ? [removes(path)] : []), ...testsOutside(inside, path)];
}

function allContinueWithKey(except: Path[], path: Path): boolean {
  return except.length > 0 && except.every((exceptPath) => typeof exceptPath[path.length] === 'string');
}

/** Returns tests for changes outside the `except` paths: one for each map on the way down to them. */
function testsOutside(except: Path[], path: Path): CelTest[] {
  if (except.some((exceptPath) => exceptPath.length === path.length)) return [];
  if (!allContinueWithKey(except, path)) return [changes(path)];
  const byKey = pathsByKey(except, path.length);
  return [
    changesOtherKey(path, [...byKey.keys()]),
    ...[...byKey].flatMap(([key, below]) => testsOutside(below, [...path, key])),
  ];
}
