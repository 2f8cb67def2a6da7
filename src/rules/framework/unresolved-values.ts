import type { JsonMap } from '../../base/json.js';
import { formatPath, pathsOverlap, type Path } from '../../base/paths.js';
import { containsPlaceholder, hasPlaceholderOnPath } from '../../kubernetes/placeholders.js';
import type { Write } from './write.js';

/** `PATH holds a ${...} placeholder, ...`, to follow "since". */
export function placeholderReason(what: string): string {
  return `${what} holds a \${...} placeholder, whose value only the webhook will see`;
}

/**
 * Why what a manifest has at these paths may not be what the webhook will see: a placeholder, or an earlier
 * rule that waits for one. Nothing for a write without placeholders, and so never in the server.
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

/** Why what is at these paths is not final, if an earlier rule left it open. */
export function whyUndecided(paths: readonly Path[], { undecided }: Write): string | undefined {
  const undecidedPath = undecided?.find((path) => paths.some((other) => pathsOverlap(path, other)));
  return undecidedPath && `an earlier rule may yet write ${formatPath(undecidedPath)}`;
}
