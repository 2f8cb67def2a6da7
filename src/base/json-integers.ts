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

const { quote, comma, colon, minus } = CharCode;
/** The largest double has this many. */
const MAX_DIGITS = 309;

/** Whether a parsed value has a number past 2^53. If not, JSON.parse has certainly rounded no integer in it. */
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
 * Given valid JSON text and what JSON.parse made of it, puts back as bigints the integers that it rounded.
 * Throws `InputError` for a number that no double can hold.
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

/** Returns where the number ends. Each large one is written, so that the last of a repeated key wins. */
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
  // Only a repeated key gets here with a longer one, and BigInt is not linear.
  if (end - start > MAX_DIGITS && end === wholeEnd) return end;
  cursor.write(end === wholeEnd ? BigInt(literal) : Number(literal));
  return end;
}

/** Follows a scan of the text through the parsed value. It looks up only the places that are read. */
class Cursor {
  /** For each open list its index, and for each open map the complement of where its key starts. */
  private readonly steps = [0];
  /** The outermost open lists and maps, as far as they have been looked up. */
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

  /** The value here, unless a repeated key replaced one of its parents. */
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
