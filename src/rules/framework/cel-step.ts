import type { Path } from '../../base/paths.js';
import { TRUE, type Expr } from '../../cel/expression.js';
import type { View } from '../../cel/view.js';
import type { CelContext } from './cel-context.js';

/** A change that a mutating policy can make. */
export interface CelEdit {
  /**
   * `append` adds one element to the list at the path, and creates that list if it is unset. `unrecord` is the engine's
   * own: it takes a label off the record of those that kube-usher wrote.
   */
  op: 'set' | 'append' | 'remove' | 'unrecord';
  path: Path;
  value?: Expr;
  /** A list of keys or indexes that is known only at run time. The edit is made at each of them, below `path`. */
  keys?: Expr;
}

/** One thing that a step may have to do at a place. */
export interface Action {
  /** Must hold wherever the engine does this. Where a policy makes the edit, it must hold nowhere else. */
  when: Expr;
  /** Without one, the webhook does the work. */
  edit?: CelEdit;
  /** Where this holds, the edit is left to the webhook. */
  needsWebhook?: Expr;
}

/** A part of a rule, in CEL. Call conditions and mutating policies are both made from it, so they cannot drift apart. */
export interface CelStep {
  /** The path that the step is about. `actions` is asked once for each element of the lists in it. */
  field: Path;
  /** Lists that get the same actions as the first list in `field`. */
  otherLists?: readonly Path[];
  /** All the lists that a policy should walk together with the step's own, those included. */
  siblingLists?: readonly Path[];
  /** All that it may change. A label prefix stands as a key. */
  writes: readonly Path[];
  /** A test of the whole object, without which the step does nothing. */
  applies?: (cel: CelContext) => Expr;
  actions: (cel: CelContext) => Action[];
  /** An update that changes `field` where that is immutable calls the webhook, which may put the stored value back. */
  restores?: boolean;
  /** What it needs the webhook for, in a few words, for `check`. */
  whyWebhook?: string;
  /** A policy makes none of its edits. */
  isWebhookOnly?: boolean;
  /** It acts on any update that reaches it, and so repairs an object that is older than its rule. */
  repairs?: boolean;
  /** Set if it reads a label or annotation of the Namespace, which a call condition cannot see. */
  lookup?: {
    /** Some values of the Namespace need the webhook. */
    mayNeedWebhook: boolean;
    /** Where this holds, the engine skips it, and with it the steps that read its field. */
    isSkipped?: (namespace: View) => Expr;
    /** A call condition can tell that it is done, since it only fills an absent field. */
    showsWhenDone: boolean;
  };
}

/** A step that only the webhook can take. The API server calls it where `mayAct` holds, which by default is always. */
export function webhookStep(
  writes: readonly Path[],
  whyWebhook: string,
  mayAct: (cel: CelContext) => Expr = () => TRUE,
): CelStep {
  return { field: [], writes, whyWebhook, isWebhookOnly: true, actions: (cel) => [{ when: mayAct(cel) }] };
}

/** The results of a validating rule's check. A call condition makes them booleans, and a policy makes them denials. */
export interface Outcomes {
  allow: Expr;
  deny: (message: Expr) => Expr;
  /** A 403 whose message is the rule's name, a text and a constant ending. */
  forbid: (text: Expr, ending: string) => Expr;
  /** For an object that is too large to check. The text names the field and the limit. */
  refuse: (problem: string) => Expr;
  /** Whether a check must be exact. Otherwise it may deny wherever it is in doubt. */
  isExact: boolean;
}

/** A validating rule in CEL that Kubernetes 1.30 can run. */
export interface CelEvaluator {
  /**
   * Returns the outcome for each field, or with an empty path for the whole rule. `isSelected` tests an object against the
   * rule's selectors on labels, and its exclusions.
   */
  checks: (cel: CelContext, outcomes: Outcomes, isSelected: (object: View) => Expr) => [Path, Expr][];
  isExempt?: Expr;
  /** Replaces the text of a denial, and makes it a 403. */
  message?: string;
}
