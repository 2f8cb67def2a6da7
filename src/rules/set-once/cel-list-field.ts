import { EVERY_ELEMENT, isEveryOrFilter, sameStep, type Path, type PathStep } from '../../base/paths.js';
import { allOf, anyOf, bind, choose } from '../../cel/writer.js';
import { nameOfElement } from '../../cel/places.js';
import type { CelCheck } from '../framework/cel-evaluator.js';
import { differenceOutside, freesAll, type Exception } from './cel-except.js';
import {
  atPath,
  further,
  isUnsetValue,
  NEW,
  NOTHING,
  OBJECTS,
  OLD,
  type FrozenLocation,
} from './cel-findings.js';
import { byName, reachesElement, walkPairs, withNumerals, type CelElement } from './cel-lists.js';
import { unlessUnset } from './cel-maps.js';
import { unlessRounded } from './cel-numbers.js';
import type { FrozenField } from './frozen-field.js';

/** A pair of elements on the way to a field, or the two objects, and how many steps lead there. */
interface Stage {
  depth: number;
  pair: readonly CelElement[];
}

const AT_THE_TOP: Stage = { depth: 0, pair: OBJECTS.map((value) => ({ value, index: '0', exists: 'true' })) };

/** `forbiddenChanges` in CEL, for a field that goes through a list, or frees something in one. */
export function listFinding(field: FrozenField): CelCheck['finding'] {
  return (cel) => {
    const start = keysFrom(field.path, 0);
    const location = { cel, trail: [start], lengths: [] };
    const finding = walkFrom(location, field, start.length, [AT_THE_TOP]);
    return atPath(cel, start, unlessRounded(location, withNumerals(location, finding)));
  };
}

/** The steps from a depth up to the next `[*]` or `[name=x]`. */
function keysFrom(path: Path, depth: number): Path {
  const split = path.findIndex((step, at) => at >= depth && isEveryOrFilter(step));
  return path.slice(depth, split === -1 ? undefined : split);
}

/** The values in hand are those at `depth` steps of the field. */
function walkFrom(
  location: FrozenLocation,
  field: FrozenField,
  depth: number,
  stages: readonly Stage[],
): string {
  const { cel } = location;
  const step = field.path[depth];
  if (step === undefined || !isEveryOrFilter(step)) {
    const except = field.except.map((free) => exceptionAt(location, field.path, free, stages));
    return choose(
      freesAll(except),
      NOTHING,
      unlessUnset(location, field.from, differenceOutside(location, except)),
    );
  }
  const way = keysFrom(field.path, depth + 1);
  const end = depth + 1 + way.length;
  const areNamed = stages.slice(1).map(({ pair: [, next] }) => `${nameOfElement(next?.value ?? '')}!=""`);
  const binds = (element: string): string => `!${bind('x', cel.value(element, way), isUnsetValue('x'))}`;
  const pairing = byName(location, {
    step,
    ...(end === field.path.length && {
      binds: (element: string) => allOf([stages.length > 1 ? 'W' : 'true', binds(element)]),
    }),
  });
  const walk = walkPairs(location, pairing, (inner, pair) => {
    const finding = walkFrom(further(inner, way), field, end, [...stages, { depth: depth + 1, pair }]);
    return way.length === 0 ? finding : bind('v', `v.map(x, ${cel.value('x', way)})`, finding);
  });
  const lists = [OLD, NEW].map((value) => `type(${value})==list ? ${value} : dyn([])`);
  const isNamed = allOf([`type(${NEW})==list`, ...areNamed]);
  const inLists = bind('v', `[${lists.join()}]`, walk);
  return end === field.path.length && stages.length > 1 ? bind('W', isNamed, inLists) : inLists;
}

/** As `exceptBelow`: the path must lead to the place in each version that has it. */
function exceptionAt(location: FrozenLocation, path: Path, free: Path, stages: readonly Stage[]): Exception {
  const inVersion = (side: number): string => {
    const leadsThere = path.slice(0, free.length).map((step, depth) => {
      const stage = stages.findLast((each) => each.depth <= depth + 1) ?? AT_THE_TOP;
      const { value = '', index = '' } = stage.pair[side] ?? {};
      return reachesStep(location, free[depth] ?? step, step, {
        index,
        value: () => location.cel.value(value, path.slice(stage.depth, depth + 1)),
      });
    });
    const exists = stages.at(-1)?.pair[side]?.exists ?? 'true';
    return anyOf([exists === 'true' ? 'false' : `!(${exists})`, allOf(leadsThere)]);
  };
  return { rest: free.slice(path.length), holds: allOf([inVersion(0), inVersion(1)]) };
}

/** Whether a step of an `except` path goes where a step of the field went. */
function reachesStep(
  location: FrozenLocation,
  free: PathStep,
  taken: PathStep,
  { index, value }: { index: string; value: () => string },
): string {
  if (sameStep(free, taken)) return 'true';
  if (typeof taken === 'string' || (typeof taken === 'number' && typeof free === 'number')) return 'false';
  return free === EVERY_ELEMENT ? 'true' : reachesElement(location, free, { index, value: value() });
}
