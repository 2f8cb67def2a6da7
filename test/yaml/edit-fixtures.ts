import { applyEdits } from '../../src/base/patch.js';
import { valueAt } from '../../src/base/paths.js';
import { readManifestDocuments } from '../../src/yaml/documents.js';
import { seededRandom } from '../support/differential/seeded-random.js';
import { print, randomStyle } from '../support/random-layouts.js';

export const CASES = Number(process.env.LAYOUTS ?? 1500);
export const read = (text) => readManifestDocuments({ name: 'f', text })[0];
const SCALARS = [
  'gold',
  'gold',
  'two words',
  'some more words\n',
  'yes',
  '',
  'café',
  "it's: #1",
  '010',
  5,
  1.5,
  true,
  null,
  9007199254740993n,
];
const KEYS = ['name', 'tier', 'example.com/a', 'on', 'odd key', '1', 'items'];

function randomValue(random, depth) {
  if (depth === 0 || random.chance(0.3)) return random.pick(SCALARS);
  if (random.chance(0.2)) return { tier: 'gold' };
  if (random.chance(0.4)) return random.times(0, 3, () => randomValue(random, depth - 1));
  return Object.fromEntries(random.some(KEYS, 0, 4).map((key) => [key, randomValue(random, depth - 1)]));
}

function placesIn(value, path) {
  const children = typeof value === 'object' && value ? Object.entries(value) : [];
  return [
    path,
    ...children.flatMap(([key, child]) =>
      placesIn(child, [...path, Array.isArray(value) ? Number(key) : key]),
    ),
  ];
}

/** Adds a key or an element, or replaces or removes a value. */
function randomEdit(random, object) {
  const path = random.pick(placesIn(object.spec, ['spec']));
  const old = valueAt(object, path);
  const value = randomValue(random, random.pick([0, 0, 2]));
  if (Array.isArray(old) && random.chance(0.7))
    return {
      path: [...path, random.between(0, old.length)],
      value: { name: 'new', value },
      inserts: true,
      adds: true,
    };
  if (typeof old === 'object' && old && !Array.isArray(old) && random.chance(0.7))
    return { path: [...path, random.pick(['new', 'no', 'a: b', '3'])], value, adds: true };
  return path.length > 1 && random.chance(0.4) ? { path } : { path, value };
}

export const cases = Array.from({ length: CASES }, (_, seed) => {
  const random = seededRandom('layout', seed);
  const spec = Object.fromEntries(random.some(KEYS, 1, 4).map((key) => [key, randomValue(random, 3)]));
  const before = { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: `w${seed}` }, spec };
  const style = randomStyle(random);
  const edit = randomEdit(random, before);
  const after = applyEdits(before, [edit]).object;
  let several = after;
  for (let more = random.between(2, 6); more > 0; more--)
    several = applyEdits(several, [randomEdit(random, several)]).object;
  return { seed, before, after, several, edit, style, ...print(before, style, random) };
});
