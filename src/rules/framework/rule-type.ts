import type { FromSchema, JSONSchema } from 'json-schema-to-ts';
import type { JsonMap } from '../../base/json.js';
import type { Path } from '../../base/paths.js';
import type { GroupKind, Resource } from '../../kubernetes/objects.js';
import type { Behaviour } from './behaviour.js';
import type { Phase } from './phase.js';
import type { Write } from './write.js';

/** A type of rule, such as `setOnce`. The engine uses rule types only through this interface. */
export interface RuleType<Settings = never> {
  /** The key that selects this type in a rules file. */
  key: string;
  phase: Phase;
  schema: JSONSchema;
  /** It is called once for each place where the matched kinds keep their pod, if the settings have paths into pods. */
  compile: (settings: Settings, reader: SettingsReader) => Behaviour;
  /** The type has paths into pods of its own, whatever its settings are. */
  isAboutPods?: true;
  /**
   * The type's evaluators skip just the fields that depend on a `${VAR}`. Otherwise the engine skips the whole rule.
   */
  handlesPlaceholders?: boolean;
  /**
   * Set for a type whose rules may write the same fields. Such rules run in the order of the files and not of their
   * names, and on an update they run again until nothing changes. `compile` must find the conflicts within one rule.
   */
  sharedFields?: {
    /** Returns why two rules that can apply to one object conflict, if they do. Replaces the engine's own check. */
    whyConflict: (earlier: LoadedRule, later: LoadedRule) => string | undefined;
  };
  /** Reports the warnings for a rule that depend on the other rules. Called once all rules have loaded. */
  warnAcrossRules?: (rule: LoadedRule, others: readonly OtherRule[], warn: SettingsReader['warn']) => void;
}

/** A resource that a rule matches. */
export interface MatchedResource extends Resource {
  /** The index of its entry in `match`. */
  position: number;
  podTemplate?: Path;
}

/** A rule as the hooks of a rule type see it. */
export interface LoadedRule extends Behaviour {
  name: string;
  /** The key of the rule's type. */
  type: string;
  mode: 'enforce' | 'warn';
  match: readonly Resource[];
}

/** Another rule of the set, and how it relates to the rule that is being checked. */
export interface OtherRule {
  rule: LoadedRule;
  /** This rule comes before the checked rule in the files. */
  isEarlier: boolean;
  /** Checks whether both rules can apply to the same object of this kind. */
  overlapsOn: (kind: GroupKind) => boolean;
}

/** Helps `compile` check what a schema cannot. `at` is the path of a key within the type's settings. */
export interface SettingsReader {
  /**
   * Parses and checks a path. Only a `use` that ends in `List` allows `[*]`. With any other, `[name=x]` means the first
   * matching element. Returns an empty path if the text cannot be parsed.
   */
  path: (text: string, at: Path, use?: 'read' | 'readList' | 'write' | 'writeList') => Path;
  /**
   * If a path starts with `$container`, returns a reader for each of the pod's lists of containers, in whose paths that
   * stands for the list's elements. Otherwise returns just this reader.
   */
  perContainerList: (text: string) => SettingsReader[];
  /** Reports an error that stops the rules from loading. */
  refuse: (at: Path, problem: string) => void;
  /** Reports a setting that loads but will not work as intended. */
  warn: (at: Path, problem: string) => void;
  /** Checks whether a key is written in the file, rather than filled in by its default. */
  isGiven: (key: string) => boolean;
  /** The resources that the settings are being compiled for. */
  match: readonly MatchedResource[];
  /** The path that `$pod` stands for. It is absent if the kinds have no pod, or the settings no path into one. */
  pod?: Path;
  /** Whether the rule matches Pods, even if `match` here has only its other kinds. */
  matchesPods: boolean;
  /** Whether the rule or any of its exclusions has one. */
  hasObjectSelector: boolean;
  /** Checks one version of a write's object against the rule's selectors on its own labels, and against `exclude`. */
  selects: (object: JsonMap, write: Write) => boolean;
}

/** The settings that a schema describes, with its defaults filled in. */
export type SettingsOf<Schema extends JSONSchema> = FromSchema<Schema>;
