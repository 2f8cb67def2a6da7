// Helpers for scanning JSON text by character code, without parsing it.

/** The character codes that matter to a scan of JSON text. */
export const CharCode = {
  space: 0x20,
  quote: 0x22,
  plus: 0x2b,
  comma: 0x2c,
  minus: 0x2d,
  dot: 0x2e,
  colon: 0x3a,
  backslash: 0x5c,
  e: 0x65,
  u: 0x75,
} as const;

const { quote, plus, minus, dot, backslash, e } = CharCode;
/** The ASCII case bit. It is the only difference between `{` and `[`, `}` and `]`, and `e` and `E`. */
const LOWER_CASE = 0x20;
/** Any integer with this many digits is exact as a double, since 2^53 has 16. */
const SAFE_DIGITS = 15;

/** Checks for `[` or `{`. */
export function isOpeningBracket(code: number): boolean {
  return (code | LOWER_CASE) === 0x7b;
}

/** Checks for `]` or `}`. */
export function isClosingBracket(code: number): boolean {
  return (code | LOWER_CASE) === 0x7d;
}

/** Checks for an ASCII digit. */
export function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

/** Returns the offset of the quote that closes the string at `start`, or the text's length if there is none. */
export function stringEnd(text: string, start: number): number {
  const first = text.indexOf('"', start + 1);
  if (first === -1) return text.length;
  if (text.charCodeAt(first - 1) !== backslash) return first;
  // A string with one escaped quote usually has many, and a loop is faster than an `indexOf` for each.
  for (let at = start + 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === quote) return at;
    if (code === backslash) at++;
  }
  return text.length;
}

/** Returns the offset just past the run of digits at `start`. */
export function digitsEnd(text: string, start: number): number {
  let at = start;
  while (at < text.length && isDigit(text.charCodeAt(at))) at++;
  return at;
}

/** Returns the offset just past a number's fraction and exponent, given the end of its integer part. */
export function numberEnd(text: string, wholeEnd: number): number {
  const at = text.charCodeAt(wholeEnd) === dot ? digitsEnd(text, wholeEnd + 1) : wholeEnd;
  if ((text.charCodeAt(at) | LOWER_CASE) !== e) return at;
  const sign = text.charCodeAt(at + 1);
  return digitsEnd(text, sign === plus || sign === minus ? at + 2 : at + 1);
}

/** Checks whether a number literal may exceed 2^53: its integer part is long, or it has a non-negative exponent. */
export function isLargeNumber(text: string, start: number, wholeEnd: number, end: number): boolean {
  if (wholeEnd - start > SAFE_DIGITS) return true;
  for (let at = end - 1; at >= wholeEnd; at--) {
    const code = text.charCodeAt(at);
    if (!isDigit(code)) return code !== dot && code !== minus;
  }
  return false;
}
