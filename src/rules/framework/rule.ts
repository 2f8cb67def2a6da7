import type { FromSchema, JSONSchema } from 'json-schema-to-ts';
import type { Json, JsonMap } from '../../base/json.js';
import type { Edit } from '../../base/patch.js';
import type { Path } from '../../base/paths.js';
import type { CelTest } from '../../cel/writer.js';
import type { GroupKind, Resource } from '../../kubernetes/objects.js';
import type { CelEvaluator } from './cel-evaluator.js';
import type { CelStep } from './cel-step.js';
import type { LabelCopy } from './label-copy.js';
import type { Lookups, Summary, Watch } from './lookups.js';
import type { Phase } from './phase.js';
import type { Assignment } from '../set-fields/assignment.js';

/** A write of one object, whether it comes from the API server, a file or a backfill. */
export interface Write extends GroupKind {
  version: string;
  /** Empty for a cluster-scoped object. */
  namespace: string;
  /** The object as it was submitted, before any rule. */
  submitted: JsonMap;
  /** The stored object on UPDATE; absent on CREATE. */
  stored?: JsonMap;
  /** Whether a new name is known to be safe for storage. */
  canRename: boolean;
  /** Empty where there is no request. */
  user: string;
  userGroups: readonly string[];
  /** Offline, the object names no namespace and none was given, so `namespace` is a guess. */
  isNamespaceAssumed?: boolean;
  /** The Namespace of that name as it is now, if it can be known. */
  findNamespace: () => Promise<Summary | undefined>;
  /** The webhook entry that the API server called: the ID of the `namespaceSelector` that it found to match. */
  entry?: string;
  /** A backfill changes nothing itself, yet wants the object's labels and annotations, or all of it, put right. */
  repairs?: 'metadata' | 'everything';
  /** What earlier rules might have written, had they known the Namespace or a placeholder's value. */
  undecided?: readonly Path[];
  /** The `spec.selector` that the object ends up with, if rules change it. */
  finalSelector?: Json;
  /** Offline, the manifest or its Namespace holds a `${VAR}`, which is filled in before the webhook sees it. */
  hasPlaceholders?: boolean;
  /** Offline, why the object must not get this new name, if other files know it by its old one. */
  whyNameStays?: (newName: string) => string | undefined;
  /** Absent when there is neither a cluster nor a file of objects. */
  lookups?: Lookups;
  /** When the caller stops waiting, in `performance.now()` milliseconds. */
  deadline?: number;
}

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

/** What a configured rule does and touches. Conflicts, conditions, watches and RBAC derive from this. */
export interface Behaviour {
  reads: Path[];
  writes: Path[];
  /** Lists among `writes` in which it touches only elements of its own, so that other rules may use them too. */
  sharedLists?: Path[];
  /** Paths among `reads` that come from a default, and so need not be in a kind's schema. */
  optionalReads?: Path[];
  /** For `setFields`, whose rules may share a field: what each of its entries does. */
  assignments?: Assignment[];
  /** Paths inside `reads` whose values make no difference to it. */
  ignoredPaths?: Path[];
  /** Values like those that it writes, for `check` to hold against a schema. */
  samples?: Edit[];
  trigger: Trigger;
  /** Its judge in CEL, by which the API server tells that an object conforms, and a policy makes it conform. */
  steps: (kind: GroupKind) => CelStep[];
  /** For a validating rule that a policy can enforce. */
  celEvaluator?: CelEvaluator;
  /** The labels that it owns, and the fields that they stand for. */
  labels?: LabelCopy[];
  watches?: Watch[];
  /** What it reads of the object's Namespace. The engine watches for these. */
  namespaceReads?: Path[];
  /** The objects that a stored object names, which `backfill` checks still exist. */
  references?: (object: JsonMap) => { field: Path; target: GroupKind; name: string }[];
  /** Several run in turn, each on the result of the last. */
  evaluate: Evaluator | Evaluator[];
  /** What a mutating rule also does in the validating phase, where it sees the object as it will be stored. */
  validation?: Pick<Behaviour, 'reads' | 'trigger' | 'steps' | 'evaluate' | 'optionalReads'>;
  /** What is wrong with a stored object that no update can put right. */
  inspect?: (object: JsonMap, kind: string) => string | undefined;
}

/** Reads the parts of a rule's settings that a schema cannot check. `at` is the key within the settings. */
export interface SettingsReader {
  /** Only the uses that end in `List` may hold `[*]`. In the others, `[name=x]` is the first such element. */
  path: (text: string, at: Path, use?: 'read' | 'readList' | 'write' | 'writeList') => Path;
  refuse: (at: Path, problem: string) => void;
  /** For what loads, but will not do what its author meant. */
  warn: (at: Path, problem: string) => void;
  /** Whether the file has this key, rather than its default. */
  isGiven: (key: string) => boolean;
  match: readonly Resource[];
  hasObjectSelector: boolean;
  /** Whether an object's own labels put it in the rule's scope: by `objectSelector`, and a Namespace's by `namespaceSelector`. */
  selects: (object: JsonMap, kind: GroupKind) => boolean;
}

/** A kind of rule: the schema of its settings, and how to turn them into behaviour. */
export interface RuleType<Settings = never> {
  /** The key that selects this type in a rules file. */
  key: string;
  phase: Phase;
  /** Its rules run in the order of the files, and not of their names. */
  keepsFileOrder?: boolean;
  schema: JSONSchema;
  compile: (settings: Settings, reader: SettingsReader) => Behaviour;
}

/** The settings that a schema describes, with its defaults filled in. */
export type SettingsOf<Schema extends JSONSchema> = FromSchema<Schema>;
