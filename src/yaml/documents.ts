import { LineCounter } from 'yaml';
import { InputError } from '../base/errors.js';
import type { Path } from '../base/paths.js';
import { parseYaml } from './parse.js';
import { parseByLines } from './parse-by-lines.js';
import { parseJsonSyntax } from './parse-json.js';
import { isCollection, keyOfEntry, YamlSyntaxError, type SyntaxNode } from './syntax.js';
import { resolveDocument, type ResolvedDocument } from './resolve-document.js';

/** An input file's name and text. */
export interface Source {
  /** The file's name, for messages. */
  name: string;
  text: string;
}

/** One document of a file, as text, syntax tree and value. The value is null if the document has only comments. */
export interface YamlDocument extends ResolvedDocument {
  /** The `---` line before the document, or "". Joining all separators and texts reproduces the file. */
  separator: string;
  text: string;
  syntax: SyntaxNode;
  /** Warning messages, each prefixed with `file:line`. */
  warnings: string[];
  /** Returns `file:line` for the key or element at a path, or for its nearest existing parent. */
  locate: (path: Path) => string;
}

const SEPARATOR = /((?<=^|\n)---[ \t]*(?:#[^\n]*)?(?:\r?\n|$))/;
/** Documents of this length or more go to our faster parsers first, instead of the `yaml` library. */
const LONG_DOCUMENT_LENGTH = 64 * 2 ** 10;

/** Checks whether the whole text is one JSON value. */
export function isJsonText(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Parses YAML or JSON as kubectl does, but rejects duplicate keys. The `InputError` has one line per problem. */
export function readDocuments(source: Source): YamlDocument[] {
  return read(source, false);
}

/** Works like `readDocuments`, for files that kubectl also reads: the last duplicate key wins, with a warning. */
export function readManifestDocuments(source: Source): YamlDocument[] {
  return read(source, true);
}

function read({ name, text }: Source, allowsRepeatedKeys: boolean): YamlDocument[] {
  // kubectl treats a lone CR as a line break. Our parser does not, so a comment would swallow the lines after it.
  if (/\r(?!\n)/.test(text))
    throw new InputError(`${name}: a line ends in CR alone; save it with LF or CRLF`);
  const lineAt = lineFinder(text);
  const pieces = ['', ...text.split(SEPARATOR)];
  const documents: YamlDocument[] = [];
  const problems: string[] = [];
  let end = 0;
  for (let index = 0; index < pieces.length; index += 2) {
    const [separator = '', body = ''] = pieces.slice(index, index + 2);
    const start = end + separator.length;
    end = start + body.length;
    const locationAt = (offset: number): string => `${name}:${lineAt(start + offset)}`;
    try {
      documents.push({ separator, ...readDocument(body, locationAt, allowsRepeatedKeys) });
    } catch (error) {
      if (!(error instanceof YamlSyntaxError)) throw error;
      problems.push(`${locationAt(error.offset)}: ${error.message}`);
    }
  }
  if (problems.length > 0) throw new InputError(problems.join('\n'));
  return documents;
}

function readDocument(
  text: string,
  locationAt: (offset: number) => string,
  allowsRepeatedKeys: boolean,
): Omit<YamlDocument, 'separator'> {
  const syntax = parseSyntax(text);
  const warnings: string[] = [];
  const resolved = resolveDocument(syntax, (problem) => {
    if (!allowsRepeatedKeys) throw problem;
    warnings.push(`${locationAt(problem.offset)}: ${problem.message}; the last one counts`);
  });
  return { text, syntax, ...resolved, warnings, locate: (path) => locationAt(offsetOf(syntax, path)) };
}

function parseSyntax(text: string): SyntaxNode {
  if (text.length < LONG_DOCUMENT_LENGTH) return parseYaml(text);
  return isJsonText(text) ? parseJsonSyntax(text) : (parseByLines(text) ?? parseYaml(text));
}

/** Returns a function that maps an offset to a line number. The lines are indexed on its first call. */
function lineFinder(text: string): (offset: number) => number {
  const lines = new LineCounter();
  return (offset) => {
    if (lines.lineStarts.length === 0) {
      lines.addNewLine(0);
      for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) lines.addNewLine(at + 1);
    }
    return lines.linePos(offset).line;
  };
}

function offsetOf(root: SyntaxNode, path: Path): number {
  let [node, offset] = [root, root.start];
  for (const step of path) {
    if (!isCollection(node)) break;
    const element = node.type === 'list' && typeof step === 'number' ? node.entries[step] : undefined;
    const entry = node.type === 'map' ? node.entries.findLast((each) => keyOfEntry(each) === step) : element;
    if (!entry) break;
    [node, offset] = [entry.value, (entry.key ?? entry.value).start];
  }
  return offset;
}
