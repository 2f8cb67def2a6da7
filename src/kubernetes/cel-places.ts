import { sharedStart } from '../base/elements.js';
import { EVERY, isFanOut, type Having, type Path } from '../base/paths.js';
import { bind, choose, type CelWriter } from './cel.js';
import { hasText, isScalar } from './cel-values.js';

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
export type Viewpoint = (path: Path) => [root: string, rest: Path];

/** One place, in the code that visits it. */
export interface CelPlace {
  here: Viewpoint;
  /** The index of each element on the way, if the fold has `indexed`. */
  indexes: string[];
  /** The lengths of the lists on the way, whose product bounds how often the code runs. */
  lengths: string[];
  /** The same place in the other object. It may be read only if it `exists`. */
  twin?: { here: Viewpoint; exists: string; isUnknown: string };
}

/** The value at a path with no `[*]` or `[name=x]` of its own, as seen from a place. */
export function valueFrom(cel: CelWriter, here: Viewpoint, path: Path): string {
  return cel.value(...here(path));
}

/** Whether an element is one that a step stands for. */
export function isPickedBy(cel: CelWriter, element: string, step: typeof EVERY | Having): string {
  if (step === EVERY) return 'true';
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
const [NO_TWIN, UNKNOWN_TWIN] = [-1, -2];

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
    (outer: Viewpoint, depth: number, element: string): Viewpoint =>
    (path) =>
      sharedStart(path, pattern) >= depth ? [element, path.slice(depth)] : outer(path);

  function walk(place: CelPlace, depth: number): string {
    const split = pattern.findIndex((step, at) => at >= depth && isFanOut(step));
    const step = pattern[split];
    if (step === undefined || !isFanOut(step)) return visit(place);
    const level = place.lengths.length;
    const [list, others, twins, index, element] = [
      `L${level}`,
      `M${level}`,
      `T${level}`,
      `I${level}`,
      `E${level}`,
    ];
    const { indexed } = fold;
    const twin = indexed && place.twin;
    const twinIndex = `${twins}[?${index}].orValue(${choose(twin?.isUnknown ?? 'false', `${UNKNOWN_TWIN}`, `${NO_TWIN}`)})`;
    const inner: CelPlace = {
      here: within(place.here, split + 1, element),
      indexes: [...place.indexes, index],
      lengths: [...place.lengths, step === EVERY ? `size(${list})` : `N${level}`],
      twin: twin && {
        here: within(twin.here, split + 1, `${others}[${twins}[${index}]]`),
        exists: `${twinIndex}>=0`,
        isUnknown: `${twinIndex}==${UNKNOWN_TWIN}`,
      },
    };
    const picked = cel.loop('search', () => isPickedBy(cel, element, step));
    const { body, limit } = cel.loop('walk', () => walk(inner, split + 1));
    const each = choose(picked.body, body, fold.none);
    let code = fold.all(mapOver(fold, list, index, element, each));
    if (twin) {
      const found = twinIndexes(cel, indexed, { list, others, step, lengths: place.lengths });
      const stored = choose(twin.exists, cel.list(...twin.here(pattern.slice(0, split))), 'dyn([])');
      code = bind(others, stored, bind(twins, found, code));
    }
    code = choose(`${inner.lengths.join('*')}>${limit}`, fold.unsure, code);
    if (step !== EVERY) {
      const counted = bind(`N${level}`, `size(${list}.filter(${element}, ${picked.body}))`, code);
      code = choose(passesLimit(list, place.lengths, picked.limit), fold.unsure, counted);
    }
    return bind(list, cel.list(...place.here(pattern.slice(0, split))), code);
  }

  const twin =
    other === undefined
      ? undefined
      : { here: startingAt(other), exists: `${other}!=null`, isUnknown: 'false' };
  return walk({ here: startingAt(root), indexes: [], lengths: [], twin }, 0);
}

/** The viewpoint of a whole object. */
function startingAt(root: string): Viewpoint {
  return (path) => [root, path];
}

/** For each element of a list, the index of its twin among `others`: the nth of a name pairs with the nth. */
function twinIndexes(
  cel: CelWriter,
  indexed: NonNullable<Fold['indexed']>,
  {
    list,
    others,
    step,
    lengths,
  }: { list: string; others: string; step: typeof EVERY | Having; lengths: string[] },
): string {
  // A name is in a list of its own, since a comparison costs by the size of its operands.
  const name = cel.loop('search', () => choose(isPickedBy(cel, 'e', step), `[${nameOfElement('e')}]`, '[]'));
  cel.costPerElement += PAIRING_FACTOR * PAIRING_COST;
  const rank = `${indexed('n[0]', 'k', 'y', 'k<i && y==x ? 1 : 0')}.sum()`;
  const twin = `${indexed('n[1]', 'k', 'y', `y==x ? k : ${NO_TWIN}`)}.filter(k, k>=0)[?${rank}].orValue(${NO_TWIN})`;
  const isTooMuch = passesLimit(
    list,
    [`(size(${list})+size(${others}))`, ...lengths],
    `@1*${PAIRING_FACTOR}`,
  );
  // Mostly elements come or go only at the end, and so keep their places.
  const isAligned = `!(false in ${indexed('n[0]', 'i', 'x', 'n[1][?i].orValue(x)==x')})`;
  const inPlace = indexed('n[0]', 'i', 'x', `i<size(${others}) ? i : ${NO_TWIN}`);
  const moved = indexed('n[0]', 'i', 'x', choose(isTooMuch, `${UNKNOWN_TWIN}`, twin));
  const names = `[${list},${others}].map(l, l.map(e, ${name.body}))`;
  const byName = bind('n', names, choose(isAligned, inPlace, moved));
  return `size(${others})==0 ? [] : ${passesLimit(others, lengths, name.limit)} ? ${list}.map(e, ${UNKNOWN_TWIN}) : ${byName}`;
}
