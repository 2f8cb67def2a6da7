import { InputError, messageOf } from './errors.js';
import type { Json } from './json.js';
import { hasLargeNumbers, restoreIntegers } from './json-integers.js';

/** Parses JSON, keeping integers exact. */
export function parseJson(text: string): Json {
  const value = parseJsonLossy(text);
  return hasLargeNumbers(value) ? restoreIntegers(text, value) : value;
}

/** Parses with plain JSON.parse, which rounds integers beyond 2^53. Throws `InputError` for invalid syntax. */
export function parseJsonLossy(text: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch (error) {
    throw new InputError(`not JSON: ${messageOf(error).replace(/\s+/g, ' ')}`);
  }
}

/** Serializes plain data like JSON.stringify, but also accepts bigints and any nesting depth. */
export function stringifyJson(value: unknown, indent: string | number = ''): string {
  try {
    return JSON.stringify(value, undefined, indent);
  } catch {
    return stringifyPrefix(value, Infinity, typeof indent === 'number' ? ' '.repeat(indent) : indent);
  }
}

/** Returns a text that is equal for equal values, whatever the order of their keys. */
export function canonicalJson(value: unknown): string {
  return stringifyPrefix(value, Infinity, '', true);
}

/** A list or map that is being written. */
interface StackFrame {
  container: Readonly<Record<string, unknown>>;
  /** Absent for a list. */
  keys?: string[];
  size: number;
  written: number;
}

/** Pieces are joined in batches, since a string built by many small appends takes many times its length in memory. */
const PIECES_PER_JOIN = 4096;

/** Serializes a value as JSON without recursion, and stops once the output exceeds `length` characters. */
export function stringifyPrefix(value: unknown, length: number, indent = '', sortsKeys = false): string {
  const stack: StackFrame[] = [];
  const pieces: string[] = [];
  let text = '';
  let total = 0;
  const add = (piece: string): void => {
    total += piece.length;
    if (pieces.push(piece) === PIECES_PER_JOIN) text += pieces.splice(0).join('');
  };
  const lineBreak = (): string => indent && `\n${indent.repeat(stack.length)}`;

  add(beginValue(value, stack, sortsKeys));
  for (let frame = stack.at(-1); frame && total <= length; frame = stack.at(-1)) {
    const { container, keys, size } = frame;
    const index = frame.written++;
    if (index === size) {
      stack.pop();
      add((size > 0 ? lineBreak() : '') + (keys ? '}' : ']'));
    } else {
      const key = keys?.[index];
      const label = key === undefined ? '' : `${JSON.stringify(key)}:${indent && ' '}`;
      add(
        (index > 0 ? ',' : '') + lineBreak() + label + beginValue(container[key ?? index], stack, sortsKeys),
      );
    }
  }
  return text + pieces.join('');
}

/** Returns a scalar's JSON. For a list or map, pushes a stack frame and returns the opening bracket. */
function beginValue(value: unknown, stack: StackFrame[], sortsKeys: boolean): string {
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null);
  const container = value as StackFrame['container'];
  const keys = Array.isArray(value)
    ? undefined
    : Object.keys(value).filter((key) => container[key] !== undefined);
  if (sortsKeys) keys?.sort();
  stack.push({ container, keys, size: (keys ?? (value as unknown[])).length, written: 0 });
  return keys ? '{' : '[';
}
