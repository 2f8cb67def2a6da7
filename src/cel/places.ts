import { commonPrefixLength } from '../base/elements.js';
import { EVERY_ELEMENT, isEveryOrFilter, type ElementFilter, type Path } from '../base/paths.js';
import { bind, choose, type CelWriter } from './writer.js';
import { hasText, isScalar } from './values.js';

// `placesOf` in CEL: code that visits each place of a path, and finds the same place in the stored object.

/** How code tells what it found at a place, and joins what it found at several. */
export interface Fold {
  none: string;
  /** Past a limit, or otherwise not to be known in CEL. */
  unsure: string;
  /** Joins a list of findings. */
  all: (list: string) => string;
  /** The list of `body` for each element and its index. CEL has no such macro before Kubernetes 1.33. */
  indexed?: (list: string, index: string, element: string, body: string) => string;
}

/** `indexed`, where the API server is new enough. */
export const TWO_VARIABLE_MAP: Fold['indexed'] = (list, index, element, body) =>
  `${list}.transformList(${index}, ${element}, ${body})`;

/** The list of `body` for each element. `index` is bound only if the fold has `indexed`. */
export function mapOver(
  { indexed }: Fold,
  list: string,
  index: string,
  element: string,
  body: string,
): string {
  return indexed ? indexed(list, index, element, body) : `${list}.map(${element}, ${body})`;
}

/** Where a path starts when it is read from one place: a value, and the steps that are left. */
export type PathResolver = (path: Path) => [root: string, rest: Path];

/** One place, in the code that visits it. */
export interface CelPlace {
  here: PathResolver;
  /** The index of each element on the way, if the fold has `indexed`. */
  indexes: string[];
  /** The lengths of the lists on the way, whose product bounds how often the code runs. */
  lengths: string[];
  /** The same place in the other object. It may be read only if it `exists`. */
  oldElement?: { here: PathResolver; exists: string; isUnknown: string };
}

/** The value at a path with no `[*]` or `[name=x]` of its own, as seen from a place. */
export function valueFrom(cel: CelWriter, here: PathResolver, path: Path): string {
  return cel.value(...here(path));
}

/** Whether an element is one that a step stands for. */
export function isPickedBy(
  cel: CelWriter,
  element: string,
  step: typeof EVERY_ELEMENT | ElementFilter,
): string {
  if (step === EVERY_ELEMENT) return 'true';
  const key = cel.text(step.key);
  return `(type(${element})==map && ${key} in ${element} && ${hasText(cel, `${element}[${key}]`, [step.text])})`;
}

/** An element's `name` as text, or "". */
export function nameOfElement(element: string): string {
  return `(type(${element})==map && "name" in ${element} && ${isScalar(`${element}.name`)} ? string(${element}.name) : "")`;
}

/** Whether a loop over a list would pass a limit, given the loops around it. */
export function passesLimit(list: string, lengths: readonly string[], limit: string): string {
  return `${[`size(${list})`, ...lengths].join('*')}>${limit}`;
}

/** Elements pair up in at most this many comparisons for each element that may be walked. */
const PAIRING_FACTOR = 20;
const PAIRING_COST = 25;
/** In place of a twin's index. */
const [NO_OLD_ELEMENT, UNKNOWN_OLD_ELEMENT] = [-1, -2];

/**
 * The findings of `visit` at each place of a pattern, joined. With `other`, which may be null, each place has a
 * twin; that needs a fold with `indexed`, unless the pattern goes through no list.
 */
