import { reviewOf, widgets } from './kinds.js';

/** etcd's default request size limit, minus room for the rest of the object. */
export const STORED_BYTES = 1.5 * 2 ** 20 - 2000;

const count = (bytesEach) => Math.floor(STORED_BYTES / bytesEach);
export const listOf = (item, length = count(item.length + 1)) => `[${`${item},`.repeat(length - 1)}${item}]`;
export const nested = (open, close, depth) => `${open.repeat(depth)}0${close.repeat(depth)}`;
const numbered = (bytesEach, item) =>
  Array.from({ length: count(bytesEach) }, (_, index) =>
    item(`k${index.toString(36).padStart(4, '0')}`),
  ).join();

/** Generators of JSON values that fill a stored object. Each is a worst case for size, depth, memory or time. */
export const HARD_VALUES = {
  'escaped <': () => `"${'\\u003c'.repeat(STORED_BYTES)}"`,
  'escaped quotes': () => `"${'\\"'.repeat(count(2))}"`,
  'brackets in a string': () => `"${'{['.repeat(count(2))}"`,
  'empty maps': () => listOf('{}'),
  'empty strings': () => listOf('""'),
  zeros: () => listOf('0'),
  'large integers': () => listOf('9007199254740993'),
  'large doubles': () => listOf('1e+308'),
  'keys of one map': () => `{${numbered(10, (key) => `"${key}":0`)}}`,
  'maps that share no key': () => `[${numbered(12, (key) => `{"${key}":0}`)}]`,
  'lists 9,990 deep': () => listOf(nested('[', ']', 9990)),
  'maps 9,990 deep': () => listOf(nested('{"":', '}', 9990)),
  'maps keyed by a number': () => listOf(nested('{"34":', '}', 100)),
};

/** The text of a review whose `spec.data` is this JSON text. With `oldData` it is an UPDATE. */
export function reviewWithData(data, oldData, spec = {}) {
  const widget = (marker) => widgets.object('w', { ...spec, data: marker });
  return JSON.stringify(reviewOf(widget('NEW'), oldData && widget('OLD')))
    .replace('"OLD"', () => oldData)
    .replace('"NEW"', () => data);
}
