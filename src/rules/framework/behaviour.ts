import type { JsonMap } from '../../base/json.js';
import type { Edit } from '../../base/patch.js';
import type { Path } from '../../base/paths.js';
import type { CelTest } from '../../cel/writer.js';
import type { GroupKind } from '../../kubernetes/objects.js';
import type { CelEvaluator } from './cel-evaluator.js';
import type { CelStep } from './cel-step.js';
import type { LabelCopy } from './label-copy.js';
import type { Watch } from './lookups.js';
import type { Verdict } from './verdict.js';
import type { Write } from './write.js';

/** What a rule reads and writes. Conflicts, call conditions, watches and RBAC are all derived from this. */
export interface DataAccess {
  reads: Path[];
  writes: Path[];
  /** Lists among `writes` in which the rule touches only its own elements, so that other rules may write to them too. */
  sharedLists?: Path[];
  /** Paths inside `reads` whose values make no difference to the rule. */
  ignoredPaths?: Path[];
  /** The labels that the rule owns, and the fields that they are copied from. */
  labels?: LabelCopy[];
  /** The paths that the rule reads in the object's Namespace. The engine adds a watch for them. */
  namespaceReads?: Path[];
  /** The other resources that the rule looks up. */
  watches?: Watch[];
}

/** What a rule type makes of one rule's settings. */
export interface Behaviour extends DataAccess {
  trigger: Trigger;
  /** Several evaluators run in order, each on the result of the one before. */
  evaluate: Evaluator | Evaluator[];
  /** `evaluate` in CEL. Call conditions use it to tell that an object conforms, and policies to make it conform. */
  steps: (kind: GroupKind) => CelStep[];
  /** Lets a ValidatingAdmissionPolicy enforce a validating rule. */
  celEvaluator?: CelEvaluator;
  /** What a mutating rule also does in the validating phase, where it sees the object as it will be stored. */
  validation?: Pick<Behaviour, 'reads' | 'trigger' | 'steps' | 'evaluate' | 'schemaHints'>;
  schemaHints?: SchemaHints;
  backfillChecks?: BackfillChecks;
  /** Data that only the rule's own type understands. The engine never reads it. */
  config?: unknown;
}

/** The writes that concern a rule. Skipping any other has to be harmless. */
export interface Trigger {
  create: boolean;
  /** Which changes to `reads`, `writes` and `labels` count. */
  update: 'anyChange' | 'setValueChange' | 'never';
  /** Stand in for the tests that `update` would make of `reads` and `writes`. */
  updateTests?: CelTest[];
  /** Elements pair up by name, so a change of the names along its paths counts too. */
  pairsElements?: boolean;
}

/** Gives a rule's verdict on a write. `object` is the result of all that ran before. It must not be modified. */
export type Evaluator = (object: JsonMap, write: Write) => Verdict | Promise<Verdict>;

/** Helps `check` compare a rule with the schema of a kind. */
export interface SchemaHints {
  /** Paths among `reads` that the user did not write, such as a setting's default, so the schema may lack them. */
  optionalReads?: Path[];
  /** Examples of the values that the rule writes, to compare with the schema's types. */
  samples?: Edit[];
}

/** Lets `backfill` report problems of a stored object that no update can fix. */
export interface BackfillChecks {
  /** The other objects that this one names. `backfill` reports those that no longer exist. */
  references?: (object: JsonMap) => { field: Path; target: GroupKind; name: string }[];
  /** Describes any other such problem. */
  whyUnfixable?: (object: JsonMap, kind: string) => string | undefined;
}
