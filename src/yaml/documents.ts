import { isAlias, isMap as isMapNode, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import type { Document, Node, Pair, Scalar, YAMLMap } from 'yaml';
import { InputError } from '../base/errors.js';
import { isMap, type Json } from '../base/json.js';
import type { Path } from '../base/paths.js';
import { printable, quote, shorten } from '../base/text.js';
import { KUBECTL_YAML } from './scalars.js';

/** The text of a file. */
export interface Source {
  /** The file's name, for messages. */
  name: string;
  text: string;
}

/** One document of a file, as text, tree and value. */
export interface YamlDocument {
  /** The `---` line before the document, if any. Separators and texts add up to the file. */
  separator: string;
  text: string;
  tree: Document;
  /** Null for a document of nothing but comments. */
  value: Json;
  /** `file:line` of the key or element at a path, or of its nearest parent. */
  locate: (path: Path) => string;
}

const MAX_DEPTH = 200;
/** How much aliases may add to a document, in values and characters: more than Kubernetes would store. */
const MAX_ALIASED = 3 * 2 ** 20;
const SEPARATOR = /((?<=^|\n)---[ \t]*(?:#[^\n]*)?(?:\r?\n|$))/;

/** Reads YAML or JSON as kubectl does. Each problem is a line of the error, with its file and line. */
export function readDocuments({ name, text }: Source): YamlDocument[] {
  // Our parser would take all that follows a comment for part of it, and kubectl's would not.
  if (/\r(?!\n)/.test(text))
    throw new InputError(`${name}: a line ends in CR alone; save it with LF or CRLF`);
  const pieces = ['', ...text.split(SEPARATOR)];
  const documents: YamlDocument[] = [];
  const problems: string[] = [];
  let linesBefore = 0;
  for (let index = 0; index < pieces.length; index += 2) {
    const [separator = '', body = ''] = pieces.slice(index, index + 2);
    const firstLine = linesBefore + (separator === '' ? 0 : 1);
    try {
      documents.push({ separator, ...readDocument(body, (line) => `${name}:${firstLine + line}`) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(error.message);
    }
    linesBefore = firstLine + body.split('\n').length - 1;
  }
  if (problems.length > 0) throw new InputError(problems.join('\n'));
  return documents;
}

function readDocument(text: string, place: (line: number) => string): Omit<YamlDocument, 'separator'> {
  const lineCounter = new LineCounter();
  const at = (offset = 0): string => place(Math.max(lineCounter.linePos(offset).line, 1));
  const tree = parseDocument(text, { ...KUBECTL_YAML, lineCounter });
  const [error] = tree.errors;
  if (error) {
    const cause = error.code === 'RESOURCE_EXHAUSTION' ? 'nested too deeply' : error.message;
    const hint = text.includes('\u00a0')
      ? '; the document holds no-break spaces, which YAML reads as text'
      : '';
    throw new InputError(`${at(error.pos[0])}: not valid YAML: ${printable(shorten(cause, 200))}${hint}`);
  }
  const value = toJson(tree.contents, (node, problem) => {
    throw new InputError(`${at(isNode(node) ? node.range?.[0] : 0)}: ${problem}`);
  });
  return { text, tree, value, locate: (path) => at(nodeAt(tree.contents, path)?.range?.[0]) };
}

/** A pair's key as text, if it is a scalar. */
export function keyText(pair: Pair): string | undefined {
  return isScalar(pair.key) ? String(pair.key.value) : undefined;
}

/** Whether a pair is a `<<` that merges in other maps. */
export function isMergeKey({ key }: Pair): boolean {
  return isScalar(key) && key.value === '<<' && key.type === 'PLAIN';
}

function nodeAt(root: unknown, path: Path): Node | undefined {
  let found = root;
  let parent = root;
  for (const step of path) {
    const pair = isMapNode(parent) ? parent.items.find((item) => keyText(item) === step) : undefined;
    const element: unknown = isSeq(parent) && typeof step === 'number' ? parent.items[step] : undefined;
    found = pair?.key ?? element ?? found;
    parent = pair?.value ?? element;
  }
  return isNode(found) ? found : undefined;
}

/** Aliases share their anchor's value, and are charged its size so that a bomb is refused unexpanded. */
function toJson(root: unknown, refuse: (node: unknown, problem: string) => never): Json {
  const anchors = new Map<string, { value: Json; size: number }>();
  let size = 0;
  let aliased = 0;

  function convert(node: unknown, depth: number): Json {
    if (!isNode(node)) return null;
    if (depth > MAX_DEPTH) refuse(node, `nested more than ${MAX_DEPTH} levels deep`);
    if (isAlias(node)) {
      const anchor =
        anchors.get(node.source) ?? refuse(node, `no anchor ${quote(node.source)} ends before this alias`);
      size += anchor.size;
      aliased += anchor.size;
      return aliased > MAX_ALIASED ? refuse(node, 'aliases expand to more than 3 MiB') : anchor.value;
    }
    const sizeBefore = size++;
    let value: Json;
    if (isScalar(node)) value = convertScalar(node);
    else if (isSeq(node)) value = node.items.map((item) => convert(item, depth + 1));
    else value = convertMap(node, depth + 1);
    if (node.anchor) anchors.set(node.anchor, { value, size: size - sizeBefore });
    return value;
  }

  function convertScalar(node: Scalar): Json {
    if (Number.isNaN(node.value)) refuse(node, 'Kubernetes has no infinity or NaN; quote it if it is text');
    size += node.source?.length ?? 0;
    return node.tag === 'tag:yaml.org,2002:binary'
      ? Buffer.from(String(node.value), 'base64').toString()
      : (node.value as Json);
  }

  function convertMap(node: YAMLMap, depth: number): Json {
    const entries = new Map<string, Json>();
    const written = new Set<string>();
    for (const pair of node.items) {
      const key = convert(pair.key, depth);
      const value = convert(pair.value, depth);
      if (isMergeKey(pair)) {
        for (const merged of [value].flat().toReversed()) {
          if (!isMap(merged)) refuse(pair.key, '<< takes a map or a list of maps');
          for (const [mergedKey, mergedValue] of Object.entries(merged)) entries.set(mergedKey, mergedValue);
        }
        continue;
      }
      if (typeof key === 'object')
        refuse(pair.key ?? node, 'a key must be text; is this an unrendered template?');
      if (written.has(String(key))) refuse(pair.key, `the key ${quote(key)} is given twice`);
      written.add(String(key));
      entries.set(String(key), value);
    }
    return Object.fromEntries(entries);
  }

  return convert(root, 0);
}
