import type { Json } from '../base/json.js';
import {
  blockEntryLines,
  blockValueLines,
  flowEntryText,
  inlineText,
  type Content,
  type Layout,
} from './layout.js';
import {
  columnOf,
  endOf,
  isCollection,
  lineEnd,
  lineStart,
  skipBlanks,
  type CollectionSyntax,
  type EntrySyntax,
  type Syntax,
} from './syntax.js';

/** The place of an entry. */
export interface Slot {
  parent: CollectionSyntax;
  entry: EntrySyntax;
}

/** What becomes of a collection's entries: which go, and what comes after each. New first ones come after -1. */
export interface Rearrangement {
  removed: Set<EntrySyntax>;
  added: Map<number, Content[]>;
}

const SPACES = /[ \t]*/y;
const COMMENT_LINE = /\r?\n *#[^\r\n]*/y;
const END_OF_LINE = /[ \t]*(?:#[^\r\n]*)?(?=\r?\n|$)/y;

/** Changes to a document's text, each as small as its syntax allows. Inner ones must be made before outer ones. */
export class Splices {
  readonly #splices: { start: number; end: number; text: string }[] = [];

  constructor(
    readonly text: string,
    readonly layout: Layout,
  ) {}

  /** The text with all the changes. */
  result(): string {
    let at = 0;
    const sorted = this.#splices.toSorted((left, right) => left.start - right.start || left.end - right.end);
    const pieces = sorted.map(({ start, end, text }) => {
      const kept = this.text.slice(at, start);
      at = Math.max(at, end);
      return kept + text;
    });
    return pieces.join('') + this.text.slice(at);
  }

  /** Writes another value in an entry. Its anchor and tag go, and its comment stays. */
  replace({ parent, entry }: Slot, value: Json): void {
    const { text, layout } = this;
    const { opening, value: old } = entry;
    const column = parent.isFlow ? 0 : columnOf(text, entry.start);
    const staysFlow = parent.isFlow || (isCollection(old) && old.isFlow && old.entries.length > 0);
    const lines = staysFlow || opening === undefined ? [] : blockValueLines(value, parent.type, layout);
    const inline = lines.length > 0 ? '' : this.#inline(value, parent, entry);
    if (opening === undefined) {
      const colon = parent.isFlow ? ':' : `${layout.lineBreak}${' '.repeat(column)}:`;
      this.#splice(old.start, old.end, `${colon} ${inline}`);
    } else if (this.#isBlock(old)) this.#replaceBlock(entry, inline, lines, column);
    else this.#replaceInline(entry, inline, lines, column);
  }

  /** Removes and adds entries. At least one must be left. */
  rearrange(node: CollectionSyntax, changes: Rearrangement): void {
    if (node.isFlow) this.#rearrangeFlow(node, changes);
    else this.#rearrangeBlock(node, changes);
  }

  #splice(start: number, end: number, text: string): void {
    this.#splices.push({ start, end, text });
  }

  #addLines(at: number, lines: string[], column: number): void {
    const margin = this.layout.lineBreak + ' '.repeat(column);
    this.#splice(at, at, lines.map((line) => margin + line).join(''));
  }

  /** Each goes with the line break before it, so that the last line may have none after it. */
  #removeLines(start: number, end: number): void {
    const first = lineStart(this.text, start);
    this.#splice(Math.max(0, first - (this.text[first - 2] === '\r' ? 2 : 1)), lineEnd(this.text, end), '');
  }

  /** The space before a position, if nothing else is before it on its line. */
  #marginOf(at: number): string | undefined {
    let start = at;
    while (this.text[start - 1] === ' ' || this.text[start - 1] === '\t') start--;
    return start === 0 || this.text[start - 1] === '\n' ? this.text.slice(start, at) : undefined;
  }

  #isBlock(node: Syntax): boolean {
    if (isCollection(node)) return !node.isFlow;
    return node.start < node.end && '|>'.includes(this.text.charAt(node.start));
  }

  /** A string keeps the quotes of the one that it replaces. */
  #inline(value: Json, parent: CollectionSyntax, { start, value: old }: EntrySyntax): string {
    const quote = old.start < old.end ? this.text[old.start] : undefined;
    if (typeof value === 'string' && /^[ -~]*$/.test(value)) {
      if (quote === '"') return JSON.stringify(value);
      if (quote === "'") return `'${value.replaceAll("'", "''")}'`;
    }
    return inlineText(value, this.layout, parent.isFlow ? 'flow' : 'block', this.#marginOf(start));
  }

  #replaceInline(
    { opening = 0, key, value: old }: EntrySyntax,
    inline: string,
    lines: string[],
    column: number,
  ): void {
    const { text } = this;
    const from = Math.min(skipBlanks(text, opening), old.start);
    if (lines.length === 0) {
      this.#splice(from, old.end, from === old.end ? ` ${inline}` : inline);
      return;
    }
    if (lineEnd(text, opening) < from) this.#removeLines(from, old.end);
    else this.#splice(opening, old.end, key ? '' : (lines.shift()?.slice(1) ?? ''));
    this.#addLines(lineEnd(text, old.end), lines, column);
  }

  #replaceBlock(
    { opening = 0, value: old }: EntrySyntax,
    inline: string,
    lines: string[],
    column: number,
  ): void {
    const { text } = this;
    const headEnd = lineEnd(text, opening);
    // A collection that starts on the line of its dash has no head of its own.
    const isCompact = isCollection(old) && old.start < headEnd;
    const comment = isCompact ? undefined : /[ \t]+#.*/.exec(text.slice(opening, headEnd))?.[0];
    this.#splice(opening, lineEnd(text, old.end), (inline && ` ${inline}`) + (comment ?? ''));
    this.#addLines(lineEnd(text, old.end), lines, column);
  }

  #rearrangeBlock({ entries, start }: CollectionSyntax, { removed, added }: Rearrangement): void {
    const { text, layout } = this;
    const column = columnOf(text, start);
    const linesAfter = (index: number): string[] =>
      (added.get(index) ?? []).flatMap((content) => blockEntryLines(content, layout));
    const margin = layout.lineBreak + ' '.repeat(column);
    if (added.has(-1)) this.#splice(start, start, linesAfter(-1).join(margin) + margin);
    for (const [index, entry] of entries.entries()) {
      const { end } = entry.value;
      if (removed.has(entry)) {
        if (this.#marginOf(entry.start) !== undefined) this.#removeLines(entry.start, end);
        else
          this.#splice(text[entry.start - 1] === ' ' ? entry.start - 1 : entry.start, lineEnd(text, end), '');
      }
      if (added.has(index))
        this.#addLines(this.#pastInnerComments(lineEnd(text, end), column), linesAfter(index), column);
    }
  }

  /** Comments that are indented below an entry are about that entry. */
  #pastInnerComments(from: number, column: number): number {
    let at = from;
    for (let end = endOf(COMMENT_LINE, this.text, at); end !== -1; end = endOf(COMMENT_LINE, this.text, at)) {
      if (columnOf(this.text, this.text.indexOf('#', at)) <= column) break;
      at = end;
    }
    return at;
  }

  #rearrangeFlow({ entries }: CollectionSyntax, { removed, added }: Rearrangement): void {
    const { layout } = this;
    const last = entries.findLast((entry) => !removed.has(entry));
    if (!last) return;
    const margin = this.#marginOf(last.start);
    const gap = margin === undefined ? (layout.json?.space ?? ' ') : layout.lineBreak + margin;
    const textOf = (contents: Content[]): string =>
      contents.map((content) => flowEntryText(content, layout, margin)).join(`,${gap}`);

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
  #endFlow(last: EntrySyntax, more: string, endsInComma: boolean): void {
    const comma = this.#commaAfter(last);
    if (more === '') {
      if (comma !== undefined && !endsInComma) this.#splice(comma, this.#pastSpaces(comma + 1), '');
      return;
    }
    const after = comma === undefined ? last.value.end : comma + 1;
    if (comma === undefined) this.#splice(after, after, ',');
    const isOwnLine = this.#marginOf(last.start) !== undefined;
    const at = isOwnLine ? Math.max(after, endOf(END_OF_LINE, this.text, after)) : after;
    this.#splice(
      at,
      comma === undefined || endsInComma ? at : this.#pastSpaces(at),
      more + (endsInComma ? ',' : ''),
    );
  }

  #commaAfter({ value }: EntrySyntax): number | undefined {
    const next = skipBlanks(this.text, value.end);
    return this.text[next] === ',' ? next : undefined;
  }

  #removeFlowEntry(entry: EntrySyntax): void {
    const [{ start, value }, comma] = [entry, this.#commaAfter(entry)];
    const isBeside = comma !== undefined && comma < lineEnd(this.text, value.end);
    const end = isBeside ? comma + 1 : value.end;
    if (comma !== undefined && !isBeside) this.#splice(comma, comma + 1, '');
    if (this.#marginOf(start) !== undefined && endOf(END_OF_LINE, this.text, end) !== -1)
      this.#removeLines(start, end);
    else this.#splice(start, isBeside ? this.#pastSpaces(end) : end, '');
  }

  /** Those before a comment or a line break are left. */
  #pastSpaces(at: number): number {
    return endOf(END_OF_LINE, this.text, at) === -1 ? endOf(SPACES, this.text, at) : at;
  }
}
