import { randomUUID } from 'node:crypto';
import { InputError, messageOf } from './input-error.js';
import type { Json, JsonMap } from './json.js';

// JSON.parse and JSON.stringify know no bigint, so one travels through them as a marked string.
const MARK = randomUUID();
const MARKED_INTEGER = new RegExp(`"${MARK}(-?\\d+)"`, 'g');
const ESCAPE_QUOTE_OR_NUMBER = /\\.|"|-?\d[\d.eE+-]*/g;

/** Parses JSON, keeping integers exact. */
export function parseJson(text: string, maxDepth = Infinity): Json {
  let value: Json;
  try {
    value = JSON.parse(text) as Json;
  } catch (error) {
    throw new InputError(`not JSON: ${messageOf(error)}`);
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

/** Walks level by level, so that no depth can overflow the stack. */
function holdsRoundedNumber(root: Json, maxDepth: number): boolean {
  let rounded = false;
  let next: (Json[] | JsonMap)[] = [];
  const visit = (child: Json | undefined): void => {
    if (typeof child === 'object' && child !== null) next.push(child);
    else if (typeof child === 'number' && isRounded(child)) rounded = true;
  };
  visit(root);
  for (let depth = 1; next.length > 0; depth++) {
    if (depth > maxDepth) throw new InputError(`nested more than ${maxDepth} levels deep`);
    const level = next;
    next = [];
    for (const parent of level) {
      if (Array.isArray(parent)) parent.forEach(visit);
      else for (const key in parent) visit(parent[key]);
    }
  }
  return rounded;
}

function isRounded(value: number): boolean {
  if (!Number.isFinite(value)) throw new InputError('a number is too large for Kubernetes');
  return Math.abs(value) > Number.MAX_SAFE_INTEGER;
}

function parseExactly(text: string): Json {
  let inString = false;
  const marked = text.replace(ESCAPE_QUOTE_OR_NUMBER, (token) => {
    if (token === '"') inString = !inString;
    const rounds = !inString && /^-?\d{16,}$/.test(token) && !Number.isSafeInteger(Number(token));
    return rounds ? `"${MARK}${token}"` : token;
  });
  return JSON.parse(marked, (_key, item: unknown) =>
    typeof item === 'string' && item.startsWith(MARK) ? BigInt(item.slice(MARK.length)) : item,
  ) as Json;
}
