import { lazyElementFactory } from './lazy-element.js';
import { parseYaml } from './parse.js';
import { resolvePlainScalar } from './scalars.js';
import {
  columnOf,
  matchEnd,
  isCollection,
  lineStart,
  MAX_DEPTH,
  skipBlanks,
  YamlSyntaxError,
  type CollectionNode,
  type EntryNode,
  type SyntaxNode,
} from './syntax.js';

// A fast path for long documents. The `yaml` library parses about 1.5 MB a second, and needs a hundred times the text's
// size in memory. This parser splits a document by indentation, handles simple lines such as `key: word` itself, and
// passes only the harder entries to the library, one at a time.

const PLAIN = String.raw`(?:[^\s?:,[\]{}#&*!|>'"%@\x60-]|-(?=\S))(?:[^\s:]|:(?=\S)| +(?=[^\s#:]|:\S)){0,1000}`;
const SIMPLE = String.raw`(?!---|\.\.\.)${PLAIN}|"[^"\\\r\n]{0,1000}"|'[^'\r\n]{0,1000}'`;
const KEY = new RegExp(String.raw`(?:${SIMPLE})(?=:(?: |\r?\n|$))`, 'y');
const VALUE = new RegExp(String.raw`(?:${SIMPLE}|\{\}|\[\])(?= *(?: #[^\n]*)?(?:\r?\n|$))`, 'y');
const DASH = /-(?= |\r?\n|$)/y;
const SPACES = / */y;
const REST_OF_LINE = / *(?: #[^\n]*)?(?:\r?\n|$)/y;
/** Line starts that continue the previous entry, even when they are at the collection's own indentation. */
const CONTINUES = { map: /[-:](?= |\r?\n|$)|[\]}]/y, list: /[\]}]/y };
const MAX_KEY_LENGTH = 1000;

/** Parses a document like `parseYaml`. Returns `undefined` unless it starts as a simple block map or list. */
export function parseByLines(text: string): SyntaxNode | undefined {
  const isDash = (at: number): boolean => text[at] === '-' && matchEnd(DASH, text, at) !== -1;
  const startsEntry = (at: number): boolean => isDash(at) || matchEnd(KEY, text, at) !== -1;

  /**
   * Returns the indentation of the token at `at`, or -1 at the end of the text. If anything but spaces precedes the
   * token, such as a tab, 0.5 is added so that the result equals no valid indentation.
   */
  function indentOf(at: number): number {
    if (at === text.length) return -1;
    let start = at;
    while (text[start - 1] === ' ') start--;
    if (start === 0 || text[start - 1] === '\n') return at - start;
    return matchEnd(SPACES, text, lineStart(text, at)) - lineStart(text, at) + 0.5;
  }

  /** Returns the offset of the collection's next entry, or of whatever follows the collection. */
  function nextEntryStart(start: number, type: 'map' | 'list', indent: number): number {
    let next = start;
    do next = skipBlanks(text, text.indexOf('\n', next) + 1 || text.length);
    while (
      indentOf(next) > indent ||
      (indentOf(next) === indent && matchEnd(CONTINUES[type], text, next) !== -1)
    );
    return next;
  }

  function expectNext(end: number, next: number): void {
    const found = skipBlanks(text, end);
    if (found !== next)
      throw new YamlSyntaxError(found, 'not valid YAML: the indentation of this line fits nothing above it');
  }

  function parseCollection(start: number, depth: number): CollectionNode {
    const indent = columnOf(text, start);
    const type = isDash(start) ? 'list' : 'map';
    const entryAt = (at: number): EntryNode =>
      parseSimpleEntry(at, type, indent, depth) ?? parseEntryWithLibrary(at, type, indent);
    const itemAt = type === 'list' && depth === 1 ? itemReader(entryAt) : undefined;
    const entries: EntryNode[] = [];
    let at = start;
    do {
      const next = itemAt && nextEntryStart(at, type, indent);
      const entry = itemAt?.(at, next ?? at) ?? entryAt(at);
      entries.push(entry);
      at = next ?? skipBlanks(text, entry.value.end);
    } while (indentOf(at) === indent && (type === 'map' || isDash(at)));
    return { type, start, end: entries.at(-1)?.value.end ?? start, isFlow: false, entries };
  }

  function itemReader(entryAt: (at: number) => EntryNode): (start: number, next: number) => EntryNode {
    const lazy = lazyElementFactory((start, next) => {
      const { value } = entryAt(start);
      expectNext(value.end, next);
      return value;
    });
    return (start, next) => lazy(start, start + 1, next);
  }

  function parseSimpleEntry(
    start: number,
    type: 'map' | 'list',
    indent: number,
    depth: number,
  ): EntryNode | undefined {
    const keyEnd = type === 'map' ? matchEnd(KEY, text, start) : start;
    if (keyEnd === -1 || keyEnd - start > MAX_KEY_LENGTH || depth >= MAX_DEPTH) return undefined;
    const indicatorEnd = keyEnd + 1;
    const value = valueAfter(indicatorEnd, type, indent, depth + 1);
    return (
      value && {
        start,
        key: type === 'map' ? parseSimpleValue(start, keyEnd) : undefined,
        indicatorEnd,
        value,
      }
    );
  }

  function valueAfter(
    indicatorEnd: number,
    type: 'map' | 'list',
    indent: number,
    depth: number,
  ): SyntaxNode | undefined {
    if (matchEnd(REST_OF_LINE, text, indicatorEnd) === -1) {
      const start = matchEnd(SPACES, text, indicatorEnd);
      if (type === 'list' && startsEntry(start)) return parseCollection(start, depth);
      const end = matchEnd(VALUE, text, start);
      return end === -1 || indentOf(skipBlanks(text, end)) > indent
        ? undefined
        : parseSimpleValue(start, end);
    }
    const next = skipBlanks(text, indicatorEnd);
    const below = indentOf(next);
    const isIndentlessList = type === 'map' && below === indent && isDash(next);
    if (below <= indent && !isIndentlessList)
      return { type: 'scalar', start: indicatorEnd, end: indicatorEnd, value: null };
    return Number.isInteger(below) && startsEntry(next) ? parseCollection(next, depth) : undefined;
  }

  function parseSimpleValue(start: number, end: number): SyntaxNode {
    const first = text[start];
    if (first === '{' || first === '[')
      return { type: first === '{' ? 'map' : 'list', start, end, isFlow: true, entries: [] };
    const value =
      first === '"' || first === "'"
        ? text.slice(start + 1, end - 1)
        : resolvePlainScalar(text.slice(start, end));
    return { type: 'scalar', start, end, value };
  }

  function parseEntryWithLibrary(start: number, type: 'map' | 'list', indent: number): EntryNode {
    const next = nextEntryStart(start, type, indent);
    const end = next === text.length ? next : lineStart(text, next);
    const parsed = parseYaml(' '.repeat(indent) + text.slice(start, end), start - indent);
    const [entry, more] =
      isCollection(parsed) && parsed.type === type && !parsed.isFlow ? parsed.entries : [];
    if (entry?.start !== start || more)
      throw new YamlSyntaxError(start, `not valid YAML: this is no entry of the ${type} around it`);
    return entry;
  }

  const start = skipBlanks(text, 0);
  if (!startsEntry(start) || !Number.isInteger(indentOf(start))) return undefined;
  const root = parseCollection(start, 0);
  expectNext(root.end, text.length);
  return root;
}
