import { LineCounter } from 'yaml';
import { InputError } from '../base/errors.js';
import type { Path } from '../base/paths.js';
import { parseYaml } from './parse.js';
import { parseByLines } from './parse-by-lines.js';
import { parseJsonSyntax } from './parse-json.js';
import { isCollection, keyOfEntry, YamlSyntaxError, type SyntaxNode } from './syntax.js';
import { resolveDocument, type ResolvedDocument } from './resolve-document.js';

/** The text of a file. */
export interface Source {
  /** The file's name, for messages. */
  name: string;
  text: string;
}

/** One document of a file, as text, syntax and value. The value is null for a document of nothing but comments. */
export interface YamlDocument extends ResolvedDocument {
  /** The `---` line before the document, if any. Separators and texts add up to the file. */
  separator: string;
  text: string;
  syntax: SyntaxNode;
  /** Each has its file and line. */
  warnings: string[];
  /** `file:line` of the key or element at a path, or of its nearest parent. */
  locate: (path: Path) => string;
}

const SEPARATOR = /((?<=^|\n)---[ \t]*(?:#[^\n]*)?(?:\r?\n|$))/;
/** From here on, a document is not given to the library whole. */
const LONG_DOCUMENT_LENGTH = 64 * 2 ** 10;

/** Whether a whole text is one JSON value. */
export function isJsonText(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Reads YAML or JSON as kubectl does, but refuses a repeated key. The error has a line for each problem. */
export function readDocuments(source: Source): YamlDocument[] {
  return read(source, false);
}

/** As `readDocuments`, for files that kubectl reads too: of a repeated key the last counts, with a warning. */
export function readManifestDocuments(source: Source): YamlDocument[] {
  return read(source, true);
}

function read({ name, text }: Source, allowsRepeatedKeys: boolean): YamlDocument[] {
  // Our parser would take all that follows a comment for part of it, and kubectl's would not.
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

/** Lines are counted only once one is asked for. */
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
