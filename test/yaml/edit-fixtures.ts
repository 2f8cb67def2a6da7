import { applyEdits } from '../../src/base/patch.js';
import { valueAt } from '../../src/base/paths.js';
import { readManifestDocuments } from '../../src/yaml/documents.js';
import { diceFor } from '../support/differential/dice.js';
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

function randomValue(dice, depth) {
  if (depth === 0 || dice.chance(0.3)) return dice.pick(SCALARS);
  if (dice.chance(0.2)) return { tier: 'gold' };
  if (dice.chance(0.4)) return dice.times(0, 3, () => randomValue(dice, depth - 1));
  return Object.fromEntries(dice.some(KEYS, 0, 4).map((key) => [key, randomValue(dice, depth - 1)]));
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
function randomEdit(dice, object) {
  const path = dice.pick(placesIn(object.spec, ['spec']));
  const old = valueAt(object, path);
  const value = randomValue(dice, dice.pick([0, 0, 2]));
  if (Array.isArray(old) && dice.chance(0.7))
    return {
      path: [...path, dice.between(0, old.length)],
      value: { name: 'new', value },
      inserts: true,
      adds: true,
    };
  if (typeof old === 'object' && old && !Array.isArray(old) && dice.chance(0.7))
    return { path: [...path, dice.pick(['new', 'no', 'a: b', '3'])], value, adds: true };
  return path.length > 1 && dice.chance(0.4) ? { path } : { path, value };
}

export const cases = Array.from({ length: CASES }, (_, seed) => {
  const dice = diceFor('layout', seed);
  const spec = Object.fromEntries(dice.some(KEYS, 1, 4).map((key) => [key, randomValue(dice, 3)]));
  const before = { apiVersion: 'example.com/v1', kind: 'Widget', metadata: { name: `w${seed}` }, spec };
  const style = randomStyle(dice);
  const edit = randomEdit(dice, before);
  const after = applyEdits(before, [edit]).object;
  let several = after;
  for (let more = dice.between(2, 6); more > 0; more--)
    several = applyEdits(several, [randomEdit(dice, several)]).object;
  return { seed, before, after, several, edit, style, ...print(before, style, dice) };
});
