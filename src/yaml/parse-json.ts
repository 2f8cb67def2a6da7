import type { Json } from '../base/json.js';
import { closes, opens, stringEnd, Token } from '../base/json-tokens.js';
import { onDemand } from './on-demand.js';
import { plainValue } from './scalars.js';
import { endOf, MAX_NESTING, skipBlanks, SyntaxProblem, type EntrySyntax, type Syntax } from './syntax.js';

const WORD = /[^\s,\]}]+/y;

/** As `parseYaml` but much quicker, for a text that is known to be JSON. */
export function parseJsonSyntax(text: string): Syntax {
  const itemAt = onDemand((start) => read(start, 2));

  function read(start: number, depth: number): Syntax {
    if (depth > MAX_NESTING) throw new SyntaxProblem(start, `nested more than ${MAX_NESTING} levels deep`);
    const first = text[start];
    if (first !== '{' && first !== '[') return scalar(start);
    const entries: EntrySyntax[] = [];
    let at = skipBlanks(text, start + 1);
    while (!closes(text.charCodeAt(at))) {
      const isItem = first === '[' && depth === 1 && opens(text.charCodeAt(at));
      const itemEnd = isItem ? collectionEnd(text, at) : undefined;
      const entry = itemEnd === undefined ? entryAt(at, first === '{', depth + 1) : itemAt(at, at, itemEnd);
      entries.push(entry);
      at = skipBlanks(text, itemEnd ?? entry.value.end);
      if (text[at] === ',') at = skipBlanks(text, at + 1);
    }
    return { type: first === '{' ? 'map' : 'list', start, end: at + 1, isFlow: true, entries };
  }

  function entryAt(start: number, hasKey: boolean, depth: number): EntrySyntax {
    const key = hasKey ? scalar(start) : undefined;
    const opening = key ? skipBlanks(text, key.end) + 1 : start;
    return { start, key, opening, value: read(skipBlanks(text, opening), depth) };
  }

  function scalar(start: number): Syntax {
    const isString = text[start] === '"';
    const end = isString ? stringEnd(text, start) + 1 : endOf(WORD, text, start);
    const source = text.slice(start, end);
    return {
      type: 'scalar',
      start,
      end,
      value: isString ? (JSON.parse(source) as Json) : plainValue(source),
    };
  }

  return read(skipBlanks(text, 0), 0);
}

function collectionEnd(text: string, start: number): number {
  for (let [at, depth] = [start, 0]; ; at++) {
    const code = text.charCodeAt(at);
    if (code === Token.quote) at = stringEnd(text, at);
    else if (opens(code)) depth++;
    else if (closes(code) && --depth === 0) return at + 1;
  }
}
