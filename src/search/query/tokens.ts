import type { Json, JsonMap } from '../../base/json.js';
import type { Path } from '../../base/paths.js';
import { LABELS, labelsOf } from '../../kubernetes/objects.js';
import { isLabelsOrAnnotations } from './terms.js';
import { wordsOf } from './words.js';

// What the full-text index holds of an object: its words, and one token for each field and its value, so that
// neither kind of term has to read the object. Stored indexes depend on all of this.

/** No word holds this. Alone it ends a value, so that no phrase spans two; and every object has that token. */
export const SENTINEL = '§';
/** A longer word is indexed by its start. */
export const MAX_WORD_LENGTH = 64;

/** Two 32-bit lanes. A collision is a false match, and at 64 bits is not expected in any fleet. */
type Hash = readonly [number, number];
const ROOT: Hash = [0x811c9dc5, 0x41c6ce57];
const [KEY, ELEMENT, VALUE, PRESENCE] = [0x10000, 0x10001, 0x10002, 0x10003];

function extendHash([first, second]: Hash, role: number, text = ''): Hash {
  let [low, high] = [first, second];
  for (let at = -1; at < text.length; at++) {
    const code = at === -1 ? role : text.charCodeAt(at);
    low = Math.imul(low ^ code, 0x9e3779b1);
    high = Math.imul(high ^ code, 0x5f356495);
    low ^= high >>> 15;
    high ^= low >>> 13;
  }
  return [low, high];
}

function tokenOf([low, high]: Hash): string {
  return SENTINEL + (low >>> 0).toString(36).padStart(7, '0') + (high >>> 0).toString(36);
}

/** All elements of a list share a place. */
function hashPath(path: Path): Hash {
  return path.reduce(
    (hash, step) => (typeof step === 'string' ? extendHash(hash, KEY, step) : extendHash(hash, ELEMENT)),
    ROOT,
  );
}

/** The token of an object that has this text at the path, in any elements. */
export function fieldToken(path: Path, text: string): string {
  return tokenOf(extendHash(hashPath(path), VALUE, text));
}

/** The token of an object that has this label, with any value. */
export function labelToken(key: string): string {
  return tokenOf(extendHash(hashPath([...LABELS, key]), PRESENCE));
}

/** A word as the index holds it: cut short, but not within a character. */
export function indexedWord(word: string): string {
  if (word.length <= MAX_WORD_LENGTH) return word;
  return word.slice(0, MAX_WORD_LENGTH).replace(/[\ud800-\udbff]$/, '');
}

/** An object's tokens, with spaces between them. */
export function tokensOf(object: JsonMap): string {
  const tokens = [SENTINEL, ...Object.keys(labelsOf(object)).map(labelToken)];
  const addWords = (text: string): void => {
    for (const word of wordsOf(text)) tokens.push(indexedWord(word));
  };
  const pending: [value: Json, pathHash: Hash, step?: string, parent?: string][] = [[object, ROOT]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [value, pathHash, step, parent] = next;
    if (typeof value !== 'object') {
      addWords(String(value));
      // It ends the value as well as the mark would.
      tokens.push(tokenOf(extendHash(pathHash, VALUE, String(value))));
    } else if (Array.isArray(value)) {
      const elementHash = extendHash(pathHash, ELEMENT);
      for (const element of value) pending.push([element, elementHash]);
    } else
      for (const [key, child] of Object.entries(value ?? {})) {
        pending.push([child, extendHash(pathHash, KEY, key), key, step]);
        if (!isLabelsOrAnnotations(parent, step)) continue;
        addWords(key);
        tokens.push(SENTINEL);
      }
  }
  return tokens.join(' ');
}
