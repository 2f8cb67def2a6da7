import { closest, distance } from 'fastest-levenshtein';
import { InputError } from './errors.js';
import type { Json } from './json.js';
import { stringifyStart } from './json-text.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });
const MAX_QUOTED = 80;
const LONGEST_NAME = 253;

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
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, unicodeEscape);
}

/** Cuts a text to a length, and marks the cut with "...". */
export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}...` : text;
}

/** A user's value, short and harmless enough for a message. */
export function quote(value: Json): string {
  if (typeof value === 'string') return printable(JSON.stringify(shorten(value, MAX_QUOTED)));
  return printable(shorten(stringifyStart(value, MAX_QUOTED), MAX_QUOTED));
}

/** As `quote`, but no name or label that Kubernetes allows is cut. */
export function quoteName(name: string): string {
  return printable(JSON.stringify(shorten(name, LONGEST_NAME)));
}

/** `; did you mean "x"?` when a choice is near the typed word, else the choices. */
export function suggest(typed: string, choices: readonly string[]): string {
  if (choices.length === 0) return '';
  const word = typed.slice(0, MAX_QUOTED);
  const nearest = closest(word, choices);
  const isNear = distance(word.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, word.length / 3);
  return isNear
    ? `; did you mean ${quote(nearest)}?`
    : `; expected one of ${shorten(choices.join(', '), 300)}`;
}
