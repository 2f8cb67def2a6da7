/**
 * A quantity such as `500m`, `2Gi` or `1e3`. Kubernetes takes longer ones and larger exponents too, but comparing those
 * can take any amount of time.
 */
export const QUANTITY_PATTERN =
  /^([+-]?)([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$/;
export const MAX_QUANTITY_LENGTH = 40;

/** Each decimal suffix is 1000 times the one before. The space stands for no suffix. */
const [DECIMAL_SUFFIXES, BINARY_SUFFIXES] = ['num kMGTPE', ' KMGTPE'];
const MAX_BINARY = (2n ** 63n - 1n) * 10n ** 9n;

/**
 * Returns a quantity in billionths, or `undefined` if the text is none. As in Kubernetes, a finer value is rounded away
 * from zero, and one with a binary suffix is capped at the greatest int64.
 */
export function parseQuantity(text: string): bigint | undefined {
  const [, sign, number, suffix = ' '] =
    (text.length <= MAX_QUANTITY_LENGTH && QUANTITY_PATTERN.exec(text)) || [];
  if (number === undefined) return undefined;
  const [whole = '', fraction = ''] = number.split('.');
  const isBinary = suffix.endsWith('i');
  const exponent = exponentOf(isBinary ? ' ' : suffix) - fraction.length;
  const factor = isBinary ? 1024n ** BigInt(BINARY_SUFFIXES.indexOf(suffix.charAt(0))) : 1n;
  const [digits, scale] = [BigInt(whole + fraction) * factor, 10n ** BigInt(Math.abs(exponent))];
  const rounded = exponent >= 0 ? digits * scale : (digits + scale - 1n) / scale;
  const magnitude = isBinary && rounded > MAX_BINARY ? MAX_BINARY : rounded;
  return sign === '-' ? -magnitude : magnitude;
}

/** Returns the power of ten that a suffix stands for, counted from a billionth. */
function exponentOf(suffix: string): number {
  return suffix.length === 1 ? 3 * DECIMAL_SUFFIXES.indexOf(suffix) : Number(suffix.slice(1)) + 9;
}
