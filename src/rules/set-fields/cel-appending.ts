import { isMap, type Json } from '../../base/json.js';
import { EVERY } from '../../base/paths.js';
import { allOf, anyOf, bind, choose } from '../../kubernetes/cel.js';
import { isPickedBy, mapOver, passesLimit } from '../../kubernetes/cel-places.js';
import { constant, holdsLargeNumber, matchesConstant } from '../../kubernetes/cel-values.js';
import { NONE_MISSING } from '../cel-facts.js';
import type { CelTarget } from '../cel-step.js';
import { appendEdits, indexOfHolder } from './appending.js';
import { copyHere, setHere, type Spot } from './cel-assigning.js';
import { elementId } from './merge-key.js';

/** `indexOfHolder`'s test of the element `e`. */
function isHolder({ scene: { cel }, assignment: { mergeKey } }: Spot, wanted: Json): string {
  const id = elementId(wanted, mergeKey);
  return id
    ? isPickedBy(cel, 'e', { key: mergeKey, text: id })
    : matchesConstant(cel, 'e', wanted, 'includes');
}

/** Whether a list has an element that passes a test, which may be asked only if it is not too long. */
function some(
  { scene, search }: Spot,
  list: string,
  test: () => string,
): { code: string; isTooLong: string } {
  const { body, limit } = scene.cel.loop('search', test);
  return { code: `${list}.exists(e, ${body})`, isTooLong: passesLimit(list, search.lengths, limit) };
}

/** For each wanted element, whether a list holds it. */
function heldIn(spot: Spot, list: string, elements: readonly Json[]): { code: string; isTooLong: string } {
  const each = elements.map((wanted) => some(spot, list, () => isHolder(spot, wanted)));
  return { code: `[${each.map(({ code }) => code).join()}]`, isTooLong: each[0]?.isTooLong ?? 'false' };
}

/** `appendEdits` in CEL. */
export function appendFindings(
  spot: Spot,
  elements: readonly Json[],
  ifTouched: (finding: string) => string,
): string {
  const { cel, found } = spot.scene;
  const { mergeKey, overwrite } = spot.assignment;
  const hasId = (element: Json): boolean => Boolean(elementId(element, mergeKey));
  const isUnsure = String(holdsLargeNumber([...elements]));
  const whole = (): string =>
    constant(cel, appendEdits([], null, elements, mergeKey, false)?.[0]?.value ?? []);
  const held = heldIn(spot, 'c', elements);
  const named = overwrite ? elements.filter(hasId) : [];
  const hasStale =
    named.length > 0
      ? some(spot, 'c', () => anyOf(named.map((wanted) => isStale(spot, wanted)))).code
      : 'false';
  const needs = `type(c)==list && ${anyOf([held.isTooLong, `false in ${held.code}`, hasStale])}`;

  const target = { path: spot.assignment.field, indexes: spot.place.indexes, missing: String(NONE_MISSING) };
  let edits = found.append(target, () => missingElements(spot, elements), elements.length);
  if (found.indexed) {
    edits = bind('h', held.code, choose('false in h', edits, found.none));
    if (named.length > 0) edits = found.all(`(${replacements(spot, target, named)}+[${edits}])`);
  }
  // What replaces an element may hold a wanted one that has no name, or cease to.
  const isTangled = elements.some((element) => isMap(element) && !hasId(element)) ? hasStale : 'false';
  const toList = choose(anyOf([held.isTooLong, isUnsure, isTangled]), found.unsure, edits);
  return choose(
    `c==null || ${needs}`,
    ifTouched(choose('c==null', setHere(spot, whole, isUnsure), toList)),
    found.none,
  );
}

/** Whether the element `e` has a wanted one's merge key, and is not that one. */
function isStale(spot: Spot, wanted: Json): string {
  return `${isHolder(spot, wanted)} && !(${matchesConstant(spot.scene.cel, 'e', wanted, 'equals')})`;
}

/** For each element of `c`, the finding of replacing it with the wanted one that has its merge key. */
function replacements(spot: Spot, list: CelTarget, named: readonly Json[]): string {
  const { cel, found } = spot.scene;
  const target: CelTarget = { ...list, path: [...list.path, EVERY], indexes: [...list.indexes, 'i'] };
  const { body } = cel.loop('search', () =>
    named.reduceRight<string>(
      (otherwise, wanted) =>
        choose(
          isStale(spot, wanted),
          found.set(target, () => constant(cel, wanted)),
          otherwise,
        ),
      found.none,
    ),
  );
  return mapOver(found, 'c', 'i', 'e', body);
}

/** The elements to add, given `h`. One that is added may hold a later one. */
function missingElements(
  { scene: { cel }, assignment: { mergeKey } }: Spot,
  elements: readonly Json[],
): string {
  const isAdded: string[] = [];
  for (const [index, wanted] of elements.entries()) {
    const holders = isAdded.filter(
      (_test, earlier) => indexOfHolder(elements.slice(earlier, earlier + 1), wanted, mergeKey) === 0,
    );
    isAdded.push(allOf([`!h[${index}]`, ...holders.map((test) => `!(${test})`)]));
  }
  return elements
    .map((wanted, index) => choose(isAdded[index] ?? '', `[dyn(${constant(cel, wanted)})]`, '[]'))
    .join('+');
}

/** `restoringEdits`, where the result is the stored list `s`. Any other would get the update refused, or nearly. */
export function restoredElements(spot: Spot, elements: readonly Json[]): string {
  const { cel, found } = spot.scene;
  const [now, before] = [heldIn(spot, 'l', elements), heldIn(spot, 's', elements)];
  const isDropped = (index: number): string => `!h[0][${index}] && h[1][${index}]`;
  const holdsDropped = cel.loop('search', () =>
    anyOf(elements.map((wanted, index) => `${isDropped(index)} && ${isHolder(spot, wanted)}`)),
  ).body;
  const count = `[${elements.map((_wanted, index) => choose(isDropped(index), '1', '0')).join()}].sum()`;
  const givesStored = `size(s)==size(l)+n && [s.filter(e, !(${holdsDropped}))]==[l]`;
  const { mergeKey, overwrite } = spot.assignment;
  const untouched =
    overwrite && elements.some((element) => elementId(element, mergeKey)) ? found.unsure : found.none;
  const finding = bind('n', count, choose('n==0', untouched, copyHere(spot, 's', `!(${givesStored})`)));
  const ofLists = choose(
    `${now.isTooLong} || ${before.isTooLong}`,
    found.unsure,
    bind('h', `[${now.code},${before.code}]`, finding),
  );
  return bind('l', 'c==null ? dyn([]) : c', choose('type(l)==list && type(s)==list', ofLists, found.none));
}
