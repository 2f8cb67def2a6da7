import { InputError } from './errors.js';
import type { Json, JsonMap } from './json.js';
import {
  closes,
  digitsEnd,
  isDigit,
  isLargeNumber,
  numberEnd,
  opens,
  stringEnd,
  Token,
} from './json-tokens.js';

/** What a JSON value takes to hold, and to read exactly. */
export interface Survey {
  /** At most this many bytes of heap. */
  weight: number;
  /** False when JSON.parse certainly rounds no integer in it, and overflows on no number. */
  hasLargeNumbers: boolean;
}

/** A stretch of JSON text that can be parsed by itself. Its weight leaves out its `parts`. */
export interface Part extends Survey {
  start: number;
  end: number;
  /** The heavy lists and maps that are values of its keys, at any depth, in the order of the text. */
  parts: Part[];
}

// Bytes of heap in V8's worst case, with room for the copies that rules make of lists and strings.
const CONTAINER = 56;
const ELEMENT = 48;
const DIGIT = 12;
/** A string that is carried over in a patch is printed, encoded, and printed again. */
const CHARACTER = 24;
/** A key can need a hidden class of its own. */
const KEY = 150;
/** V8 stores the key "34" in a list of 35 elements. Its characters make up the rest. */
const NUMERIC_KEY = 276;

// V8 folds a module's own constants, but not those that it imports.
const { space, quote, comma, colon, backslash, u } = Token;

/** Surveys what JSON.parse gave, apart from its characters. Throws `InputError` if it is deeper than `maxDepth`. */
export function surveyValue(root: Json, maxDepth = Infinity): Survey {
  let next: (Json[] | JsonMap)[] = [[root]];
  let weight = 0;
  let hasLargeNumbers = false;
  const visit = (value: Json | undefined): void => {
    weight += ELEMENT;
    if (typeof value === 'number') hasLargeNumbers ||= Math.abs(value) > Number.MAX_SAFE_INTEGER;
    else if (typeof value === 'object' && value !== null) next.push(value);
  };
  // Level by level, so that no depth can overflow the stack.
  for (let depth = 0; next.length > 0; depth++) {
    if (depth > maxDepth) throw tooDeep(maxDepth);
    const level = next;
    next = [];
    for (const parent of level) {
      weight += CONTAINER;
      if (Array.isArray(parent)) parent.forEach(visit);
      else {
        for (const key in parent) {
          weight += isDigit(key.charCodeAt(0)) ? NUMERIC_KEY : KEY;
          visit(parent[key]);
        }
      }
    }
  }
  return { weight, hasLargeNumbers };
}

/**
 * Weighs JSON text without parsing it, and finds its parts of `partWeight` or more. Syntax is left to
 * JSON.parse. Throws `InputError` as soon as the text is nested deeper than `maxDepth`.
 */
export function surveyText(text: string, maxDepth: number, partWeight: number): Part {
  const starts: number[] = [];
  const weightsBefore: number[] = [];
  const parts: Part[] = [];
  let weight = 0;
  let lastString = 0;
  let lastLargeNumber = -1;
  let nextEscape = escapeFrom(text, 0);

  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === quote) {
      lastString = at;
      at = stringEnd(text, at);
      weight += CHARACTER * (at - lastString - 1);
      if (at <= nextEscape) continue;
      weight -= CHARACTER * escapeOverhead(text, lastString + 1, at);
      nextEscape = escapeFrom(text, at);
    } else if (code === comma) {
      weight += ELEMENT;
    } else if (code === colon) {
      weight += keyWeight(text, lastString + 1);
    } else if (opens(code)) {
      if (starts.push(at) > maxDepth) throw tooDeep(maxDepth);
      weightsBefore.push(weight);
      weight += CONTAINER;
    } else if (closes(code)) {
      const start = starts.pop() ?? 0;
      const own = weight - (weightsBefore.pop() ?? weight);
      if (own < partWeight || !followsKey(text, start)) continue;
      const inner = parts.splice(parts.findLastIndex((part) => part.start < start) + 1);
      parts.push({ start, end: at + 1, weight: own, hasLargeNumbers: lastLargeNumber > start, parts: inner });
      weight -= own;
    } else if (isDigit(code)) {
      const wholeEnd = digitsEnd(text, at);
      const end = numberEnd(text, wholeEnd);
      if (isLargeNumber(text, at, wholeEnd, end)) lastLargeNumber = at;
      weight += DIGIT * (end - at);
      at = end - 1;
    }
  }
  return { start: 0, end: text.length, weight, hasLargeNumbers: lastLargeNumber >= 0, parts };
}

function tooDeep(maxDepth: number): InputError {
  return new InputError(`nested more than ${maxDepth} levels deep`);
}

/** Where the next `\u` is, or else the text's length. */
function escapeFrom(text: string, start: number): number {
  const at = text.indexOf('\\u', start);
  return at === -1 ? text.length : at;
}

function followsKey(text: string, start: number): boolean {
  let at = start - 1;
  while (text.charCodeAt(at) <= space) at--;
  return text.charCodeAt(at) === colon;
}

function keyWeight(text: string, start: number): number {
  const first = text.charCodeAt(start);
  if (isDigit(first)) return text.charCodeAt(start + 1) === quote ? KEY : NUMERIC_KEY;
  return first === backslash && /^\\u003\d/.test(text.slice(start, start + 6)) ? NUMERIC_KEY : KEY;
}

/** How much longer this stretch is than the string that it spells. */
function escapeOverhead(text: string, start: number, end: number): number {
  const spelling = text.slice(start, end);
  let overhead = 0;
  for (let at = spelling.indexOf('\\'); at !== -1 && at < spelling.length;) {
    const length = text.charCodeAt(start + at + 1) === u ? 6 : 2;
    overhead += length - 1;
    at += length;
    if (text.charCodeAt(start + at) !== backslash) at = spelling.indexOf('\\', at);
  }
  // A broken escape must not take weight off the rest.
  return Math.min(overhead, spelling.length);
}
