import { InputError, messageOf } from './errors.js';
import type { Json } from './json.js';
import { restoreIntegers } from './json-integers.js';
import { surveyValue } from './json-survey.js';

/** Parses JSON, keeping integers exact. */
export function parseJson(text: string): Json {
  const value = parseRounded(text);
  return surveyValue(value).hasLargeNumbers ? restoreIntegers(text, value) : value;
}

/** JSON.parse, which rounds integers past 2^53. Bad syntax is an `InputError`. */
export function parseRounded(text: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch (error) {
    throw new InputError(`not JSON: ${messageOf(error).replace(/\s+/g, ' ')}`);
  }
}

/** JSON.stringify for plain data, which also takes bigints and any depth. */
export function stringifyJson(value: unknown, indent: string | number = ''): string {
  try {
    return JSON.stringify(value, undefined, indent);
  } catch {
    return stringifyStart(value, Infinity, typeof indent === 'number' ? ' '.repeat(indent) : indent);
  }
}

/** A list or map that is being written. */
interface Open {
  container: Readonly<Record<string, unknown>>;
  /** Absent for a list. */
  keys?: string[];
  size: number;
  written: number;
}

/** A string that grows piece by piece takes many times its length in memory. */
const PIECES_PER_JOIN = 4096;

/** The JSON text of a value, without recursion. It stops once it has more than `length` characters. */
export function stringifyStart(value: unknown, length: number, indent = ''): string {
  const stack: Open[] = [];
  const pieces: string[] = [];
  let text = '';
  let total = 0;
  const add = (piece: string): void => {
    total += piece.length;
    if (pieces.push(piece) === PIECES_PER_JOIN) text += pieces.splice(0).join('');
  };
  const lineBreak = (): string => indent && `\n${indent.repeat(stack.length)}`;

  add(begin(value, stack));
  for (let open = stack.at(-1); open && total <= length; open = stack.at(-1)) {
    const { container, keys, size } = open;
    const index = open.written++;
    if (index === size) {
      stack.pop();
      add((size > 0 ? lineBreak() : '') + (keys ? '}' : ']'));
    } else {
      const key = keys?.[index];
      const label = key === undefined ? '' : `${JSON.stringify(key)}:${indent && ' '}`;
      add((index > 0 ? ',' : '') + lineBreak() + label + begin(container[key ?? index], stack));
    }
  }
  return text + pieces.join('');
}

/** The whole text of a scalar, or the bracket of a list or map, which it puts on the stack. */
function begin(value: unknown, stack: Open[]): string {
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null);
  const container = value as Open['container'];
  const keys = Array.isArray(value)
    ? undefined
    : Object.keys(value).filter((key) => container[key] !== undefined);
  stack.push({ container, keys, size: (keys ?? (value as unknown[])).length, written: 0 });
  return keys ? '{' : '[';
}
