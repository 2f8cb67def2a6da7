import type { Edit } from '../../base/patch.js';
import type { Path } from '../../base/paths.js';

/** Why a write is refused. */
export interface Denial {
  message: string;
  /** For the log: fixed words and the rule's own paths, with nothing from the request or the cluster. */
  summary: string;
  /** With causes the denial is 422 Invalid, in the API server's own shape; without, 403 Forbidden. */
  causes?: { field: string; message: string }[];
}

/** An edit that a rule wants. The engine withholds one that would do harm, and its warning with it. */
export interface Change extends Edit {
  /** What the user is told once it is made. */
  warning?: string;
  /** The value in a few words, where its JSON would be cut short. */
  valueDescription?: string;
  /** It only puts back what is stored, so it is no change to a field that cannot change. */
  restores?: boolean;
}

/** What one rule makes of one write. */
export interface Verdict {
  /** Why the rule did or did not act, for `--explain`. */
  reason: string;
  edits?: Change[];
  warnings?: string[];
  denial?: Denial;
  /** What the rule looked for and did not have. With it the verdict might differ. */
  missingLookups?: string[];
  /** What it might have written, had it known the Namespace or a placeholder's value. */
  undecided?: Path[];
}

/** A verdict that refuses the write with a 403. */
export function deny(message: string, summary: string): Verdict {
  return { reason: message, denial: { message, summary } };
}
