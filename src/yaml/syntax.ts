import type { Json } from '../base/json.js';

// A document as values and the places of their text. It is all that reading and editing need, and much smaller
// than the library's tree.

interface Span {
  /** Of the value itself, after its anchor and tag. An empty value starts and ends just after what precedes it. */
  start: number;
  /** Before any comment or line break that follows. */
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

/** `*name`. */
export interface AliasNode extends Span {
  type: 'alias';
  name: string;
}

/** A map or a list. */
export interface CollectionNode extends Span {
  type: 'map' | 'list';
  /** It is written with commas, and not by indentation. */
  isFlow: boolean;
  entries: EntryNode[];
}

/** A value, and where its text is. */
export type SyntaxNode = ScalarNode | AliasNode | CollectionNode;

/** A key and its value, or an element of a list. */
export interface EntryNode {
  /** Of its key, or its `-`. */
  start: number;
  key?: SyntaxNode;
  /** Just past its `:` or `-`. In a flow list that is its start, and a key with no colon has none. */
  indicatorEnd?: number;
  value: SyntaxNode;
}

/** Text that is not YAML, or that Kubernetes could not hold. */
export class YamlSyntaxError extends Error {
  constructor(
    readonly offset: number,
    message: string,
  ) {
    super(message);
  }
}

/** The most levels in a document. It keeps the readers, which recurse, within the stack. */
export const MAX_DEPTH = 200;

/** Whether a node is a map or a list. */
export function isCollection(node: SyntaxNode): node is CollectionNode {
  return node.type === 'map' || node.type === 'list';
}

/** An entry's key as text, if it is a scalar. */
export function keyOfEntry({ key }: EntryNode): string | undefined {
  return key?.type === 'scalar' && typeof key.value !== 'object' ? String(key.value) : undefined;
}

/** Whether an entry is a plain `<<`, which merges in other maps. */
export function isMerge({ key }: EntryNode): boolean {
  return key?.type === 'scalar' && key.value === '<<' && key.end - key.start === 2;
}

/** Where what a sticky pattern matches at a position ends, or -1. */
export function matchEnd(pattern: RegExp, text: string, at: number): number {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

/** The next position that is neither space nor comment. */
export function skipBlanks(text: string, from: number): number {
  for (let at = from; ; at++) {
    const character = text[at];
    if (character === '#') at = lineEnd(text, at) - 1;
    else if (character !== ' ' && character !== '\n' && character !== '\r' && character !== '\t') return at;
  }
}

/** Where the line that holds a position starts. */
export function lineStart(text: string, at: number): number {
  return at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
}

/** Where the line break after a position starts, or the text ends. */
export function lineEnd(text: string, at: number): number {
  const next = text.indexOf('\n', at);
  if (next === -1) return text.length;
  return next > at && text[next - 1] === '\r' ? next - 1 : next;
}

/** How many characters precede a position on its line. */
export function columnOf(text: string, at: number): number {
  return at - lineStart(text, at);
}
