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
/** This one bit tells `{` from `[`, `}` from `]`, and `e` from `E`. */
const LOWER_CASE = 0x20;
/** 2^53 has 16 digits. */
const SAFE_DIGITS = 15;

/** Whether a character code starts a list or map. */
export function isOpeningBracket(code: number): boolean {
  return (code | LOWER_CASE) === 0x7b;
}

/** Whether a character code ends a list or map. */
export function isClosingBracket(code: number): boolean {
  return (code | LOWER_CASE) === 0x7d;
}

/** Whether a character code is one of 0 to 9. */
export function isDigit(code: number): boolean {
  return code >= 0x30 && code <= 0x39;
}

/** Where the closing quote is of the string that opens at `start`, or else the text's length. */
export function stringEnd(text: string, start: number): number {
  const first = text.indexOf('"', start + 1);
  if (first === -1) return text.length;
  if (text.charCodeAt(first - 1) !== backslash) return first;
  // Where one quote is escaped many are, and stepping is quicker than a search for each.
  for (let at = start + 1; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === quote) return at;
    if (code === backslash) at++;
  }
  return text.length;
}

/** Just past the digits at `start`. */
export function digitsEnd(text: string, start: number): number {
  let at = start;
  while (at < text.length && isDigit(text.charCodeAt(at))) at++;
  return at;
}

/** Just past the fraction and exponent, if any, of a number whose whole part ends at `wholeEnd`. */
export function numberEnd(text: string, wholeEnd: number): number {
  const at = text.charCodeAt(wholeEnd) === dot ? digitsEnd(text, wholeEnd + 1) : wholeEnd;
  if ((text.charCodeAt(at) | LOWER_CASE) !== e) return at;
  const sign = text.charCodeAt(at + 1);
  return digitsEnd(text, sign === plus || sign === minus ? at + 2 : at + 1);
}

/** False for a number that is certainly below 2^53: it has a short whole part, and no exponent. */
export function isLargeNumber(text: string, start: number, wholeEnd: number, end: number): boolean {
  if (wholeEnd - start > SAFE_DIGITS) return true;
  for (let at = end - 1; at >= wholeEnd; at--) {
    const code = text.charCodeAt(at);
    if (!isDigit(code)) return code !== dot && code !== minus;
  }
  return false;
}
