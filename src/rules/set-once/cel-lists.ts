import type { EVERY_ELEMENT, ElementFilter, PathStep } from '../../base/paths.js';
import { allOf, anyOf, bind, choose } from '../../cel/writer.js';
import { isPickedBy, nameOfElement } from '../../cel/places.js';
import { firstFinding, further, NEW, OLD, UNSURE, type FrozenLocation } from './cel-findings.js';

// Walks through two versions of a list by index. Before 1.33 CEL has no macro that gives one, so a validating
// policy, which runs on 1.30, cannot pair elements as `atEachPlace` does.

/** Code for one element of one version of a list. */
export interface CelElement {
  index: string;
  value: string;
  exists: string;
}

/** What is found for an old and a new element that belong together. Their values are in hand. */
export type PairVisitor = (location: FrozenLocation, pair: [CelElement, CelElement]) => string;

const DIGITS = '"0123456789".split("")';
const NUMERALS_COST = 2000;
/** Of cutting the numerals short, and for each element of making its index and its pair. */
const [CUT_COST, INDEX_COST] = [310, 120];

/** `body`, in which lists can be walked: `R` is "000001002" and so on, up to 999. */
export function withNumerals({ cel }: FrozenLocation, body: string): string {
  cel.extraCost += NUMERALS_COST;
  const hundred = `${DIGITS}.map(d, "#_0#_1#_2#_3#_4#_5#_6#_7#_8#_9".replace("_",d)).join()`;
  return bind('R', bind('h', hundred, `${DIGITS}.map(d, h.replace("#",d)).join()`), body);
}

/** Whether a step of a path stands for an element. */
export function reachesElement(
  { cel }: FrozenLocation,
  step: PathStep,
  { index, value }: Omit<CelElement, 'exists'>,
): string {
  if (typeof step === 'string') return 'false';
  return typeof step === 'number' ? `${index}==${cel.integer(step)}` : isPickedBy(cel, value, step);
}

interface Pairing {
  /** Which elements take part. */
  counts: (element: Omit<CelElement, 'exists'>) => string;
  /** Makes pairs of their indexes, which are in `I[0]` and `I[1]`, and gives them to `walk`. -1 is no element. */
  pair: (walk: (pairs: string) => string, size: string) => string;
  /** Whether a pair may lack an element, so that there can be twice as many. */
  isPartial: boolean;
}

/** The first finding among the pairs of elements of the two lists in hand. */
export function walkPairs(
  location: FrozenLocation,
  { counts, pair, isPartial }: Pairing,
  visit: PairVisitor,
): string {
  const { cel } = location;
  const level = location.lengths.length;
  const [lists, size, at, pairs] = [`L${level}`, `N${level}`, `P${level}`, `Q${level}`];
  const element = (side: number): CelElement => ({
    index: `${at}[${side}]`,
    value: `${lists}[${side}][${at}[${side}]]`,
    exists: isPartial ? `${at}[${side}]>=0` : 'true',
  });
  const [old, next] = [element(0), element(1)];
  const inner = {
    ...further(location, at),
    side: choose(next.exists, '1', '0'),
    lengths: [...location.lengths, `size(${pairs})`],
  };
  const values = [old, next].map(({ exists, value }) => choose(exists, value, 'dyn(null)'));
  const { body } = cel.loop('walk', () => bind('v', `[${values.join()}]`, visit(inner, [old, next])));
  const counted = cel.loop('walk', () => counts({ index: 'i', value: 'l[i]' })).body;
  // It runs for the old list and for the new.
  cel.loop('walk', () => counts({ index: 'i', value: 'l[i]' }));
  cel.extraCost += CUT_COST;
  cel.costPerElement += INDEX_COST;

  const isTooLong = (length: string): string => `${[length, ...location.lengths].join('*')}>@1`;
  const walk = (list: string): string =>
    bind(
      pairs,
      list,
      choose(isTooLong(`size(${pairs})`), UNSURE, firstFinding(`${pairs}.map(${at}, ${body})`)),
    );
  const indexes = `${lists}.map(l, X.filter(i, ${allOf(['i<size(l)', counted])}))`;
  const all = `R.substring(0,3*${size}).findAll("...").map(i, int(i))`;
  const paired = bind('X', all, bind('I', indexes, pair(walk, size)));
  return bind(
    lists,
    'v',
    bind(size, `[size(${OLD}),size(${NEW})].max()`, choose(isTooLong(size), UNSURE, paired)),
  );
}

/** Names are compared at most this often for each element that may be walked. */
const COMPARISONS = 20;
const COMPARISON_COST = 28;
const NAMING_COST = 250;

/** How the elements of a frozen path's list pair up. */
export interface ByName {
  step: typeof EVERY_ELEMENT | ElementFilter;
  /**
   * On the last list of a path: whether an old element's value binds a second element of its name. On the others
   * a repeated name is left to the webhook.
   */
  binds?: (element: string) => string;
}

/** As `pairsOf`: the nth of a name pairs with the nth, and what is left over has no partner. */
export function byName(location: FrozenLocation, { step, binds }: ByName): Pairing {
  const { cel } = location;
  const named = (side: number, name: string): string => `I[${side}].filter(k, A[${side}][k]==${name})`;
  const isWithinLimit = (searches: string, size: string): string =>
    `${[searches, size, ...location.lengths].join('*')}<=@1*${COMPARISONS}`;

  function pair(walk: (pairs: string) => string, size: string): string {
    const isBinding = binds?.(`${OLD}[k]`);
    const newIndex = `${named(1, 'A[0][i]')}[?${named(0, 'A[0][i]')}.indexOf(i)].orValue(-1)`;
    const newIndexes = `Y ? X.map(x, x<size(I[0]), I[1][?x].orValue(-1)) : I[0].map(i, ${newIndex})`;
    const earlier =
      isBinding === undefined
        ? '-1'
        : `A[1][j]==[""] ? -1 : ([-1]+${named(0, 'A[1][j]')}.filter(k, ${isBinding})).max()`;
    const pairs = `X.map(x, x<size(T), [I[0][x],T[x]])+J.map(j, [${earlier},j])`;
    const isRepeated = `[0,1].exists(s, I[s].exists(i, A[s][i]!=[""] && I[s].exists(k, k<i && A[s][k]==A[s][i])))`;
    const isKnown =
      isBinding === undefined
        ? `${isWithinLimit(size, size)} && !${isRepeated}`
        : isWithinLimit('size(J)', size);
    const rest = bind(
      'T',
      newIndexes,
      bind(
        'J',
        'Y ? X.map(x, x>=size(T) && x<size(I[1]), I[1][x]) : I[1].filter(j, !(j in T))',
        choose(isKnown, walk(pairs), UNSURE),
      ),
    );
    // Mostly elements come or go only at the end, and so keep their places.
    const isAligned = 'X.all(x, x>=size(I[0]) || x>=size(I[1]) || A[0][I[0][x]]==A[1][I[1][x]])';
    // A name is in a list of its own, since a comparison costs by the size of its operands.
    const names = `v.map(l, l.map(e, [${nameOfElement('e')}]))`;
    cel.costPerElement += NAMING_COST + COMPARISONS * (3 * COMPARISON_COST + (isBinding?.length ?? 0) / 4);
    return bind(
      'A',
      names,
      bind('Y', isAligned, choose(anyOf(['Y', isWithinLimit(size, size)]), rest, UNSURE)),
    );
  }

  return { counts: (element) => reachesElement(location, step, element), pair, isPartial: true };
}
