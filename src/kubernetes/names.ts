import { hash } from 'node:crypto';

/** The DNS-1123 name formats. A `label` has no dots, and a `subdomain` may join several labels with dots. */
export type NameFormat = 'subdomain' | 'label';

const PART = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';

/** The two DNS-1123 forms. The patterns mean the same in JavaScript and in CEL. */
export const NAME_FORMATS = {
  label: { maxLength: 63, pattern: new RegExp(`^${PART}$`) },
  subdomain: { maxLength: 253, pattern: new RegExp(`^${PART}([.]${PART})*$`) },
} as const;

/** Checks a name against a format's pattern and against `maxLength`, which defaults to the format's own limit. */
export function isValidName(
  name: string,
  format: NameFormat,
  maxLength: number = NAME_FORMATS[format].maxLength,
): boolean {
  return name.length <= maxLength && NAME_FORMATS[format].pattern.test(name);
}

/** Hashes a text as UTF-8, and returns lower-case hex. */
export function hexDigest(algorithm: 'sha224' | 'sha256', text: string): string {
  return hash(algorithm, text);
}

// A stem is the readable part of a generated name or label value. Stems are stored in clusters, so the output of the
// functions below must never change.

/** Only this many characters go into a stem, because Unicode normalization is superlinear in the worst case. */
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

/** Truncates a stem to `length` and trims `-`, `_` and `.`, so that it starts and ends with a letter or digit. */
export function trimStem(stem: string, length: number): string {
  const cut = stem.replace(/^[-_.]+/, '').slice(0, length);
  return /^.*[^-_.]/.exec(cut)?.[0] ?? '';
}

/** Folds accents, lower-cases, and replaces each run of other characters with a dash. A subdomain keeps single dots. */
export function readableStem(name: string, format: NameFormat): string {
  return foldAccents(name)
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, (run) => (run === '.' && format === 'subdomain' ? '.' : '-'));
}

/** Normalizes a name as Kyma's Compass does, which prepends `mp-` unless the name is already in normalized form. */
export function compassStem(name: string): string {
  const source = name.slice(0, STEM_SOURCE_LENGTH);
  // Compass is written in Go, which lower-cases İ to a plain i.
  const clean = (text: string): string =>
    text
      .replaceAll('İ', 'i')
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '-')
      .replace(/-$/, '');
  return source.startsWith('mp-') && clean(source) === source ? source : clean(`mp-${source}`);
}
