import type { EntrySyntax, Syntax } from './syntax.js';

type Read = (start: number, limit: number) => Syntax;

class LazyElement implements EntrySyntax {
  readonly #limit: number;
  readonly #read: Read;

  constructor(
    readonly start: number,
    readonly opening: number,
    limit: number,
    read: Read,
  ) {
    [this.#limit, this.#read] = [limit, read];
  }

  get value(): Syntax {
    return this.#read(this.start, this.#limit);
  }
}

/**
 * Makes elements that keep only their place, and are read whenever they are asked for, bar the last. It is for the
 * items of a List, whose syntax would take twenty times the memory of their text.
 */
export function onDemand(read: Read): (start: number, opening: number, limit: number) => EntrySyntax {
  let last: { start: number; value: Syntax } | undefined;
  const readOnce: Read = (start, limit) => {
    if (last?.start !== start) last = { start, value: read(start, limit) };
    return last.value;
  };
  return (start, opening, limit) => new LazyElement(start, opening, limit, readOnce);
}
