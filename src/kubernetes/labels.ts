import { foldAccents, hexDigest, isValidName, trimStem } from './names.js';

/** How a text becomes a label value. See `encodeLabel`. */
export type LabelEncoding = 'safe' | 'raw' | 'sha224';

/** The maximum length of a label value, and of a label key's name after its prefix. */
export const MAX_LABEL_LENGTH = 63;
/** The longest label key: a prefix of 253 characters, a slash and a name. */
export const MAX_LABEL_KEY_LENGTH = 317;
const HASH_LENGTH = 16;
/** Matches a non-empty label value, without checking its length. It means the same in JavaScript and in CEL. */
export const LABEL_VALUE_PATTERN = /^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$/;

/** Describes a valid label value, for error messages. */
export const LABEL_VALUE_HINT =
  'at most 63 letters, digits, "-", "_" or ".", with a letter or digit at each end';

/** Checks whether a text is a valid label value. The empty string is valid. */
export function isLabelValue(text: string): boolean {
  return text === '' || (text.length <= MAX_LABEL_LENGTH && LABEL_VALUE_PATTERN.test(text));
}

/** Checks whether a text is a valid label key: a name, with an optional DNS subdomain and slash before it. */
export function isLabelKey(key: string): boolean {
  const slash = key.indexOf('/');
  const name = key.slice(slash + 1);
  return name !== '' && isLabelValue(name) && (slash === -1 || isValidName(key.slice(0, slash), 'subdomain'));
}

/** Checks whether a text is a key prefix such as `example.com/`, which stands for every label key under it. */
export function isLabelPrefix(text: string): boolean {
  return text.endsWith('/') && isValidName(text.slice(0, -1), 'subdomain');
}

/** Checks whether `key` equals `keyOrPrefix`, or starts with it if it is a prefix ending in `/`. */
export function matchesKeyOrPrefix(keyOrPrefix: string, key: string): boolean {
  return keyOrPrefix.endsWith('/') ? key.startsWith(keyOrPrefix) : key === keyOrPrefix;
}

/**
 * Encodes a text as a label value. `sha224` always hashes it, and `safe` uses `safeLabel`. `raw` keeps a valid value
 * and returns `undefined` for an invalid one.
 */
export function encodeLabel(text: string, encoding: LabelEncoding): string | undefined {
  if (encoding === 'sha224') return hexDigest('sha224', text);
  return encoding === 'raw' && !isLabelValue(text) ? undefined : safeLabel(text);
}

/** Returns a valid label value unchanged, and turns any other text into a readable stem plus a hash. */
export function safeLabel(text: string): string {
  if (isLabelValue(text)) return text;
  const stem = trimStem(
    foldAccents(text).replace(/[^A-Za-z0-9_.]+/g, '-'),
    MAX_LABEL_LENGTH - HASH_LENGTH - 1,
  );
  const hash = hexDigest('sha256', text).slice(0, HASH_LENGTH);
  return stem === '' ? hash : `${stem}-${hash}`;
}

/** Checks whether a label value ends like the hashed output of `safeLabel`. */
export function looksHashed(value: string): boolean {
  return new RegExp(`(^|-)[0-9a-f]{${HASH_LENGTH}}$`).test(value);
}
