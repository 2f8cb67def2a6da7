import { InputError } from '../base/errors.js';
import type { Json, JsonMap } from '../base/json.js';
import {
  isClosingBracket,
  digitsEnd,
  isDigit,
  isLargeNumber,
  numberEnd,
  isOpeningBracket,
  stringEnd,
  CharCode,
} from '../base/json-tokens.js';

// Estimates how much heap JSON takes once parsed, so that a server can refuse a body instead of running out of memory.

/** The heap that a JSON value needs, and whether its numbers need more care than JSON.parse gives. */
export interface JsonStats {
  /** An upper bound on the heap that the parsed value takes. */
  heapBytes: number;
  /** False when JSON.parse certainly rounds no integer in it, and overflows on no number. */
  hasLargeNumbers: boolean;
}

/** A range of JSON text that can be parsed on its own. Its `heapBytes` excludes its `parts`. */
export interface JsonPart extends JsonStats {
  start: number;
  end: number;
  /** The large lists and maps in this range that are the value of a key, at any depth, in text order. */
  parts: JsonPart[];
}

// Bytes of heap in V8's worst case, with room for the copies that rules make of lists and strings.
const CONTAINER_BYTES = 56;
const ELEMENT_BYTES = 48;
const DIGIT_BYTES = 12;
/** Allows for a string that is copied into a patch, which is serialized, base64-encoded and serialized again. */
const CHARACTER_BYTES = 24;
/** A key can need a hidden class of its own. */
const KEY_BYTES = 150;
/** V8 stores the key "34" in an array of 35 elements. The key's own characters account for the rest of that cost. */
const NUMERIC_KEY_BYTES = 276;

// Copied for speed: V8 constant-folds a module's own constants, but not imported ones.
const { space, quote, comma, colon, backslash, u } = CharCode;

/**
 * Estimates the heap that a parsed value takes, not counting the characters of its strings. Throws `InputError` if it
 * is nested deeper than `maxDepth`.
 */
export function measureJsonValue(root: Json, maxDepth: number): JsonStats {
  let next: (Json[] | JsonMap)[] = [[root]];
  let heapBytes = 0;
  let hasLargeNumbers = false;
  const visit = (value: Json | undefined): void => {
    heapBytes += ELEMENT_BYTES;
    if (typeof value === 'number') hasLargeNumbers ||= Math.abs(value) > Number.MAX_SAFE_INTEGER;
    else if (typeof value === 'object' && value !== null) next.push(value);
  };
  // Walk breadth-first, so that deep nesting cannot overflow the stack.
  for (let depth = 0; next.length > 0; depth++) {
    if (depth > maxDepth) throw tooDeepError(maxDepth);
    const level = next;
    next = [];
    for (const parent of level) {
      heapBytes += CONTAINER_BYTES;
      if (Array.isArray(parent)) parent.forEach(visit);
      else {
        for (const key in parent) {
          heapBytes += isDigit(key.charCodeAt(0)) ? NUMERIC_KEY_BYTES : KEY_BYTES;
          visit(parent[key]);
        }
      }
    }
  }
  return { heapBytes, hasLargeNumbers };
}

/**
 * Estimates the heap that JSON text would take without parsing it, and finds its parts of `minPartBytes` or more.
 * Syntax errors are left to JSON.parse. Throws `InputError` as soon as the text is nested deeper than `maxDepth`.
 */
export function measureJsonText(text: string, maxDepth: number, minPartBytes: number): JsonPart {
  const starts: number[] = [];
  const bytesBefore: number[] = [];
  const parts: JsonPart[] = [];
  let heapBytes = 0;
  let lastString = 0;
  let lastLargeNumber = -1;
  let nextEscape = nextUnicodeEscape(text, 0);

  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === quote) {
      lastString = at;
      at = stringEnd(text, at);
      heapBytes += CHARACTER_BYTES * (at - lastString - 1);
      if (at <= nextEscape) continue;
      heapBytes -= CHARACTER_BYTES * escapeOverhead(text, lastString + 1, at);
      nextEscape = nextUnicodeEscape(text, at);
    } else if (code === comma) {
      heapBytes += ELEMENT_BYTES;
    } else if (code === colon) {
      heapBytes += keyHeapBytes(text, lastString + 1);
    } else if (isOpeningBracket(code)) {
      if (starts.push(at) > maxDepth) throw tooDeepError(maxDepth);
      bytesBefore.push(heapBytes);
      heapBytes += CONTAINER_BYTES;
    } else if (isClosingBracket(code)) {
      const start = starts.pop() ?? 0;
      const ownBytes = heapBytes - (bytesBefore.pop() ?? heapBytes);
      if (ownBytes < minPartBytes || !followsKey(text, start)) continue;
      const inner = parts.splice(parts.findLastIndex((part) => part.start < start) + 1);
      parts.push({
        start,
        end: at + 1,
        heapBytes: ownBytes,
        hasLargeNumbers: lastLargeNumber > start,
        parts: inner,
      });
      heapBytes -= ownBytes;
    } else if (isDigit(code)) {
      const wholeEnd = digitsEnd(text, at);
      const end = numberEnd(text, wholeEnd);
      if (isLargeNumber(text, at, wholeEnd, end)) lastLargeNumber = at;
      heapBytes += DIGIT_BYTES * (end - at);
      at = end - 1;
    }
  }
  return { start: 0, end: text.length, heapBytes, hasLargeNumbers: lastLargeNumber >= 0, parts };
}

function tooDeepError(maxDepth: number): InputError {
  return new InputError(`nested more than ${maxDepth} levels deep`);
}

/** Returns the index of the next `\u`, or the text's length if there is none. */
function nextUnicodeEscape(text: string, start: number): number {
  const at = text.indexOf('\\u', start);
  return at === -1 ? text.length : at;
}

function followsKey(text: string, start: number): boolean {
  let at = start - 1;
  while (text.charCodeAt(at) <= space) at--;
  return text.charCodeAt(at) === colon;
}

function keyHeapBytes(text: string, start: number): number {
  const first = text.charCodeAt(start);
  if (isDigit(first)) return text.charCodeAt(start + 1) === quote ? KEY_BYTES : NUMERIC_KEY_BYTES;
  return first === backslash && /^\\u003\d/.test(text.slice(start, start + 6))
    ? NUMERIC_KEY_BYTES
    : KEY_BYTES;
}

/** Returns how many characters longer a string literal is than its value, because of escape sequences. */
function escapeOverhead(text: string, start: number, end: number): number {
  const literal = text.slice(start, end);
  let overhead = 0;
  for (let at = literal.indexOf('\\'); at !== -1 && at < literal.length;) {
    const length = text.charCodeAt(start + at + 1) === u ? 6 : 2;
    overhead += length - 1;
    at += length;
    if (text.charCodeAt(start + at) !== backslash) at = literal.indexOf('\\', at);
  }
  // Capped, so that a malformed escape cannot lower the estimate for the rest of the text.
  return Math.min(overhead, literal.length);
}
