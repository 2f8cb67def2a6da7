import { foldAccents, hexDigest, isValidName, trimStem } from './names.js';

/** How a text becomes a label value. See `encodeLabel`. */
export type LabelEncoding = 'safe' | 'raw' | 'sha224';

/** Of a label's value, and of its key after the prefix. */
export const MAX_LABEL_LENGTH = 63;
const HASH_LENGTH = 16;
/** A label value that is not empty, at any length. It means the same in JavaScript and in CEL. */
export const LABEL_VALUE_PATTERN = /^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$/;

/** What a label value may be, for messages. */
export const LABEL_VALUE_HINT =
  'at most 63 letters, digits, "-", "_" or ".", with a letter or digit at each end';

/** Whether Kubernetes takes a text as a label value. It takes "". */
export function isLabelValue(text: string): boolean {
  return text === '' || (text.length <= MAX_LABEL_LENGTH && LABEL_VALUE_PATTERN.test(text));
}

/** Whether Kubernetes takes a text as a label key: a name, after an optional domain and slash. */
export function isLabelKey(key: string): boolean {
  const slash = key.indexOf('/');
  const name = key.slice(slash + 1);
  return name !== '' && isLabelValue(name) && (slash === -1 || isValidName(key.slice(0, slash), 'subdomain'));
}

/** `example.com/`: it stands for every label key that starts with it. */
export function isLabelPrefix(text: string): boolean {
  return text.endsWith('/') && isValidName(text.slice(0, -1), 'subdomain');
}

/** Whether a key is the given key, or lies under the given prefix. */
export function matchesKeyOrPrefix(keyOrPrefix: string, key: string): boolean {
  return keyOrPrefix.endsWith('/') ? key.startsWith(keyOrPrefix) : key === keyOrPrefix;
}

/** The label value that stands for a text. `raw` has none for a text that is not a label value. */
export function encodeLabel(text: string, encoding: LabelEncoding): string | undefined {
  if (encoding === 'sha224') return hexDigest('sha224', text);
  return encoding === 'raw' && !isLabelValue(text) ? undefined : safeLabel(text);
}

/** A valid label value as it is, and any other text as a readable stem and a hash. */
export function safeLabel(text: string): string {
  if (isLabelValue(text)) return text;
  const stem = trimStem(
    foldAccents(text).replace(/[^A-Za-z0-9_.]+/g, '-'),
    MAX_LABEL_LENGTH - HASH_LENGTH - 1,
  );
  const hash = hexDigest('sha256', text).slice(0, HASH_LENGTH);
  return stem === '' ? hash : `${stem}-${hash}`;
}

/** Whether a label value may be what `safeLabel` made of another text. */
export function looksHashed(value: string): boolean {
  return new RegExp(`(^|-)[0-9a-f]{${HASH_LENGTH}}$`).test(value);
}
