import type { FromSchema, JSONSchema } from 'json-schema-to-ts';
import type { JsonMap } from '../../base/json.js';
import type { Path } from '../../base/paths.js';
import type { GroupKind, Resource } from '../../kubernetes/objects.js';
import type { Behaviour } from './behaviour.js';
import type { Phase } from './phase.js';

/** A type of rule, such as `setOnce`. This is all that the engine knows of one. */
export interface RuleType<Settings = never> {
  /** The key that selects this type in a rules file. */
  key: string;
  phase: Phase;
  schema: JSONSchema;
  compile: (settings: Settings, reader: SettingsReader) => Behaviour;
  /** The type's evaluators skip just the fields that depend on a `${VAR}`. Otherwise the engine skips the whole rule. */
  handlesPlaceholders?: boolean;
  /**
   * Set for a type whose rules may write the same fields. Such rules run in the order of the files and not of their
   * names, and on an update they run again until nothing changes. `compile` must find the conflicts within one rule.
   */
  sharedFields?: {
    /** Why two rules that can apply to one object cannot work together. It replaces the engine's own test. */
    whyConflict: (earlier: LoadedRule, later: LoadedRule) => string | undefined;
  };
  /** Gives a rule the warnings that depend on the other rules, once all have loaded. */
  warnAcrossRules?: (rule: LoadedRule, others: readonly OtherRule[], warn: SettingsReader['warn']) => void;
}

/** A rule as the hooks of a rule type see it. */
export interface LoadedRule extends Behaviour {
  name: string;
  /** The key of its type. */
  type: string;
  mode: 'enforce' | 'warn';
  match: readonly Resource[];
}

/** Another rule of the set, and how it relates to the rule that is being checked. */
export interface OtherRule {
  rule: LoadedRule;
  /** It comes first in the files. */
  isEarlier: boolean;
  /** Whether both rules can apply to one object of this kind. */
  overlapsOn: (kind: GroupKind) => boolean;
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

/** The settings that a schema describes, with its defaults filled in. */
export type SettingsOf<Schema extends JSONSchema> = FromSchema<Schema>;
