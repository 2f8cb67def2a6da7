import type { Path } from '../../base/paths.js';
import { allOf, anyOf, bind, choose } from '../../cel/writer.js';
import {
  areBoth,
  changed,
  firstFinding,
  further,
  LOOK_ALIKE,
  NOTHING,
  UNSURE,
  type FrozenLocation,
} from './cel-findings.js';
import { reachesElement, walkPairs } from './cel-lists.js';
import { compareKeys, withEmptyParents } from './cel-maps.js';

// `differencesOutside` in CEL, for values in which no number is rounded.

/** What is left of an `except` path, and code for whether the path leads here. */
export interface Exception {
  rest: Path;
  holds: string;
}

/** Whether one of the paths is used up, and so frees all that is here. */
export function freesAll(except: readonly Exception[]): string {
  return anyHolds(except.filter(({ rest }) => rest.length === 0));
}

function anyHolds(except: readonly Exception[]): string {
  return anyOf(except.map(({ holds }) => holds));
}

/** Compares the values in hand outside `except`, which does not free all of them. */
export function differenceOutside(location: FrozenLocation, except: readonly Exception[]): string {
  const deeper = except.filter(({ rest, holds }) => rest.length > 0 && holds !== 'false');
  const inMaps = deeper.filter(({ rest }) => typeof rest[0] === 'string');
  const inLists = deeper.filter((exception) => !inMaps.includes(exception));
  let finding = choose(LOOK_ALIKE, NOTHING, changed(location));
  if (deeper.length === 0) return finding;
  if (inLists.length > 0) finding = choose(areBoth('list'), throughList(location, inLists), finding);
  if (inMaps.length > 0) finding = choose(areBoth('map'), throughMap(location, inMaps), finding);
  return choose(LOOK_ALIKE, NOTHING, choose(anyHolds(deeper), withEmptyParents(finding), changed(location)));
}

function throughMap(location: FrozenLocation, except: readonly Exception[]): string {
  const children = [...new Set(except.map(({ rest }) => rest[0]))]
    .filter((key) => typeof key === 'string')
    .map((key) => ({
      key,
      text: location.cel.text(key),
      below: except
        .filter(({ rest }) => rest[0] === key)
        .map(({ rest, holds }) => ({ rest: rest.slice(1), holds })),
    }));
  const findings = children.flatMap(({ key, text, below }) => {
    if (below.every(({ rest }) => rest.length === 0) || freesAll(below) === 'true') return [];
    const inChild = bind(
      'v',
      `v.map(x, x[?${text}].orValue(null))`,
      differenceOutside(further(location, [key]), below),
    );
    return [choose(freesAll(below), NOTHING, choose(anyHolds(below), inChild, NOTHING))];
  });
  return compareKeys(location, {
    skipped: children.map(({ text, below }) => choose(anyHolds(below), `[${text}]`, '[]')).join('+'),
    count: children.length,
    tooWide: UNSURE,
    otherwise: findings.length > 1 ? firstFinding(`[${findings.join()}]`) : (findings[0] ?? NOTHING),
  });
}

/** The order of a frozen list is frozen too, so the elements that are not free pair up in turn. */
function throughList(location: FrozenLocation, except: readonly Exception[]): string {
  const stepped = (elements: { index: string; value: string }[]): Exception[] =>
    except.map(({ rest: [step = '', ...rest], holds }) => ({
      rest,
      holds: allOf([holds, ...elements.map((element) => reachesElement(location, step, element))]),
    }));
  return walkPairs(
    location,
    {
      counts: (element) => choose(freesAll(stepped([element])), 'false', 'true'),
      pair: (walk) =>
        choose(
          'size(I[0])==size(I[1])',
          walk('X.map(x, x<size(I[0]), [I[0][x],I[1][x]])'),
          changed(location),
        ),
      isPartial: false,
    },
    (inner, pair) => differenceOutside(inner, stepped(pair)),
  );
}
