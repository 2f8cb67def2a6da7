import type { Json, JsonMap } from '../../base/json.js';
import type { Edit } from '../../base/patch.js';
import type { Path } from '../../base/paths.js';
import type { Expr } from '../../cel/expression.js';
import type { GroupKind } from '../../kubernetes/objects.js';
import type { CelContext } from './cel-context.js';
import type { CelEvaluator, CelStep } from './cel-step.js';
import type { LabelCopy } from './label-copy.js';
import type { WatchSpec } from './lookups.js';
import type { Verdict } from './verdict.js';
import type { Write } from './write.js';

/** The data that a rule reads and writes. Conflicts, `matchConditions`, watches and RBAC are all derived from this. */
export interface DataAccess {
  reads: Path[];
  writes: Path[];
  /** Lists among `writes` in which the rule touches only its own elements, so that other rules may write to them too. */
  sharedLists?: Path[];
  /** Those of `writes` whose value is in the rules file. A removal has no value, and an addition to a list has its elements. */
  constants?: Edit[];
  /**
   * For a rule that changes only some values of `writes`. Another rule may write a constant there, unless this returns why
   * it would be changed.
   */
  whyChanges?: (value: Json) => string | undefined;
  /** Paths inside `reads` whose values make no difference to the rule. */
  ignoredPaths?: Path[];
  /** The labels that the rule owns, and the fields that they are copied from. */
  labels?: LabelCopy[];
  /** The paths that the rule reads in the object's Namespace. The engine adds a watch for them. */
  namespaceReads?: Path[];
  /** The other resources that the rule looks up. */
  watches?: WatchSpec[];
}

/** A rule's compiled settings, as returned by `RuleType.compile`. */
export interface Behaviour extends DataAccess {
  trigger: Trigger;
  /** Several evaluators run in order, each on the result of the one before. */
  evaluate: Evaluator | Evaluator[];
  /**
   * Returns `evaluate` as CEL steps. `matchConditions` use them to skip objects that already conform, and admission
   * policies use them to make objects conform. Without it, every write that concerns the rule calls the webhook.
   */
  steps?: (kind: GroupKind) => CelStep[];
  /** Lets a ValidatingAdmissionPolicy enforce a validating rule. */
  celEvaluator?: CelEvaluator;
  /**
   * An extra check that a mutating rule runs in the validating phase, where it sees the object as it will be stored.
   */
  validation?: Pick<Behaviour, 'reads' | 'trigger' | 'steps' | 'evaluate' | 'schemaHints'>;
  /** What a mutating rule does to a Pod's new ephemeral containers. It runs on their subresource, where nothing else does. */
  ephemeral?: Behaviour;
  schemaHints?: SchemaHints;
  backfillChecks?: BackfillChecks;
  /** Data that only the rule's own type understands. The engine never reads it. */
  config?: unknown;
}

/** Describes which writes a rule needs to see. Skipping the rule for any other write must be harmless. */
export interface Trigger {
  create: boolean;
  /** Which updates matter: any change to `reads`, `writes` or `labels`, only a change to a set value, or none. */
  update: 'anyChange' | 'setValueChange' | 'never';
  /** CEL tests to use instead of those that `update` would generate for `reads` and `writes`. */
  updateTests?: (cel: CelContext) => Expr[];
  /** The rule pairs old and new list elements by name, so renaming an element along its paths is a change too. */
  pairsElements?: boolean;
}

/** Evaluates a rule on a write. `object` is the result of everything that ran before, and must not be modified. */
export type Evaluator = (object: JsonMap, write: Write) => Verdict | Promise<Verdict>;

/** Helps `check` compare a rule with the schema of a kind. */
export interface SchemaHints {
  /** Paths among `reads` that the user did not write, such as a setting's default, so the schema may lack them. */
  optionalReads?: Path[];
  /** Examples of the values that the rule writes, to compare with the schema's types. */
  samples?: Edit[];
}

/** Lets `backfill` report problems of a stored object that it cannot fix, or should not unless asked. */
export interface BackfillChecks {
  /** The rule's edits may restart a workload, so with `repairs: 'metadata'` it leaves those out. */
  mayRestart?: boolean;
  /** Returns the objects that this one refers to. `backfill` reports those that do not exist. */
  references?: (object: JsonMap) => { field: Path; target: GroupKind; name: string }[];
  /** Describes any other unfixable problem, or returns `undefined` if there is none. */
  whyUnfixable?: (object: JsonMap, kind: string) => string | undefined;
}
