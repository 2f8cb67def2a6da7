import { commonPrefixLength } from '../../base/elements.js';
import { isEveryOrFilter, type Path } from '../../base/paths.js';
import { bind, choose } from '../../cel/writer.js';
import type { CelCheck } from '../framework/cel-evaluator.js';
import {
  areBoth,
  atPath,
  isUnsetValue,
  NEW,
  NOTHING,
  OBJECTS,
  OLD,
  tooLarge,
  type FrozenLocation,
} from './cel-findings.js';
import { compareKeys, KEY_LIMIT, unlessUnset, withEmptyParents } from './cel-maps.js';
import { compareExactly, IDENTICAL } from './cel-numbers.js';
import { pathsByKey } from './except.js';
import type { FrozenField } from './frozen-field.js';

/** A frozen value, and the keys in it that are free or lead to something free. */
interface Level {
  path: Path;
  keys: string[];
}

/** Whether a field has one place, and all that is free in it is reached through maps. */
export function isPlainField({ path, except }: FrozenField): boolean {
  const leadsThroughMaps = (free: Path): boolean =>
    commonPrefixLength(free, path) === path.length &&
    free.slice(path.length).every((step) => typeof step === 'string');
  return !path.some(isEveryOrFilter) && except.every(leadsThroughMaps);
}

/** A check of the field, and one of each map on the way to what is free. Short code is quick to compile. */
export function plainFindings(field: FrozenField): CelCheck['finding'][] {
  return levelsOf(field.path, field.except).map(({ path, keys }) => (cel) => {
    const location = { cel, trail: [path], lengths: [] };
    const compare = keys.length === 0 ? compareExactly(location) : compareOutside(location, keys);
    if (path === field.path) return atPath(cel, path, unlessUnset(location, field.from, compare));
    const wasUnset =
      field.from === 'set' ? bind('x', cel.value(OBJECTS[0], field.path), isUnsetValue('x')) : 'false';
    return choose(wasUnset, NOTHING, atPath(cel, path, compare));
  });
}

function levelsOf(path: Path, except: readonly Path[]): Level[] {
  if (except.some((free) => free.length === path.length)) return [];
  const byKey = pathsByKey(except, path.length);
  return [
    { path, keys: [...byKey.keys()] },
    ...[...byKey].flatMap(([key, below]) => levelsOf([...path, key], below)),
  ];
}

/** Gives the values that are left to compare, or else a finding, so that the exact comparison is written once. */
function compareOutside(location: FrozenLocation, keys: readonly string[]): string {
  const byKeys = compareKeys(location, {
    skipped: `[${keys.map((key) => location.cel.text(key)).join()}]`,
    count: keys.length,
    tooWide: tooLarge(location, KEY_LIMIT, 'keys'),
    otherwise: `dyn({"left":[K.map(k, ${OLD}[k]),K.map(k, ${NEW}[k])]})`,
  });
  const outcome = withEmptyParents(choose(areBoth('map'), byKeys, 'dyn({"left":v})'));
  const finding = bind(
    'r',
    outcome,
    choose('type(r)==map', bind('v', 'r.left', compareExactly(location)), 'r'),
  );
  return choose(IDENTICAL, NOTHING, finding);
}
