import { InputError } from './errors.js';
import { isMap, getOwn, type Json, type JsonMap } from './json.js';
import {
  isClosingBracket,
  digitsEnd,
  isDigit,
  isLargeNumber,
  numberEnd,
  isOpeningBracket,
  stringEnd,
  CharCode,
} from './json-tokens.js';

// JSON.parse rounds integers above 2^53, but Kubernetes keeps int64 exact. This file restores them from the JSON text.

const { quote, comma, colon, minus } = CharCode;
/** The number of digits in the largest double. */
const MAX_DIGITS = 309;

/** Checks whether a parsed value contains a number beyond 2^53. If not, JSON.parse has rounded no integer in it. */
export function hasLargeNumbers(root: Json): boolean {
  const stack = [root];
  for (let value = stack.pop(); value !== undefined; value = stack.pop()) {
    if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) return true;
    if (Array.isArray(value)) for (const element of value) stack.push(element);
    else if (isMap(value)) for (const key in value) stack.push(value[key] ?? null);
  }
  return false;
}

/**
 * Replaces each integer that JSON.parse rounded with an exact bigint, in place. `text` must be valid JSON, and `value`
 * its parsed form. Throws `InputError` for a number that overflows a double.
 */
export function restoreIntegers(text: string, value: Json): Json {
  const holder = [value];
  const cursor = new Cursor(text, holder);
  let lastString = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (isDigit(code)) at = restoreNumberAt(text, at, cursor) - 1;
    else if (code === comma) cursor.next();
    else if (code === quote) at = stringEnd(text, (lastString = at));
    else if (code === colon) cursor.toKey(lastString);
    else if (isOpeningBracket(code)) cursor.enter();
    else if (isClosingBracket(code)) cursor.leave();
  }
  return holder[0] ?? null;
}

/**
 * Restores the number at `start` if it was rounded, and returns its end offset. Every large number is written back, so
 * that the last occurrence of a duplicate key wins.
 */
function restoreNumberAt(text: string, start: number, cursor: Cursor): number {
  const wholeEnd = digitsEnd(text, start);
  const end = numberEnd(text, wholeEnd);
  if (!isLargeNumber(text, start, wholeEnd, end)) return end;
  const parsed = cursor.read();
  if (parsed === Infinity || parsed === -Infinity)
    throw new InputError('a number is too large for Kubernetes');
  const isRounded = typeof parsed === 'number' && Math.abs(parsed) > Number.MAX_SAFE_INTEGER;
  if (typeof parsed !== 'bigint' && !(isRounded && end === wholeEnd)) return end;
  const literal = text.slice(text.charCodeAt(start - 1) === minus ? start - 1 : start, end);
  // Only an overridden duplicate key can have a longer integer here. Skip it, since BigInt parsing is superlinear.
  if (end - start > MAX_DIGITS && end === wholeEnd) return end;
  cursor.write(end === wholeEnd ? BigInt(literal) : Number(literal));
  return end;
}

/** Tracks which part of the parsed value a scan of the text has reached. Values are looked up only by `read`. */
class Cursor {
  /** For each open list, the current index. For each open map, the bitwise NOT of the current key's text offset. */
  private readonly steps = [0];
  /** The open lists and maps, outermost first. Entries are valid up to `knownDepth`. */
  private readonly parents: (Json | undefined)[];
  private depth = 0;
  private knownDepth = 0;
  private key: string | number = 0;

  constructor(
    private readonly text: string,
    holder: Json[],
  ) {
    this.parents = [holder];
  }

  enter(): void {
    this.steps[++this.depth] = 0;
  }

  leave(): void {
    this.knownDepth = Math.min(this.knownDepth, --this.depth);
  }

  next(): void {
    const step = this.steps[this.depth] ?? 0;
    if (step >= 0) this.steps[this.depth] = step + 1;
  }

  toKey(start: number): void {
    this.steps[this.depth] = ~start;
  }

  /** Returns the value at the cursor. It may be `undefined` if a duplicate key replaced one of its parents. */
  read(): Json | undefined {
    for (; this.knownDepth < this.depth; this.knownDepth++)
      this.parents[this.knownDepth + 1] = this.childOf(this.knownDepth);
    return this.childOf(this.depth);
  }

  /** Replaces the value that was just read. */
  write(value: Json): void {
    const parent = this.parents[this.depth];
    if (typeof this.key === 'number') (parent as Json[])[this.key] = value;
    else (parent as JsonMap)[this.key] = value;
  }

  private childOf(depth: number): Json | undefined {
    const parent = this.parents[depth];
    const step = this.steps[depth] ?? 0;
    if (step >= 0) return Array.isArray(parent) ? parent[(this.key = step)] : undefined;
    const key = this.text.slice(~step + 1, stringEnd(this.text, ~step));
    this.key = key.includes('\\') ? (JSON.parse(`"${key}"`) as string) : key;
    return isMap(parent) ? getOwn(parent, this.key) : undefined;
  }
}
