import { hash } from 'node:crypto';

/** A DNS-1123 `label` is one word, and a `subdomain` may join several with dots. */
export type NameFormat = 'subdomain' | 'label';

const PART = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';

/** The two DNS-1123 forms. The patterns mean the same in JavaScript and in CEL. */
export const NAME_FORMATS = {
  label: { maxLength: 63, pattern: new RegExp(`^${PART}$`) },
  subdomain: { maxLength: 253, pattern: new RegExp(`^${PART}([.]${PART})*$`) },
} as const;

/** Whether a name has a format, and is within the format's length or a given one. */
export function isValidName(
  name: string,
  format: NameFormat,
  maxLength: number = NAME_FORMATS[format].maxLength,
): boolean {
  return name.length <= maxLength && NAME_FORMATS[format].pattern.test(name);
}

/** The hash of a UTF-8 text, in lower-case hex. */
export function hexDigest(algorithm: 'sha224' | 'sha256', text: string): string {
  return hash(algorithm, text);
}

// Stems end up in stored names and labels, so nothing below may change its result.

/** A stem is made from this much of its text: normalizing Unicode is not linear in the worst case. */
const STEM_SOURCE_LENGTH = 4096;

/** Letters that Unicode does not split into a base and an accent. */
const LATIN_SPELLINGS = new Map(
  Object.entries({
    ß: 'ss',
    æ: 'ae',
    œ: 'oe',
    ø: 'o',
    đ: 'd',
    ð: 'd',
    ł: 'l',
    þ: 'th',
    ı: 'i',
    ẞ: 'SS',
    Æ: 'AE',
    Œ: 'OE',
    Ø: 'O',
    Đ: 'D',
    Ð: 'D',
    Ł: 'L',
    Þ: 'TH',
  }),
);

/** Spells accented and special Latin letters in ASCII. */
export function foldAccents(text: string): string {
  return text
    .slice(0, STEM_SOURCE_LENGTH)
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/\P{ASCII}/gu, (letter) => LATIN_SPELLINGS.get(letter) ?? letter);
}

/** Cuts a stem to length, so that it starts and ends with a letter or digit. */
export function trimStem(stem: string, length: number): string {
  const cut = stem.replace(/^[-_.]+/, '').slice(0, length);
  return /^.*[^-_.]/.exec(cut)?.[0] ?? '';
}

/** A name in lower case, with a dash for each run of other characters. */
export function readableStem(name: string, format: NameFormat): string {
  return foldAccents(name)
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, (run) => (run === '.' && format === 'subdomain' ? '.' : '-'));
}

/** Compass's normalization, which puts `mp-` before every name that is not already its own output. */
export function compassStem(name: string): string {
  const source = name.slice(0, STEM_SOURCE_LENGTH);
  // Compass is Go, which lower-cases İ to a plain i.
  const clean = (text: string): string =>
    text
      .replaceAll('İ', 'i')
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '-')
      .replace(/-$/, '');
  return source.startsWith('mp-') && clean(source) === source ? source : clean(`mp-${source}`);
}
