import type { Edit } from '../../base/patch.js';
import type { Path } from '../../base/paths.js';

/** Why a write is refused. */
export interface Denial {
  message: string;
  /** The text to log. It holds only fixed words and the rule's own paths, never data from the request or cluster. */
  summary: string;
  /** The response puts the rule's name before the message, and shows the denials of all such rules together. */
  namesRule?: boolean;
  /** Returns the places at fault, for `audit`. They are not limited in number, so they are found only on demand. */
  paths?: () => Path[];
  /** With causes the denial is 422 Invalid, in the API server's own shape; without, 403 Forbidden. */
  causes?: { field: string; message: string }[];
}

/** An edit that a rule asks for. If the engine withholds it as unsafe, its warning is dropped too. */
export interface Change extends Edit {
  /** The warning that the user gets when the edit is applied. */
  warning?: string;
  /** A short description of the value, for messages in which its JSON would be truncated. */
  valueDescription?: string;
  /** The edit only restores the stored value, so it is allowed even on an immutable field. */
  restores?: boolean;
  /** The API server lets this update change the field, although a parent of it is immutable. */
  isUpdatable?: boolean;
}

/** The result of evaluating one rule on one write. */
export interface Verdict {
  /** Why the rule did or did not act, for `--explain`. */
  reason: string;
  edits?: Change[];
  warnings?: string[];
  denial?: Denial;
  /** The objects that the rule looked for and did not find. With them, the verdict might differ. */
  missingLookups?: string[];
  /** The paths that the rule might have written, had it known the Namespace or a placeholder's value. */
  undecided?: Path[];
}

/** Returns a verdict that denies the write with a 403, because of the field at `path`. */
export function deny(path: Path, message: string, summary: string): Verdict {
  return { reason: message, denial: { message, summary, paths: () => [path] } };
}
