// What a word is. Stored indexes depend on it, so a change needs a new format version.

const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*|\p{Extended_Pictographic}|\p{Regional_Indicator}{2}/gu;
const ASCII_WORD = /[a-z0-9]+/g;

/** The words of a text, in lower case: each run of letters and digits, and each emoji. */
export function wordsOf(text: string): string[] {
  const lower = text.toLowerCase();
  // Which sigma a capital becomes depends on what follows it.
  return (/^[ -~\s]*$/.test(lower) ? lower.match(ASCII_WORD) : lower.replaceAll('ς', 'σ').match(WORD)) ?? [];
}

/** Words that must stand together in one value. With `isPrefix`, the last may be the start of a longer one. */
export interface Phrase {
  words: string[];
  isPrefix: boolean;
}

/** Whether a phrase's words stand in a row in a text. */
export function containsPhrase(text: string, { words, isPrefix }: Phrase): boolean {
  return ` ${wordsOf(text).join(' ')} `.includes(` ${words.join(' ')}${isPrefix ? '' : ' '}`);
}
