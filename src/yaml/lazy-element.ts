import type { EntryNode, SyntaxNode } from './syntax.js';

type Read = (start: number, limit: number) => SyntaxNode;

class LazyElement implements EntryNode {
  readonly #limit: number;
  readonly #read: Read;

  constructor(
    readonly start: number,
    readonly indicatorEnd: number,
    limit: number,
    read: Read,
  ) {
    [this.#limit, this.#read] = [limit, read];
  }

  get value(): SyntaxNode {
    return this.#read(this.start, this.#limit);
  }
}

/**
 * Returns a factory for list elements that store only their offsets and are parsed again on each access. Only the most
 * recently parsed one is cached. This is for the items of a List, whose syntax trees would take twenty times the memory
 * of their text.
 */
export function lazyElementFactory(
  read: Read,
): (start: number, indicatorEnd: number, limit: number) => EntryNode {
  let last: { start: number; value: SyntaxNode } | undefined;
  const readCached: Read = (start, limit) => {
    if (last?.start !== start) last = { start, value: read(start, limit) };
    return last.value;
  };
  return (start, indicatorEnd, limit) => new LazyElement(start, indicatorEnd, limit, readCached);
}
