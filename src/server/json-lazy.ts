import { randomUUID } from 'node:crypto';
import { isMap, type Json, type JsonMap } from '../base/json.js';
import { restoreIntegers } from '../base/json-integers.js';
import { measureJsonText, measureJsonValue, type JsonPart } from './json-heap.js';
import { parseJsonLossy } from '../base/json-text.js';

/** Reserves the heap bytes that parsing takes. Throws to refuse the reservation. */
export type ReserveHeap = (bytes: number) => void;

/** A text up to this length takes at most 13 MiB of heap, so it is parsed first and measured after, which is faster. */
const MAX_EAGER_LENGTH = 2 ** 18;
/** The heap estimate for about 50 kB of typical JSON. A smaller list or map is parsed with its parent. */
const MIN_PART_HEAP_BYTES = 2 ** 20;

/**
 * Parses like `parseJson`, but defers a large list or map under a key until that key is first read. A value that is
 * never read costs one scan and no memory. Reading a key can therefore throw a parse error, or an error from `reserve`.
 */
export function parseJsonLazily(text: string, maxDepth: number, reserve: ReserveHeap): Json {
  // Reserve for the text itself, at two bytes a character.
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
  // Replace each inner part with a placeholder string, which is random so that a sender cannot forge it.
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
