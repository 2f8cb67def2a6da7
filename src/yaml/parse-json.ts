import type { Json } from '../base/json.js';
import { isClosingBracket, isOpeningBracket, stringEnd, CharCode } from '../base/json-tokens.js';
import { lazyElementFactory } from './lazy-element.js';
import { resolvePlainScalar } from './scalars.js';
import {
  matchEnd,
  MAX_DEPTH,
  skipBlanks,
  YamlSyntaxError,
  type EntryNode,
  type SyntaxNode,
} from './syntax.js';

const WORD = /[^\s,\]}]+/y;

/** Builds the same syntax tree as `parseYaml`, but much faster. The text must be valid JSON. */
export function parseJsonSyntax(text: string): SyntaxNode {
  const itemAt = lazyElementFactory((start) => read(start, 2));

  function read(start: number, depth: number): SyntaxNode {
    if (depth > MAX_DEPTH) throw new YamlSyntaxError(start, `nested more than ${MAX_DEPTH} levels deep`);
    const first = text[start];
    if (first !== '{' && first !== '[') return scalar(start);
    const entries: EntryNode[] = [];
    let at = skipBlanks(text, start + 1);
    while (!isClosingBracket(text.charCodeAt(at))) {
      const isItem = first === '[' && depth === 1 && isOpeningBracket(text.charCodeAt(at));
      const itemEnd = isItem ? collectionEnd(text, at) : undefined;
      const entry = itemEnd === undefined ? entryAt(at, first === '{', depth + 1) : itemAt(at, at, itemEnd);
      entries.push(entry);
      at = skipBlanks(text, itemEnd ?? entry.value.end);
      if (text[at] === ',') at = skipBlanks(text, at + 1);
    }
    return { type: first === '{' ? 'map' : 'list', start, end: at + 1, isFlow: true, entries };
  }

  function entryAt(start: number, hasKey: boolean, depth: number): EntryNode {
    const key = hasKey ? scalar(start) : undefined;
    const indicatorEnd = key ? skipBlanks(text, key.end) + 1 : start;
    return { start, key, indicatorEnd, value: read(skipBlanks(text, indicatorEnd), depth) };
  }

  function scalar(start: number): SyntaxNode {
    const isString = text[start] === '"';
    const end = isString ? stringEnd(text, start) + 1 : matchEnd(WORD, text, start);
    const source = text.slice(start, end);
    return {
      type: 'scalar',
      start,
      end,
      value: isString ? (JSON.parse(source) as Json) : resolvePlainScalar(source),
    };
  }

  return read(skipBlanks(text, 0), 0);
}

function collectionEnd(text: string, start: number): number {
  for (let [at, depth] = [start, 0]; ; at++) {
    const code = text.charCodeAt(at);
    if (code === CharCode.quote) at = stringEnd(text, at);
    else if (isOpeningBracket(code)) depth++;
    else if (isClosingBracket(code) && --depth === 0) return at + 1;
  }
}
