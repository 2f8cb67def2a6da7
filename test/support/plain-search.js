// A reference implementation of search, as a filter over objects in memory. It shares no code with src. Objects come
// from `parseExact`, so a large integer is a marked string.

import { spelled } from './differential/exact-json.js';

const textOf = (value) => String(value).replace(spelled(''), '');
const isScalar = (value) => value !== undefined && typeof value !== 'object';

function wordsIn(text) {
  const words = [''];
  for (const character of text)
    if (/\p{Extended_Pictographic}/u.test(character)) words.push(character, '');
    else if (/[\p{L}\p{N}]/u.test(character))
      words[words.length - 1] += character.toUpperCase().toLowerCase();
    else words.push('');
  return words.filter(Boolean);
}

/** Every value, and the keys of labels and annotations. */
export function textsIn(value, path = []) {
  if (isScalar(value)) return [textOf(value)];
  const keys = /(^|\.)metadata\.(labels|annotations)$/.test(path.join('.')) ? Object.keys(value) : [];
  return [...keys, ...Object.entries(value ?? {}).flatMap(([key, child]) => textsIn(child, [...path, key]))];
}

/** A step is a key, an index, `{}` for every element, or `{ name }` for those with that name. */
function reach(value, [step, ...rest]) {
  if (step === undefined) return isScalar(value) ? [textOf(value)] : [];
  if (typeof value !== 'object' || value === null || Array.isArray(value) === (typeof step === 'string'))
    return [];
  if (typeof step !== 'object') return Object.hasOwn(value, step) ? reach(value[step], rest) : [];
  return value
    .filter((element) => step.name === undefined || reach(element, ['name']).includes(step.name))
    .flatMap((element) => reach(element, rest));
}

function meets({ object, lines }, { path, value, phrase }) {
  if (path) return reach(object, path).includes(value);
  const words = wordsIn(phrase).join(' ');
  const isPrefix = /[\p{L}\p{N}]\*$/u.test(phrase);
  return words !== '' && lines.some((line) => line.includes(` ${words}${isPrefix ? '' : ' '}`));
}

function statusOf({ metadata, spec, status }) {
  if (metadata.deletionTimestamp) return 'terminating';
  if (spec?.suspend === true || spec?.paused === true) return 'suspended';
  const verdicts = Object.fromEntries((status?.conditions ?? []).map((each) => [each.type, each.status]));
  const verdict = verdicts.Ready ?? verdicts.Available;
  if (verdict === undefined) return 'unknown';
  return verdict === 'True' ? 'ready' : 'not-ready';
}

/** The row for an object as `kubectl get -o json --show-managed-fields` gives it. */
export function plainRow(cluster, resource, listed) {
  const { managedFields = [], ...metadata } = listed.metadata;
  const object = { ...listed, metadata };
  const age = Date.parse(metadata.creationTimestamp);
  return {
    ...{ cluster, resource, object, age, status: statusOf(object) },
    ...{ name: metadata.name, namespace: metadata.namespace ?? '', uid: metadata.uid },
    changed: Math.max(age, ...managedFields.map(({ time }) => Date.parse(time))),
    lines: textsIn(object).map((text) => ` ${wordsIn(text).join(' ')} `),
  };
}

/** All the matches in order, and their facets. */
export function plainSearch(rows, { terms, filters, sort, facets }) {
  const key = (row) => [row.name, row.namespace, row.cluster, row.resource, row.uid].join('\0');
  const matches = rows
    .filter((row) => filters.every(([name, values]) => values.includes(row[name])))
    .filter((row) => terms.every((term) => meets(row, term)))
    .sort(
      (left, right) => (sort !== 'name' && right[sort] - left[sort]) || (key(left) < key(right) ? -1 : 1),
    );
  const counts = Object.fromEntries(facets.map((facet) => [facet, {}]));
  for (const facet of facets)
    for (const row of matches) counts[facet][row[facet]] = (counts[facet][row[facet]] ?? 0) + 1;
  return { matches, facets: counts };
}
