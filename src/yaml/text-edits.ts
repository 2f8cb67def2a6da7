import type { Json } from '../base/json.js';
import {
  blockEntryLines,
  blockValueLines,
  flowEntryText,
  inlineText,
  type EntryContent,
  type Layout,
} from './layout.js';
import {
  columnOf,
  matchEnd,
  isCollection,
  lineEnd,
  lineStart,
  skipBlanks,
  type CollectionNode,
  type EntryNode,
  type SyntaxNode,
} from './syntax.js';

/** The place of an entry. */
export interface EntryRef {
  parent: CollectionNode;
  entry: EntryNode;
}

/** What becomes of a collection's entries: which go, and what comes after each. New first ones come after -1. */
export interface Rearrangement {
  removed: Set<EntryNode>;
  added: Map<number, EntryContent[]>;
}

const SPACES = /[ \t]*/y;
const COMMENT_LINE = /\r?\n *#[^\r\n]*/y;
const END_OF_LINE = /[ \t]*(?:#[^\r\n]*)?(?=\r?\n|$)/y;

/** Changes to a document's text, each as small as its syntax allows. Inner ones must be made before outer ones. */
export class TextEdits {
  readonly #edits: { start: number; end: number; text: string }[] = [];

  constructor(
    readonly text: string,
    readonly layout: Layout,
  ) {}

  /** The text with all the changes. */
  result(): string {
    let at = 0;
    const sorted = this.#edits.toSorted((left, right) => left.start - right.start || left.end - right.end);
    const pieces = sorted.map(({ start, end, text }) => {
      const kept = this.text.slice(at, start);
      at = Math.max(at, end);
      return kept + text;
    });
    return pieces.join('') + this.text.slice(at);
  }

  /** Writes another value in an entry. Its anchor and tag go, and its comment stays. */
  replace({ parent, entry }: EntryRef, value: Json): void {
    const { text, layout } = this;
    const { indicatorEnd, value: old } = entry;
    const column = parent.isFlow ? 0 : columnOf(text, entry.start);
    const staysFlow = parent.isFlow || (isCollection(old) && old.isFlow && old.entries.length > 0);
    const lines = staysFlow || indicatorEnd === undefined ? [] : blockValueLines(value, parent.type, layout);
    const inline = lines.length > 0 ? '' : this.#inline(value, parent, entry);
    if (indicatorEnd === undefined) {
      const colon = parent.isFlow ? ':' : `${layout.lineBreak}${' '.repeat(column)}:`;
      this.#splice(old.start, old.end, `${colon} ${inline}`);
    } else if (this.#isBlock(old)) this.#replaceBlock(entry, inline, lines, column);
    else this.#replaceInline(entry, inline, lines, column);
  }

  /** Removes and adds entries. At least one must be left. */
  rearrange(node: CollectionNode, changes: Rearrangement): void {
    if (node.isFlow) this.#rearrangeFlow(node, changes);
    else this.#rearrangeBlock(node, changes);
  }

  #splice(start: number, end: number, text: string): void {
    this.#edits.push({ start, end, text });
  }

  #addLines(at: number, lines: string[], column: number): void {
    const newLine = this.layout.lineBreak + ' '.repeat(column);
    this.#splice(at, at, lines.map((line) => newLine + line).join(''));
  }

  /** Each goes with the line break before it, so that the last line may have none after it. */
  #removeLines(start: number, end: number): void {
    const first = lineStart(this.text, start);
    this.#splice(Math.max(0, first - (this.text[first - 2] === '\r' ? 2 : 1)), lineEnd(this.text, end), '');
  }

  /** The space before a position, if nothing else is before it on its line. */
  #indentBefore(at: number): string | undefined {
    let start = at;
    while (this.text[start - 1] === ' ' || this.text[start - 1] === '\t') start--;
    return start === 0 || this.text[start - 1] === '\n' ? this.text.slice(start, at) : undefined;
  }

  #isBlock(node: SyntaxNode): boolean {
    if (isCollection(node)) return !node.isFlow;
    return node.start < node.end && '|>'.includes(this.text.charAt(node.start));
  }

  /** A string keeps the quotes of the one that it replaces. */
  #inline(value: Json, parent: CollectionNode, { start, value: old }: EntryNode): string {
    const quote = old.start < old.end ? this.text[old.start] : undefined;
    if (typeof value === 'string' && /^[ -~]*$/.test(value)) {
      if (quote === '"') return JSON.stringify(value);
      if (quote === "'") return `'${value.replaceAll("'", "''")}'`;
    }
    return inlineText(value, this.layout, parent.isFlow ? 'flow' : 'block', this.#indentBefore(start));
  }

  #replaceInline(
    { indicatorEnd = 0, key, value: old }: EntryNode,
    inline: string,
    lines: string[],
    column: number,
  ): void {
    const { text } = this;
    const from = Math.min(skipBlanks(text, indicatorEnd), old.start);
    if (lines.length === 0) {
      this.#splice(from, old.end, from === old.end ? ` ${inline}` : inline);
      return;
    }
    if (lineEnd(text, indicatorEnd) < from) this.#removeLines(from, old.end);
    else this.#splice(indicatorEnd, old.end, key ? '' : (lines.shift()?.slice(1) ?? ''));
    this.#addLines(lineEnd(text, old.end), lines, column);
  }

  #replaceBlock(
    { indicatorEnd = 0, value: old }: EntryNode,
    inline: string,
    lines: string[],
    column: number,
  ): void {
    const { text } = this;
    const headEnd = lineEnd(text, indicatorEnd);
    // A collection that starts on the line of its dash has no head of its own.
    const isCompact = isCollection(old) && old.start < headEnd;
    const comment = isCompact ? undefined : /[ \t]+#.*/.exec(text.slice(indicatorEnd, headEnd))?.[0];
    this.#splice(indicatorEnd, lineEnd(text, old.end), (inline && ` ${inline}`) + (comment ?? ''));
    this.#addLines(lineEnd(text, old.end), lines, column);
  }

  #rearrangeBlock({ entries, start }: CollectionNode, { removed, added }: Rearrangement): void {
    const { text, layout } = this;
    const column = columnOf(text, start);
    const linesAfter = (index: number): string[] =>
      (added.get(index) ?? []).flatMap((content) => blockEntryLines(content, layout));
    const newLine = layout.lineBreak + ' '.repeat(column);
    if (added.has(-1)) this.#splice(start, start, linesAfter(-1).join(newLine) + newLine);
    for (const [index, entry] of entries.entries()) {
      const { end } = entry.value;
      if (removed.has(entry)) {
        if (this.#indentBefore(entry.start) !== undefined) this.#removeLines(entry.start, end);
        else
          this.#splice(text[entry.start - 1] === ' ' ? entry.start - 1 : entry.start, lineEnd(text, end), '');
      }
      if (added.has(index))
        this.#addLines(this.#skipInnerComments(lineEnd(text, end), column), linesAfter(index), column);
    }
  }

  /** Comments that are indented below an entry are about that entry. */
  #skipInnerComments(from: number, column: number): number {
    let at = from;
    for (
      let end = matchEnd(COMMENT_LINE, this.text, at);
      end !== -1;
      end = matchEnd(COMMENT_LINE, this.text, at)
    ) {
      if (columnOf(this.text, this.text.indexOf('#', at)) <= column) break;
      at = end;
    }
    return at;
  }

  #rearrangeFlow({ entries }: CollectionNode, { removed, added }: Rearrangement): void {
    const { layout } = this;
    const last = entries.findLast((entry) => !removed.has(entry));
    if (!last) return;
    const indent = this.#indentBefore(last.start);
    const gap = indent === undefined ? (layout.json?.space ?? ' ') : layout.lineBreak + indent;
    const textOf = (contents: EntryContent[]): string =>
      contents.map((content) => flowEntryText(content, layout, indent)).join(`,${gap}`);

    // What is added goes before the next entry that stays.
    let pending = added.get(-1) ?? [];
    for (const [index, entry] of entries.entries()) {
      if (removed.has(entry)) this.#removeFlowEntry(entry);
      else if (pending.length > 0) this.#splice(entry.start, entry.start, `${textOf(pending)},${gap}`);
      pending = [...(removed.has(entry) ? pending : []), ...(added.get(index) ?? [])];
    }
    const endsInComma = entries.slice(-1).some((entry) => this.#commaAfter(entry) !== undefined);
    this.#endFlow(last, pending.length > 0 ? gap + textOf(pending) : '', endsInComma);
  }

  /** Writes what follows the last entry that stays, and leaves a final comma only where there was one. */
  #endFlow(last: EntryNode, more: string, endsInComma: boolean): void {
    const comma = this.#commaAfter(last);
    if (more === '') {
      if (comma !== undefined && !endsInComma) this.#splice(comma, this.#skipSpaces(comma + 1), '');
      return;
    }
    const after = comma === undefined ? last.value.end : comma + 1;
    if (comma === undefined) this.#splice(after, after, ',');
    const isOwnLine = this.#indentBefore(last.start) !== undefined;
    const at = isOwnLine ? Math.max(after, matchEnd(END_OF_LINE, this.text, after)) : after;
    this.#splice(
      at,
      comma === undefined || endsInComma ? at : this.#skipSpaces(at),
      more + (endsInComma ? ',' : ''),
    );
  }

  #commaAfter({ value }: EntryNode): number | undefined {
    const next = skipBlanks(this.text, value.end);
    return this.text[next] === ',' ? next : undefined;
  }

  #removeFlowEntry(entry: EntryNode): void {
    const [{ start, value }, comma] = [entry, this.#commaAfter(entry)];
    const isBeside = comma !== undefined && comma < lineEnd(this.text, value.end);
    const end = isBeside ? comma + 1 : value.end;
    if (comma !== undefined && !isBeside) this.#splice(comma, comma + 1, '');
    if (this.#indentBefore(start) !== undefined && matchEnd(END_OF_LINE, this.text, end) !== -1)
      this.#removeLines(start, end);
    else this.#splice(start, isBeside ? this.#skipSpaces(end) : end, '');
  }

  /** Those before a comment or a line break are left. */
  #skipSpaces(at: number): number {
    return matchEnd(END_OF_LINE, this.text, at) === -1 ? matchEnd(SPACES, this.text, at) : at;
  }
}
