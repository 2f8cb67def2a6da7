import { InputError, messageOf } from './errors.js';
import type { Json } from './json.js';
import { hasLargeNumbers, restoreIntegers } from './json-integers.js';

/** Parses JSON, keeping integers exact. */
export function parseJson(text: string): Json {
  const value = parseJsonLossy(text);
  return hasLargeNumbers(value) ? restoreIntegers(text, value) : value;
}

/** JSON.parse, which rounds integers past 2^53. Bad syntax is an `InputError`. */
export function parseJsonLossy(text: string): Json {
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
    return stringifyPrefix(value, Infinity, typeof indent === 'number' ? ' '.repeat(indent) : indent);
  }
}

/** A list or map that is being written. */
interface StackFrame {
  container: Readonly<Record<string, unknown>>;
  /** Absent for a list. */
  keys?: string[];
  size: number;
  written: number;
}

/** A string that grows piece by piece takes many times its length in memory. */
const PIECES_PER_JOIN = 4096;

/** The JSON text of a value, without recursion. It stops once it has more than `length` characters. */
export function stringifyPrefix(value: unknown, length: number, indent = ''): string {
  const stack: StackFrame[] = [];
  const pieces: string[] = [];
  let text = '';
  let total = 0;
  const add = (piece: string): void => {
    total += piece.length;
    if (pieces.push(piece) === PIECES_PER_JOIN) text += pieces.splice(0).join('');
  };
  const lineBreak = (): string => indent && `\n${indent.repeat(stack.length)}`;

  add(beginValue(value, stack));
  for (let frame = stack.at(-1); frame && total <= length; frame = stack.at(-1)) {
    const { container, keys, size } = frame;
    const index = frame.written++;
    if (index === size) {
      stack.pop();
      add((size > 0 ? lineBreak() : '') + (keys ? '}' : ']'));
    } else {
      const key = keys?.[index];
      const label = key === undefined ? '' : `${JSON.stringify(key)}:${indent && ' '}`;
      add((index > 0 ? ',' : '') + lineBreak() + label + beginValue(container[key ?? index], stack));
    }
  }
  return text + pieces.join('');
}

/** The whole text of a scalar, or the bracket of a list or map, which it puts on the stack. */
function beginValue(value: unknown, stack: StackFrame[]): string {
  if (typeof value === 'bigint') return String(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null);
  const container = value as StackFrame['container'];
  const keys = Array.isArray(value)
    ? undefined
    : Object.keys(value).filter((key) => container[key] !== undefined);
  stack.push({ container, keys, size: (keys ?? (value as unknown[])).length, written: 0 });
  return keys ? '{' : '[';
}
