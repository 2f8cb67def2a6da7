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

/** An entry and the collection that contains it. */
export interface EntryRef {
  parent: CollectionNode;
  entry: EntryNode;
}

/**
 * The entries to remove from and add to a collection. `added` is keyed by the index of the entry that the new ones
 * follow, with -1 for the start.
 */
export interface Rearrangement {
  removed: Set<EntryNode>;
  added: Map<number, EntryContent[]>;
}

const SPACES = /[ \t]*/y;
const COMMENT_LINE = /\r?\n *#[^\r\n]*/y;
const END_OF_LINE = /[ \t]*(?:#[^\r\n]*)?(?=\r?\n|$)/y;

/** Collects minimal edits to a document's text. Edit nested nodes before the collections that contain them. */
export class TextEdits {
  readonly #edits: { start: number; end: number; text: string }[] = [];

  constructor(
    readonly text: string,
    readonly layout: Layout,
  ) {}

  /** Returns the text with all edits applied. */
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

  /** Replaces an entry's value. The old value's anchor and tag are dropped, and its comment is kept. */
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

  /** Removes and adds entries. The collection must not end up empty. */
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

  /** Removes whole lines with the line break before them, since the last line may have none after it. */
  #removeLines(start: number, end: number): void {
    const first = lineStart(this.text, start);
    this.#splice(Math.max(0, first - (this.text[first - 2] === '\r' ? 2 : 1)), lineEnd(this.text, end), '');
  }

  /** Returns the indentation before an offset, or `undefined` if other text precedes it on its line. */
  #indentBefore(at: number): string | undefined {
    let start = at;
    while (this.text[start - 1] === ' ' || this.text[start - 1] === '\t') start--;
    return start === 0 || this.text[start - 1] === '\n' ? this.text.slice(start, at) : undefined;
  }

  #isBlock(node: SyntaxNode): boolean {
    if (isCollection(node)) return !node.isFlow;
    return node.start < node.end && '|>'.includes(this.text.charAt(node.start));
  }

  /** Formats an inline value. A printable ASCII string keeps the quote style of the value that it replaces. */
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
    // A collection that starts on its dash's line (`- a: b`) has no header line whose comment should be kept.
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

  /** Skips comment lines indented deeper than `column`, since they belong to the entry above them. */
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

    // New entries are inserted before the next entry that is kept.
    let pending = added.get(-1) ?? [];
    for (const [index, entry] of entries.entries()) {
      if (removed.has(entry)) this.#removeFlowEntry(entry);
      else if (pending.length > 0) this.#splice(entry.start, entry.start, `${textOf(pending)},${gap}`);
      pending = [...(removed.has(entry) ? pending : []), ...(added.get(index) ?? [])];
    }
    const endsInComma = entries.slice(-1).some((entry) => this.#commaAfter(entry) !== undefined);
    this.#endFlow(last, pending.length > 0 ? gap + textOf(pending) : '', endsInComma);
  }

  /** Appends `more` after the last kept entry, and leaves a trailing comma only if the collection had one. */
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

  /** Skips spaces, unless only a comment or the end of the line follows them. */
  #skipSpaces(at: number): number {
    return matchEnd(END_OF_LINE, this.text, at) === -1 ? matchEnd(SPACES, this.text, at) : at;
  }
}
