/** A list of what `make` gives for each index. */
export const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** `leaf`, under this many maps with the key `a`. */
export const deep = (depth, leaf) =>
  numbered(depth, () => 'a').reduce((inner, key) => ({ [key]: inner }), leaf);
