import { isMap, type Json } from '../../base/json.js';
import { EVERY_ELEMENT } from '../../base/paths.js';
import { allOf, anyOf, bind, choose } from '../../cel/writer.js';
import { isPickedBy, mapOver, passesLimit } from '../../cel/places.js';
import { constant, holdsLargeNumber, matchesConstant } from '../../cel/values.js';
import { NONE_MISSING } from '../framework/cel-facts.js';
import type { CelTarget } from '../framework/cel-step.js';
import { appendEdits, indexOfMatch } from './appending.js';
import { copyHere, setHere, type Location } from './cel-assigning.js';
import { elementId } from './merge-key.js';

/** `indexOfHolder`'s test of the element `e`. */
function isHolder({ context: { cel }, assignment: { mergeKey } }: Location, wanted: Json): string {
  const id = elementId(wanted, mergeKey);
  return id
    ? isPickedBy(cel, 'e', { key: mergeKey, text: id })
    : matchesConstant(cel, 'e', wanted, 'includes');
}

/** Whether a list has an element that passes a test, which may be asked only if it is not too long. */
function some(
  { context, search }: Location,
  list: string,
  test: () => string,
): { code: string; isTooLong: string } {
  const { body, limit } = context.cel.loop('search', test);
  return { code: `${list}.exists(e, ${body})`, isTooLong: passesLimit(list, search.lengths, limit) };
}

/** For each wanted element, whether a list holds it. */
function heldIn(
  location: Location,
  list: string,
  elements: readonly Json[],
): { code: string; isTooLong: string } {
  const each = elements.map((wanted) => some(location, list, () => isHolder(location, wanted)));
  return { code: `[${each.map(({ code }) => code).join()}]`, isTooLong: each[0]?.isTooLong ?? 'false' };
}

/** `appendEdits` in CEL. */
export function appendFindings(
  location: Location,
  elements: readonly Json[],
  ifTouched: (finding: string) => string,
): string {
  const { cel, found } = location.context;
  const { mergeKey, overwrite } = location.assignment;
  const hasId = (element: Json): boolean => Boolean(elementId(element, mergeKey));
  const isUnsure = String(holdsLargeNumber([...elements]));
  const whole = (): string =>
    constant(cel, appendEdits([], null, elements, mergeKey, false)?.[0]?.value ?? []);
  const held = heldIn(location, 'c', elements);
  const named = overwrite ? elements.filter(hasId) : [];
  const hasStale =
    named.length > 0
      ? some(location, 'c', () => anyOf(named.map((wanted) => isStale(location, wanted)))).code
      : 'false';
  const needs = `type(c)==list && ${anyOf([held.isTooLong, `false in ${held.code}`, hasStale])}`;

  const target = {
    path: location.assignment.field,
    indexes: location.place.indexes,
    missing: String(NONE_MISSING),
  };
  let edits = found.append(target, () => missingElements(location, elements), elements.length);
  if (found.indexed) {
    edits = bind('h', held.code, choose('false in h', edits, found.none));
    if (named.length > 0) edits = found.all(`(${replacements(location, target, named)}+[${edits}])`);
  }
  // What replaces an element may hold a wanted one that has no name, or cease to.
  const isTangled = elements.some((element) => isMap(element) && !hasId(element)) ? hasStale : 'false';
  const toList = choose(anyOf([held.isTooLong, isUnsure, isTangled]), found.unsure, edits);
  return choose(
    `c==null || ${needs}`,
    ifTouched(choose('c==null', setHere(location, whole, isUnsure), toList)),
    found.none,
  );
}

/** Whether the element `e` has a wanted one's merge key, and is not that one. */
function isStale(location: Location, wanted: Json): string {
  return `${isHolder(location, wanted)} && !(${matchesConstant(location.context.cel, 'e', wanted, 'equals')})`;
}

/** For each element of `c`, the finding of replacing it with the wanted one that has its merge key. */
function replacements(location: Location, list: CelTarget, named: readonly Json[]): string {
  const { cel, found } = location.context;
  const target: CelTarget = { ...list, path: [...list.path, EVERY_ELEMENT], indexes: [...list.indexes, 'i'] };
  const { body } = cel.loop('search', () =>
    named.reduceRight<string>(
      (otherwise, wanted) =>
        choose(
          isStale(location, wanted),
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
  { context: { cel }, assignment: { mergeKey } }: Location,
  elements: readonly Json[],
): string {
  const isAdded: string[] = [];
  for (const [index, wanted] of elements.entries()) {
    const holders = isAdded.filter(
      (_test, earlier) => indexOfMatch(elements.slice(earlier, earlier + 1), wanted, mergeKey) === 0,
    );
    isAdded.push(allOf([`!h[${index}]`, ...holders.map((test) => `!(${test})`)]));
  }
  return elements
    .map((wanted, index) => choose(isAdded[index] ?? '', `[dyn(${constant(cel, wanted)})]`, '[]'))
    .join('+');
}

/** `restoringEdits`, where the result is the stored list `s`. Any other would get the update refused, or nearly. */
export function restoredElements(location: Location, elements: readonly Json[]): string {
  const { cel, found } = location.context;
  const [now, before] = [heldIn(location, 'l', elements), heldIn(location, 's', elements)];
  const isDropped = (index: number): string => `!h[0][${index}] && h[1][${index}]`;
  const holdsDropped = cel.loop('search', () =>
    anyOf(elements.map((wanted, index) => `${isDropped(index)} && ${isHolder(location, wanted)}`)),
  ).body;
  const count = `[${elements.map((_wanted, index) => choose(isDropped(index), '1', '0')).join()}].sum()`;
  const givesStored = `size(s)==size(l)+n && [s.filter(e, !(${holdsDropped}))]==[l]`;
  const { mergeKey, overwrite } = location.assignment;
  const untouched =
    overwrite && elements.some((element) => elementId(element, mergeKey)) ? found.unsure : found.none;
  const finding = bind('n', count, choose('n==0', untouched, copyHere(location, 's', `!(${givesStored})`)));
  const ofLists = choose(
    `${now.isTooLong} || ${before.isTooLong}`,
    found.unsure,
    bind('h', `[${now.code},${before.code}]`, finding),
  );
  return bind('l', 'c==null ? dyn([]) : c', choose('type(l)==list && type(s)==list', ofLists, found.none));
}
