import { isAlias, isMap, isNode, isPair, isScalar, parseDocument, type Node, type Scalar } from 'yaml';
import type { Json } from '../base/json.js';
import { escapeControlChars, truncate } from '../base/text.js';
import { KUBECTL_YAML_OPTIONS } from './scalars.js';
import {
  matchEnd,
  MAX_DEPTH,
  skipBlanks,
  YamlSyntaxError,
  type EntryNode,
  type SyntaxNode,
} from './syntax.js';

const PROPERTY = /!<[^>]*>|[&!][^\s,[\]{}]*/y;
const DIRECTIVE_OR_MARKER = /%.*|---(?=\s)/y;

/**
 * Parses any single YAML document with the `yaml` library. `baseOffset` is added to every offset, for a text that was cut
 * out of a larger one. The library gives each scalar's range, and the other offsets are found by scanning from there.
 */
export function parseYaml(text: string, baseOffset = 0): SyntaxNode {
  const { errors, contents } = parseDocument(text, KUBECTL_YAML_OPTIONS);
  const [error] = errors;
  if (error) {
    const cause = error.code === 'RESOURCE_EXHAUSTION' ? 'nested too deeply' : error.message;
    const hint = text.includes('\u00a0')
      ? '; the document holds no-break spaces, which YAML reads as text'
      : '';
    throw new YamlSyntaxError(
      error.pos[0] + baseOffset,
      `not valid YAML: ${escapeControlChars(truncate(cause, 200))}${hint}`,
    );
  }
  /** The offset just past the text consumed so far. */
  let at = 0;
  const consume = (indicator: string): boolean => {
    const next = skipBlanks(text, at);
    if (text[next] === indicator) at = next + 1;
    return text[next] === indicator;
  };

  function read(node: unknown, depth: number): SyntaxNode {
    if (!isNode(node)) return { type: 'scalar', start: at + baseOffset, end: at + baseOffset, value: null };
    const [from = 0, to = 0] = node.range ?? [];
    if (depth > MAX_DEPTH)
      throw new YamlSyntaxError(from + baseOffset, `nested more than ${MAX_DEPTH} levels deep`);
    if (isAlias(node))
      return { type: 'alias', start: from + baseOffset, end: (at = to) + baseOffset, name: node.source };
    const { anchor, tag } = node;
    for (const property of [anchor, tag])
      if (property) at = Math.max(at, matchEnd(PROPERTY, text, skipBlanks(text, at)));
    if (!isScalar(node)) return { anchor, tag, ...readCollection(node, depth) };
    const start = from === to ? at : from;
    // The library's range for a block scalar includes the final line break, which our node must exclude.
    if (from < to) at = to - (/\r?\n$/.exec(text.slice(Math.max(from, to - 2), to))?.[0].length ?? 0);
    return {
      type: 'scalar',
      start: start + baseOffset,
      end: at + baseOffset,
      anchor,
      tag,
      value: valueOf(node),
    };
  }

  function readCollection(node: Node & { items: unknown[]; flow?: boolean }, depth: number): SyntaxNode {
    const start = skipBlanks(text, at);
    const isFlow = node.flow === true;
    // In a flow list, `a: b` is a map with no braces.
    const hasBrackets = isFlow && node.range?.[0] === start && consume(isMap(node) ? '{' : '[');
    const entries = node.items.map((item): EntryNode => {
      if (hasBrackets) consume(',');
      const entryStart = skipBlanks(text, at) + baseOffset;
      if (!isPair(item)) {
        const indicatorEnd = isFlow || !consume('-') ? entryStart : at + baseOffset;
        return { start: entryStart, indicatorEnd, value: read(item, depth + 1) };
      }
      if (/^\?\s/.test(text.slice(entryStart - baseOffset, entryStart - baseOffset + 2))) consume('?');
      const key = read(item.key, depth + 1);
      const indicatorEnd = item.value !== null && consume(':') ? at + baseOffset : undefined;
      return { start: entryStart, key, indicatorEnd, value: read(item.value, depth + 1) };
    });
    if (hasBrackets) at = node.range?.[1] ?? at;
    return {
      type: isMap(node) ? 'map' : 'list',
      start: start + baseOffset,
      end: at + baseOffset,
      isFlow,
      entries,
    };
  }

  for (let end = 0; end !== -1; end = matchEnd(DIRECTIVE_OR_MARKER, text, skipBlanks(text, at))) at = end;
  return read(contents, 0);
}

function valueOf({ tag, value }: Scalar): Json {
  return tag === 'tag:yaml.org,2002:binary'
    ? Buffer.from(String(value), 'base64').toString()
    : (value as Json);
}
