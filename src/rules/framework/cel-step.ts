import type { Path } from '../../base/paths.js';
import { choose, type CelWriter } from '../../cel/writer.js';
import type { Fold } from '../../cel/places.js';

/** Where an edit goes. */
export interface CelTarget {
  path: Path;
  /** The index for each `[*]` or `[name=x]` of the path. */
  indexes: readonly string[];
  /** One more key, which is known only at run time. */
  key?: string;
  /** The depth of the first parent that must be created. See `reach`. */
  missing: string;
}

/**
 * What a step can find. A call condition writes each as a number, and a policy as its edits. Values are functions,
 * since a condition seldom has a use for them.
 */
export interface Findings extends Fold {
  /** An edit is wanted where a parent is no map, so the step makes none at all. */
  blocked: string;
  /** Nothing if any place was `blocked`, and else the joined findings as they are. */
  unlessBlocked: (joined: string) => string;
  set: (target: CelTarget, value: () => string) => string;
  remove: (target: CelTarget) => string;
  /** Adds at most `most` elements to a list that exists. */
  append: (target: CelTarget, elements: () => string, most: number) => string;
}

/** What the code of a step is written with. */
export interface CodegenContext {
  cel: CelWriter;
  /** Without `indexed`, it is enough to find an edit wherever the engine may make one. With it, code must be exact. */
  found: Findings;
  /** The object, as the steps before this one left it. */
  object: string;
  /**
   * A policy sees the Namespace, and a call condition does not. `trusted` is a condition that leaves this step's
   * edits to a policy, and looks only for what would stop that.
   */
  namespace: 'visible' | 'hidden' | 'trusted';
}

/** A part of a rule's judge, in CEL. Call conditions and mutating policies are both made from it. */
export interface CelStep {
  /** All of the object that decides what it does, and all that it may change. A label prefix stands as a key. */
  reads: readonly Path[];
  writes: readonly Path[];
  /** Code for one of the scene's findings. Where the engine changes or denies, it is never `none`. */
  findings: (context: CodegenContext) => string;
  /** What it takes the webhook for, in a few words. */
  leaves?: string;
  /** A policy makes none of its edits. */
  isWebhookOnly?: boolean;
  /** It acts on any update that reaches it, and so repairs an object that is older than its rule. */
  repairs?: boolean;
  /** The label or annotation of the Namespace that it reads. */
  lookup?: {
    /** What may come of the value itself: an edit, none if it is too long, or a need for the webhook. */
    result: 'edit' | 'edit-or-skip' | 'edit-or-unsure';
    /** A call condition can tell that it is done, since it only fills an absent field. */
    showsWhenDone: boolean;
  };
}

/** A step that only the webhook can take, and that has work where `mayAct` holds. */
export function webhookStep(
  { reads, writes }: Pick<CelStep, 'reads' | 'writes'>,
  leaves: string,
  mayAct: (context: CodegenContext) => string,
): CelStep {
  const findings = (context: CodegenContext): string =>
    choose(mayAct(context), context.found.unsure, context.found.none);
  return { reads, writes, leaves, isWebhookOnly: true, findings };
}
