import type { Json } from '../base/json.js';

// A compact syntax tree: a document's values and their offsets in the text. That is all that reading and editing need,
// and it is much smaller than the `yaml` library's tree.

interface Span {
  /** The value's offset, after any anchor and tag. An empty value starts and ends just after the previous token. */
  start: number;
  /** The offset just past the value, before any trailing comment or line break. */
  end: number;
  anchor?: string;
  tag?: string;
}

/** A string, number, boolean or null. */
export interface ScalarNode extends Span {
  type: 'scalar';
  /** NaN for any number that is not finite. */
  value: Json;
}

/** An alias, written `*name`. */
export interface AliasNode extends Span {
  type: 'alias';
  name: string;
}

/** A map or a list. */
export interface CollectionNode extends Span {
  type: 'map' | 'list';
  /** Whether it is in flow style (`[a, b]` or `{a: b}`) rather than block style. */
  isFlow: boolean;
  entries: EntryNode[];
}

/** Any node of the syntax tree. */
export type SyntaxNode = ScalarNode | AliasNode | CollectionNode;

/** A key and its value, or an element of a list. */
export interface EntryNode {
  /** The offset of the entry's key or `-`. */
  start: number;
  key?: SyntaxNode;
  /** The offset just past the `:` or `-`. Equals `start` in a flow list, and is absent for a key with no colon. */
  indicatorEnd?: number;
  value: SyntaxNode;
}

/** An error at a text offset: invalid YAML, or a value that Kubernetes could not store. */
export class YamlSyntaxError extends Error {
  constructor(
    readonly offset: number,
    message: string,
  ) {
    super(message);
  }
}

/** The nesting limit for a document, which keeps the recursive parsers from overflowing the stack. */
export const MAX_DEPTH = 200;

/** Checks whether a node is a map or a list. */
export function isCollection(node: SyntaxNode): node is CollectionNode {
  return node.type === 'map' || node.type === 'list';
}

/** Returns an entry's key as a string, or `undefined` unless the key is a string, number or boolean scalar. */
export function keyOfEntry({ key }: EntryNode): string | undefined {
  return key?.type === 'scalar' && typeof key.value !== 'object' ? String(key.value) : undefined;
}

/** Checks whether an entry's key is an unquoted `<<`, which merges in other maps. */
export function isMerge({ key }: EntryNode): boolean {
  return key?.type === 'scalar' && key.value === '<<' && key.end - key.start === 2;
}

/** Matches a sticky pattern at `at`, and returns the end offset of the match, or -1 if there is none. */
export function matchEnd(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

/** Skips whitespace and comments, and returns the offset after them. */
export function skipBlanks(text: string, from: number): number {
  for (let at = from; ; at++) {
    const character = text[at];
    if (character === '#') at = lineEnd(text, at) - 1;
    else if (character !== ' ' && character !== '\n' && character !== '\r' && character !== '\t') return at;
  }
}

/** Returns the start offset of the line that contains `at`. */
export function lineStart(text: string, at: number): number {
  return at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
}

/** Returns the offset of the next line break (LF or CRLF), or the text's length if there is none. */
export function lineEnd(text: string, at: number): number {
  const next = text.indexOf('\n', at);
  if (next === -1) return text.length;
  return next > at && text[next - 1] === '\r' ? next - 1 : next;
}

/** Returns the zero-based column of an offset. */
export function columnOf(text: string, at: number): number {
  return at - lineStart(text, at);
}
