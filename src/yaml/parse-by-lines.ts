import { onDemand } from './on-demand.js';
import { parseYaml } from './parse.js';
import { plainValue } from './scalars.js';
import {
  columnOf,
  endOf,
  isCollection,
  lineStart,
  MAX_NESTING,
  skipBlanks,
  SyntaxProblem,
  type CollectionSyntax,
  type EntrySyntax,
  type Syntax,
} from './syntax.js';

// The library reads about 1.5 MB a second, and takes a hundred times that in memory. So a long document is split by
// its indentation, lines such as `key: word` are read here, and the library is given only each entry that is harder.

const PLAIN = String.raw`(?:[^\s?:,[\]{}#&*!|>'"%@\x60-]|-(?=\S))(?:[^\s:]|:(?=\S)| +(?=[^\s#:]|:\S)){0,1000}`;
const SIMPLE = String.raw`(?!---|\.\.\.)${PLAIN}|"[^"\\\r\n]{0,1000}"|'[^'\r\n]{0,1000}'`;
const KEY = new RegExp(String.raw`(?:${SIMPLE})(?=:(?: |\r?\n|$))`, 'y');
const VALUE = new RegExp(String.raw`(?:${SIMPLE}|\{\}|\[\])(?= *(?: #[^\n]*)?(?:\r?\n|$))`, 'y');
const DASH = /-(?= |\r?\n|$)/y;
const SPACES = / */y;
const REST_OF_LINE = / *(?: #[^\n]*)?(?:\r?\n|$)/y;
/** At the column of a map's keys, these still belong to the entry before. */
const CONTINUES = { map: /[-:](?= |\r?\n|$)|[\]}]/y, list: /[\]}]/y };
const MAX_KEY_LENGTH = 1000;

/** As `parseYaml`, for a document that is a block map or list. Nothing for any other. */
export function parseByLines(text: string): Syntax | undefined {
  const isDash = (at: number): boolean => text[at] === '-' && endOf(DASH, text, at) !== -1;
  const startsEntry = (at: number): boolean => isDash(at) || endOf(KEY, text, at) !== -1;

  /** The spaces before the first thing on a line, or -1 at the end. After a tab it is never a whole number. */
  function indentOf(at: number): number {
    if (at === text.length) return -1;
    let start = at;
    while (text[start - 1] === ' ') start--;
    if (start === 0 || text[start - 1] === '\n') return at - start;
    return endOf(SPACES, text, lineStart(text, at)) - lineStart(text, at) + 0.5;
  }

  /** Where the next entry of a collection starts, or whatever follows the collection. */
  function nextEntry(start: number, type: 'map' | 'list', indent: number): number {
    let next = start;
    do next = skipBlanks(text, text.indexOf('\n', next) + 1 || text.length);
    while (
      indentOf(next) > indent ||
      (indentOf(next) === indent && endOf(CONTINUES[type], text, next) !== -1)
    );
    return next;
  }

  function expectNext(end: number, next: number): void {
    const found = skipBlanks(text, end);
    if (found !== next)
      throw new SyntaxProblem(found, 'not valid YAML: the indentation of this line fits nothing above it');
  }

  function collection(start: number, depth: number): CollectionSyntax {
    const indent = columnOf(text, start);
    const type = isDash(start) ? 'list' : 'map';
    const entryAt = (at: number): EntrySyntax =>
      simpleEntry(at, type, indent, depth) ?? hardEntry(at, type, indent);
    const itemAt = type === 'list' && depth === 1 ? itemReader(entryAt) : undefined;
    const entries: EntrySyntax[] = [];
    let at = start;
    do {
      const next = itemAt && nextEntry(at, type, indent);
      const entry = itemAt?.(at, next ?? at) ?? entryAt(at);
      entries.push(entry);
      at = next ?? skipBlanks(text, entry.value.end);
    } while (indentOf(at) === indent && (type === 'map' || isDash(at)));
    return { type, start, end: entries.at(-1)?.value.end ?? start, isFlow: false, entries };
  }

  function itemReader(entryAt: (at: number) => EntrySyntax): (start: number, next: number) => EntrySyntax {
    const lazy = onDemand((start, next) => {
      const { value } = entryAt(start);
      expectNext(value.end, next);
      return value;
    });
    return (start, next) => lazy(start, start + 1, next);
  }

  function simpleEntry(
    start: number,
    type: 'map' | 'list',
    indent: number,
    depth: number,
  ): EntrySyntax | undefined {
    const keyEnd = type === 'map' ? endOf(KEY, text, start) : start;
    if (keyEnd === -1 || keyEnd - start > MAX_KEY_LENGTH || depth >= MAX_NESTING) return undefined;
    const opening = keyEnd + 1;
    const value = valueAfter(opening, type, indent, depth + 1);
    return value && { start, key: type === 'map' ? simple(start, keyEnd) : undefined, opening, value };
  }

  function valueAfter(
    opening: number,
    type: 'map' | 'list',
    indent: number,
    depth: number,
  ): Syntax | undefined {
    if (endOf(REST_OF_LINE, text, opening) === -1) {
      const start = endOf(SPACES, text, opening);
      if (type === 'list' && startsEntry(start)) return collection(start, depth);
      const end = endOf(VALUE, text, start);
      return end === -1 || indentOf(skipBlanks(text, end)) > indent ? undefined : simple(start, end);
    }
    const next = skipBlanks(text, opening);
    const below = indentOf(next);
    const isFlushList = type === 'map' && below === indent && isDash(next);
    if (below <= indent && !isFlushList) return { type: 'scalar', start: opening, end: opening, value: null };
    return Number.isInteger(below) && startsEntry(next) ? collection(next, depth) : undefined;
  }

  function simple(start: number, end: number): Syntax {
    const first = text[start];
    if (first === '{' || first === '[')
      return { type: first === '{' ? 'map' : 'list', start, end, isFlow: true, entries: [] };
    const value =
      first === '"' || first === "'" ? text.slice(start + 1, end - 1) : plainValue(text.slice(start, end));
    return { type: 'scalar', start, end, value };
  }

  function hardEntry(start: number, type: 'map' | 'list', indent: number): EntrySyntax {
    const next = nextEntry(start, type, indent);
    const end = next === text.length ? next : lineStart(text, next);
    const parsed = parseYaml(' '.repeat(indent) + text.slice(start, end), start - indent);
    const [entry, more] =
      isCollection(parsed) && parsed.type === type && !parsed.isFlow ? parsed.entries : [];
    if (entry?.start !== start || more)
      throw new SyntaxProblem(start, `not valid YAML: this is no entry of the ${type} around it`);
    return entry;
  }

  const start = skipBlanks(text, 0);
  if (!startsEntry(start) || !Number.isInteger(indentOf(start))) return undefined;
  const root = collection(start, 0);
  expectNext(root.end, text.length);
  return root;
}
