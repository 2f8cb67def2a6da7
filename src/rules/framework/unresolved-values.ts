import type { JsonMap } from '../../base/json.js';
import { formatPath, pathsOverlap, type Path } from '../../base/paths.js';
import { containsPlaceholder, hasPlaceholderOnPath } from '../../kubernetes/placeholders.js';
import type { Write } from './write.js';

/** Returns the clause `WHAT holds a ${...} placeholder, ...`, worded to follow "since" in a message. */
export function placeholderReason(what: string): string {
  return `${what} holds a \${...} placeholder, whose value only the webhook will see`;
}

/**
 * Returns why a manifest's values at these paths may differ from what the webhook will see: they hold a placeholder, or
 * an earlier rule left them undecided. Returns `undefined` if they are final, and for any write without placeholders,
 * which includes every write in the server.
 */
export function whyUnresolved(
  paths: readonly Path[],
  object: JsonMap,
  write: Write,
  test = containsPlaceholder,
): string | undefined {
  if (!write.hasPlaceholders) return undefined;
  const placeholderPath = paths.find((path) => hasPlaceholderOnPath(object, path, test));
  return placeholderPath ? placeholderReason(formatPath(placeholderPath)) : whyUndecided(paths, write);
}

/** Returns why the values at these paths are not final, or `undefined` if no earlier rule left any undecided. */
export function whyUndecided(paths: readonly Path[], { undecided }: Write): string | undefined {
  const undecidedPath = undecided?.find((path) => paths.some((other) => pathsOverlap(path, other)));
  return undecidedPath && `an earlier rule may yet write ${formatPath(undecidedPath)}`;
}
