import { randomUUID } from 'node:crypto';
import { InputError, messageOf } from './input-error.js';
import type { Json, JsonMap } from './json.js';

// JSON.parse and JSON.stringify know no bigint, so one travels through them as a marked string.
const MARK = randomUUID();
const MARKED_INTEGER = new RegExp(`"${MARK}(-?\\d+)"`, 'g');
const ESCAPE_QUOTE_OR_LONG_NUMBER = /\\.|"|-?\d[\d.eE+-]{15}[\d.eE+-]*/g;

/** Parses JSON, keeping integers exact. */
export function parseJson(text: string, maxDepth = Infinity): Json {
  let value: Json;
  try {
    value = JSON.parse(text) as Json;
  } catch (error) {
    throw new InputError(`not JSON: ${messageOf(error).replace(/\s+/g, ' ')}`);
  }
  return holdsRoundedNumber(value, maxDepth) ? parseExactly(text) : value;
}

export function stringifyJson(value: unknown, indent?: string | number): string {
  try {
    return JSON.stringify(value, undefined, indent);
  } catch {
    // Only a bigint gets here. A replacer is several times slower.
    const mark = (_key: string, item: unknown): unknown =>
      typeof item === 'bigint' ? MARK + String(item) : item;
    return JSON.stringify(value, mark, indent).replace(MARKED_INTEGER, '$1');
  }
}

type Container = Json[] | JsonMap;

/** Visits every value that is no map or list. It goes level by level, so no depth can overflow the stack. */
function forEachScalar(
  root: Container,
  maxDepth: number,
  visit: (value: Json | undefined, parent: Container, key: string | number) => void,
): void {
  let next = [root];
  const step = (child: Json | undefined, key: string | number, parent: Container): void => {
    if (typeof child === 'object' && child !== null) next.push(child);
    else visit(child, parent, key);
  };
  for (let depth = 0; next.length > 0; depth++) {
    if (depth > maxDepth) throw new InputError(`nested more than ${maxDepth} levels deep`);
    const level = next;
    next = [];
    for (const parent of level) {
      if (Array.isArray(parent)) parent.forEach(step);
      else for (const key in parent) step(parent[key], key, parent);
    }
  }
}

function holdsRoundedNumber(root: Json, maxDepth: number): boolean {
  let rounded = false;
  forEachScalar([root], maxDepth, (value) => {
    if (typeof value !== 'number') return;
    if (!Number.isFinite(value)) throw new InputError('a number is too large for Kubernetes');
    rounded ||= Math.abs(value) > Number.MAX_SAFE_INTEGER;
  });
  return rounded;
}

function parseExactly(text: string): Json {
  const holder = [JSON.parse(markLargeIntegers(text)) as Json];
  forEachScalar(holder, Infinity, (value, parent, key) => {
    if (typeof value === 'string' && value.startsWith(MARK))
      Reflect.set(parent, key, BigInt(value.slice(MARK.length)));
  });
  return holder[0] ?? null;
}

/** Match by match, since `replace` would first collect them all: too much memory for millions of values. */
function markLargeIntegers(text: string): string {
  const pieces: string[] = [];
  let copied = 0;
  let inString = false;
  for (const { 0: token, index } of text.matchAll(ESCAPE_QUOTE_OR_LONG_NUMBER)) {
    if (token === '"') inString = !inString;
    else if (!inString && /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token))) {
      pieces.push(text.slice(copied, index), `"${MARK}${token}"`);
      copied = index + token.length;
    }
  }
  return pieces.join('') + text.slice(copied);
}
