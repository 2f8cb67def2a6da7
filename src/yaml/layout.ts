import { isMap, type Json } from '../base/json.js';
import { scalarYaml, toPortableJson } from './output.js';
import { columnOf, isCollection, type CollectionNode, type SyntaxNode } from './syntax.js';

// Detects a document's formatting style, and formats new values in that style.

/** A document's formatting style, which added text imitates. */
export interface Layout {
  lineBreak: string;
  /** Set only for JSON: one level of indentation, and the space after a colon. */
  json?: { indent: string; space: string };
  /**
   * Indentation in columns: from a key to its map's keys, from a key to its list's dashes, and from a dash to its
   * element.
   */
  mapIndent: number;
  listIndent: number;
  elementIndent: number;
  /** The space inside the braces of a flow map, as in `{ a: b }`. */
  padding: string;
}

const MAX_EXAMPLES = 100;

/** Infers a document's layout. Each setting is taken from its first occurrence. */
export function layoutOf(text: string, root: SyntaxNode, isJson: boolean): Layout {
  const seen: Partial<Layout> = {};
  function visit(parent: CollectionNode): void {
    if (parent.isFlow && parent.type === 'map' && parent.entries.length > 0)
      seen.padding ??= text[parent.start + 1] === ' ' ? ' ' : '';
    for (const { start, value } of parent.entries.slice(0, MAX_EXAMPLES)) {
      if (!isCollection(value)) continue;
      const name = parent.type === 'list' ? 'elementIndent' : (`${value.type}Indent` as const);
      if (!value.isFlow) seen[name] ??= columnOf(text, value.start) - columnOf(text, start);
      visit(value);
    }
  }
  if (isCollection(root) && !isJson) visit(root);
  const { mapIndent = 2, listIndent = mapIndent, elementIndent = 2, padding = '' } = seen;
  const json = isJson
    ? { indent: /\n([ \t]+)/.exec(text)?.[1] ?? '', space: /^[^:]*: /.test(text) ? ' ' : '' }
    : undefined;
  const lineBreak = /\r?\n/.exec(text)?.[0] ?? '\n';
  return { lineBreak, json, mapIndent, listIndent, elementIndent: Math.max(elementIndent, 2), padding };
}

/** The content of a map entry or, if it has no key, of a list element. */
export interface EntryContent {
  key?: string;
  value: Json;
}

function contentsOf(value: Json): EntryContent[] {
  if (Array.isArray(value)) return value.map((element) => ({ value: element }));
  return isMap(value) ? Object.entries(value).map(([key, child]) => ({ key, value: child })) : [];
}

/** Formats a value on one line. In a JSON document, passing its line's `indent` pretty-prints it instead. */
export function inlineText(value: Json, layout: Layout, style: 'block' | 'flow', indent?: string): string {
  const { json, lineBreak, padding } = layout;
  if (json && indent !== undefined)
    return toPortableJson(value, json.indent).replaceAll('\n', lineBreak + indent);
  if (typeof value !== 'object' || value === null)
    return json ? toPortableJson(value) : scalarYaml(value, style);
  const parts = contentsOf(value).map((content) => flowEntryText(content, layout));
  const inside = parts.join(`,${json?.space ?? ' '}`);
  if (Array.isArray(value)) return `[${inside}]`;
  return parts.length > 0 ? `{${padding}${inside}${padding}}` : '{}';
}

/** Formats an entry of a flow map or list, without a comma. `indent` is as for `inlineText`. */
export function flowEntryText({ key, value }: EntryContent, layout: Layout, indent?: string): string {
  const text = inlineText(value, layout, 'flow', indent);
  return key === undefined ? text : `${inlineText(key, layout, 'flow')}:${layout.json?.space ?? ' '}${text}`;
}

/** Formats an entry of a block map or list as lines that start in the first column. */
export function blockEntryLines({ key, value }: EntryContent, layout: Layout): string[] {
  const lines = blockValueLines(value, key === undefined ? 'list' : 'map', layout);
  const head = key === undefined ? '-' : `${scalarYaml(key, 'block')}:`;
  const [first, ...rest] = lines;
  if (first === undefined) return [`${head} ${inlineText(value, layout, 'block')}`];
  return key === undefined ? [head + first.slice(1), ...rest] : [head, ...lines];
}

/** Formats a map or list as the indented lines below its key or dash. A scalar or empty collection has no lines. */
export function blockValueLines(value: Json, parent: 'map' | 'list', layout: Layout): string[] {
  const underKey = Array.isArray(value) ? layout.listIndent : layout.mapIndent;
  const indent = ' '.repeat(parent === 'list' ? layout.elementIndent : underKey);
  return contentsOf(value).flatMap((content) =>
    blockEntryLines(content, layout).map((line) => indent + line),
  );
}
