/** Builds a list by calling `make` with each index. */
export const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Nests `leaf` in this many maps, each with the key `a`. */
export const deep = (depth, leaf) =>
  numbered(depth, () => 'a').reduce((inner, key) => ({ [key]: inner }), leaf);