export function atEachPlace(
  cel: CelWriter,
  fold: Fold,
  { root, other, pattern }: { root: string; other?: string; pattern: Path },
  visit: (place: CelPlace) => string,
): string {
  /** From `depth` on, paths that start like the pattern are read from an element. */
  const within =
    (outer: PathResolver, depth: number, element: string): PathResolver =>
    (path) =>
      commonPrefixLength(path, pattern) >= depth ? [element, path.slice(depth)] : outer(path);

  function walk(place: CelPlace, depth: number): string {
    const split = pattern.findIndex((step, at) => at >= depth && isEveryOrFilter(step));
    const step = pattern[split];
    if (step === undefined || !isEveryOrFilter(step)) return visit(place);
    const level = place.lengths.length;
    const [list, others, oldIndexes, index, element] = [
      `L${level}`,
      `M${level}`,
      `T${level}`,
      `I${level}`,
      `E${level}`,
    ];
    const { indexed } = fold;
    const oldElement = indexed && place.oldElement;
    const oldElementIndex = `${oldIndexes}[?${index}].orValue(${choose(oldElement?.isUnknown ?? 'false', `${UNKNOWN_OLD_ELEMENT}`, `${NO_OLD_ELEMENT}`)})`;
    const inner: CelPlace = {
      here: within(place.here, split + 1, element),
      indexes: [...place.indexes, index],
      lengths: [...place.lengths, step === EVERY_ELEMENT ? `size(${list})` : `N${level}`],
      oldElement: oldElement && {
        here: within(oldElement.here, split + 1, `${others}[${oldIndexes}[${index}]]`),
        exists: `${oldElementIndex}>=0`,
        isUnknown: `${oldElementIndex}==${UNKNOWN_OLD_ELEMENT}`,
      },
    };
    const picked = cel.loop('search', () => isPickedBy(cel, element, step));
    const { body, limit } = cel.loop('walk', () => walk(inner, split + 1));
    const each = choose(picked.body, body, fold.none);
    let code = fold.all(mapOver(fold, list, index, element, each));
    if (oldElement) {
      const found = oldElementIndexes(cel, indexed, { list, others, step, lengths: place.lengths });
      const stored = choose(
        oldElement.exists,
        cel.list(...oldElement.here(pattern.slice(0, split))),
        'dyn([])',
      );
      code = bind(others, stored, bind(oldIndexes, found, code));
    }
    code = choose(`${inner.lengths.join('*')}>${limit}`, fold.unsure, code);
    if (step !== EVERY_ELEMENT) {
      const counted = bind(`N${level}`, `size(${list}.filter(${element}, ${picked.body}))`, code);
      code = choose(passesLimit(list, place.lengths, picked.limit), fold.unsure, counted);
    }
    return bind(list, cel.list(...place.here(pattern.slice(0, split))), code);
  }

  const oldElement =
    other === undefined
      ? undefined
      : { here: startingAt(other), exists: `${other}!=null`, isUnknown: 'false' };
  return walk({ here: startingAt(root), indexes: [], lengths: [], oldElement }, 0);
}

/** The viewpoint of a whole object. */
function startingAt(root: string): PathResolver {
  return (path) => [root, path];
}

/** For each element of a list, the index of its twin among `others`: the nth of a name pairs with the nth. */
function oldElementIndexes(
  cel: CelWriter,
  indexed: NonNullable<Fold['indexed']>,
  {
    list,
    others,
    step,
    lengths,
  }: { list: string; others: string; step: typeof EVERY_ELEMENT | ElementFilter; lengths: string[] },
): string {
  // A name is in a list of its own, since a comparison costs by the size of its operands.
  const name = cel.loop('search', () => choose(isPickedBy(cel, 'e', step), `[${nameOfElement('e')}]`, '[]'));
  cel.costPerElement += PAIRING_FACTOR * PAIRING_COST;
  const rank = `${indexed('n[0]', 'k', 'y', 'k<i && y==x ? 1 : 0')}.sum()`;
  const oldElement = `${indexed('n[1]', 'k', 'y', `y==x ? k : ${NO_OLD_ELEMENT}`)}.filter(k, k>=0)[?${rank}].orValue(${NO_OLD_ELEMENT})`;
  const isTooMuch = passesLimit(
    list,
    [`(size(${list})+size(${others}))`, ...lengths],
    `@1*${PAIRING_FACTOR}`,
  );
  // Mostly elements come or go only at the end, and so keep their places.
  const isAligned = `!(false in ${indexed('n[0]', 'i', 'x', 'n[1][?i].orValue(x)==x')})`;
  const inPlace = indexed('n[0]', 'i', 'x', `i<size(${others}) ? i : ${NO_OLD_ELEMENT}`);
  const moved = indexed('n[0]', 'i', 'x', choose(isTooMuch, `${UNKNOWN_OLD_ELEMENT}`, oldElement));
  const names = `[${list},${others}].map(l, l.map(e, ${name.body}))`;
  const byName = bind('n', names, choose(isAligned, inPlace, moved));
  return `size(${others})==0 ? [] : ${passesLimit(others, lengths, name.limit)} ? ${list}.map(e, ${UNKNOWN_OLD_ELEMENT}) : ${byName}`;
}
