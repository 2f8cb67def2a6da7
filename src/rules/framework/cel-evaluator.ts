import type { CelWriter } from '../../cel/writer.js';
import type { Requirement } from '../../kubernetes/selectors.js';

/** One thing that a validating rule looks for in an update. */
export interface CelCheck {
  /** Code that gives null if all is well, a list for what is forbidden, or a text that says why it cannot tell. */
  finding: (cel: CelWriter) => string;
  /** Code that puts such a list into words: one line, of a bounded length. */
  wording: (cel: CelWriter, finding: string) => string;
}

/** A validating rule's judge in CEL that Kubernetes 1.30 can run. It judges only updates. */
export interface CelEvaluator {
  /** `selector` is what the rule asks of an object's own labels. */
  checks: (selector: readonly Requirement[]) => CelCheck[];
  isExempt: (cel: CelWriter) => string;
  /** Replaces the wording, and makes the denial a 403. */
  message?: string;
  /** Ordinary objects can pass its limits, so what it cannot tell is left to the webhook, and not refused. */
  walksLists: boolean;
}
