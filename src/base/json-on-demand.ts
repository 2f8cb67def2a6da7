import { randomUUID } from 'node:crypto';
import { isMap, type Json, type JsonMap } from './json.js';
import { restoreIntegers } from './json-integers.js';
import { surveyText, surveyValue, type Part } from './json-survey.js';
import { parseRounded } from './json-text.js';

/** Is told of the bytes of heap that parsing takes, and throws to refuse them. */
export type Reserve = (bytes: number) => void;

/** Such a text takes 13 MiB of heap at worst, so it is parsed first and weighed after, which is quicker. */
const SHORT_TEXT = 2 ** 18;
/** About 50 kB of ordinary JSON. Anything lighter is parsed with its parent. */
const PART_WEIGHT = 2 ** 20;

/**
 * Like `parseJson`, but a heavy list or map under a key is parsed only when that key is first read. So what
 * nobody reads costs one scan and no memory, and reading a key can throw what parsing or `reserve` does.
 */
export function parseOnDemand(text: string, maxDepth: number, reserve: Reserve): Json {
  // The text itself, at two bytes a character.
  reserve(2 * text.length);
  if (text.length > SHORT_TEXT) return parsePart(text, surveyText(text, maxDepth, PART_WEIGHT), reserve);
  const value = parseRounded(text);
  const { weight, hasLargeNumbers } = surveyValue(value, maxDepth);
  reserve(weight);
  return hasLargeNumbers ? restoreIntegers(text, value) : value;
}

function parsePart(text: string, part: Part, reserve: Reserve): Json {
  reserve(part.weight);
  // Each inner part goes through JSON.parse as a string that no sender can know.
  const mark = randomUUID();
  const loaders = new Map<Json | undefined, () => Json>();
  let outline = '';
  let copied = part.start;
  for (const inner of part.parts) {
    const placeholder = `${mark}${loaders.size}`;
    loaders.set(placeholder, () => parsePart(text, inner, reserve));
    outline += `${text.slice(copied, inner.start)}"${placeholder}"`;
    copied = inner.end;
  }
  outline += text.slice(copied, part.end);
  const value = part.hasLargeNumbers
    ? restoreIntegers(outline, parseRounded(outline))
    : parseRounded(outline);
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
        defineOnDemand(parent, key, load);
      }
    }
  }
}

function defineOnDemand(map: JsonMap, key: string, load: () => Json): void {
  const get = (): Json => {
    const value = load();
    Object.defineProperty(map, key, { value, writable: true });
    return value;
  };
  Object.defineProperty(map, key, { get });
}
