import { randomUUID } from 'node:crypto';
import { isMap, type Json, type JsonMap } from '../base/json.js';
import { restoreIntegers } from '../base/json-integers.js';
import { measureJsonText, measureJsonValue, type JsonPart } from './json-heap.js';
import { parseJsonLossy } from '../base/json-text.js';

/** Is told of the bytes of heap that parsing takes, and throws to refuse them. */
export type ReserveHeap = (bytes: number) => void;

/** Such a text takes 13 MiB of heap at worst, so it is parsed first and weighed after, which is quicker. */
const MAX_EAGER_LENGTH = 2 ** 18;
/** About 50 kB of ordinary JSON. Anything lighter is parsed with its parent. */
const MIN_PART_HEAP_BYTES = 2 ** 20;

/**
 * Like `parseJson`, but a heavy list or map under a key is parsed only when that key is first read. So what
 * nobody reads costs one scan and no memory, and reading a key can throw what parsing or `reserve` does.
 */
export function parseJsonLazily(text: string, maxDepth: number, reserve: ReserveHeap): Json {
  // The text itself, at two bytes a character.
  reserve(2 * text.length);
  if (text.length > MAX_EAGER_LENGTH)
    return parsePart(text, measureJsonText(text, maxDepth, MIN_PART_HEAP_BYTES), reserve);
  const value = parseJsonLossy(text);
  const { heapBytes, hasLargeNumbers } = measureJsonValue(value, maxDepth);
  reserve(heapBytes);
  return hasLargeNumbers ? restoreIntegers(text, value) : value;
}

function parsePart(text: string, part: JsonPart, reserve: ReserveHeap): Json {
  reserve(part.heapBytes);
  // Each inner part goes through JSON.parse as a string that no sender can know.
  const placeholderPrefix = randomUUID();
  const loaders = new Map<Json | undefined, () => Json>();
  let outline = '';
  let copied = part.start;
  for (const inner of part.parts) {
    const placeholder = `${placeholderPrefix}${loaders.size}`;
    loaders.set(placeholder, () => parsePart(text, inner, reserve));
    outline += `${text.slice(copied, inner.start)}"${placeholder}"`;
    copied = inner.end;
  }
  outline += text.slice(copied, part.end);
  const value = part.hasLargeNumbers
    ? restoreIntegers(outline, parseJsonLossy(outline))
    : parseJsonLossy(outline);
  replacePlaceholders(value, loaders);
  return value;
}

function replacePlaceholders(root: Json, loaders: Map<Json | undefined, () => Json>): void {
  const queue = [root];
  for (const parent of queue) {
    if (loaders.size === 0) return;
    if (Array.isArray(parent)) {
      for (const child of parent) if (typeof child === 'object') queue.push(child);
    } else if (isMap(parent)) {
      for (const key in parent) {
        const child = parent[key];
        const load = typeof child === 'string' && loaders.get(child);
        if (typeof child === 'object') queue.push(child);
        if (!load) continue;
        loaders.delete(child);
        defineLazyProperty(parent, key, load);
      }
    }
  }
}

function defineLazyProperty(map: JsonMap, key: string, load: () => Json): void {
  const get = (): Json => {
    const value = load();
    Object.defineProperty(map, key, { value, writable: true });
    return value;
  };
  Object.defineProperty(map, key, { get });
}
