import { closest, distance } from 'fastest-levenshtein';
import { InputError } from './errors.js';
import type { Json } from './json.js';
import { stringifyPrefix } from './json-text.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });
const MAX_QUOTED = 80;
const MAX_NAME_LENGTH = 253;

/** The text of UTF-8 bytes, without a byte order mark. Other bytes are an `InputError`. */
export function decodeText(bytes: Uint8Array): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new InputError('not UTF-8 text; save it as UTF-8');
  }
}

/** `\u001b` for one UTF-16 unit. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Spells out the characters that a terminal would act on. */
export function escapeControlChars(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, unicodeEscape);
}

/** Cuts a text to a length, and marks the cut with "...". */
export function truncate(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}...` : text;
}

/** A user's value, short and harmless enough for a message. */
export function quote(value: Json): string {
  if (typeof value === 'string') return escapeControlChars(JSON.stringify(truncate(value, MAX_QUOTED)));
  return escapeControlChars(truncate(stringifyPrefix(value, MAX_QUOTED), MAX_QUOTED));
}

/** As `quote`, but no name or label that Kubernetes allows is cut. */
export function quoteName(name: string): string {
  return escapeControlChars(JSON.stringify(truncate(name, MAX_NAME_LENGTH)));
}

/** `; did you mean "x"?` when a choice is near the typed word, else the choices. */
export function didYouMean(typed: string, choices: readonly string[]): string {
  if (choices.length === 0) return '';
  const word = typed.slice(0, MAX_QUOTED);
  const nearest = closest(word, choices);
  const isNear = distance(word.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, word.length / 3);
  return isNear
    ? `; did you mean ${quote(nearest)}?`
    : `; expected one of ${truncate(choices.join(', '), 300)}`;
}
