// A glob has `*` for any text and `?` for any one character, and must fit the whole text. It has no escapes.

/** Returns the part of a regular expression for a glob, in the syntax that JavaScript and RE2 share. */
export function globToPattern(glob: string): string {
  return glob
    .replace(/[\\^$.+()[\]{}|]/g, '\\$&')
    .replaceAll('?', '.')
    .replace(/\*+/g, '.*');
}

/** Returns a test of whether a text fits any of some globs. Its time is linear in the length of the text. */
export function globMatcher(globs: readonly string[]): (text: string) => boolean {
  const searches = globs.map(partsOf);
  return (text) => searches.some((parts) => hasInOrder(parts, text));
}

/**
 * Returns a regular expression for each part between the stars. One expression for the whole glob would backtrack, but
 * the first place where a part fits is always the best.
 */
function partsOf(glob: string): RegExp[] {
  return glob
    .split(/\*+/)
    .map(
      (part, index, { length }) =>
        new RegExp(globToPattern(part) + (index === length - 1 ? '$' : ''), index === 0 ? 'suy' : 'sug'),
    );
}

function hasInOrder(parts: readonly RegExp[], text: string): boolean {
  let position = 0;
  return parts.every((part) => {
    part.lastIndex = position;
    const isFound = part.test(text);
    position = part.lastIndex;
    return isFound;
  });
}
