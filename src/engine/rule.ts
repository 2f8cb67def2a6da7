import type { JsonMap } from '../base/json.js';
import type { Resource } from '../kubernetes/objects.js';
import type { Behaviour } from '../rules/framework/behaviour.js';
import type { Phase } from '../rules/framework/phase.js';
import type { MatchedResource, RuleType } from '../rules/framework/rule-type.js';
import type { ScopeSelector } from './compile-selector.js';
import type { Exclusion } from './exclusions.js';
import type { CommonSettings } from './rules-schema.js';

/**
 * A loaded rule: the settings common to all rules, plus the behaviour that its type compiled. A rule of a file whose paths
 * go into pods becomes several of these, with one name: one for each place where its kinds keep their pod.
 */
export interface Rule extends Behaviour, Omit<CommonSettings, keyof Selectors | 'match'>, Selectors {
  match: readonly MatchedResource[];
  /** Set for the part of a mutating rule that acts on new ephemeral containers. It gets a webhook entry of its own. */
  subresource?: string;
  /** The key of the rule's type, such as `copyToLabels`. */
  type: string;
  phase: Phase;
  /** The index of the rule's type in `RULE_TYPES`. Lower stages run first. */
  stage: number;
  ruleType: RuleType;
  failurePolicy: 'Fail' | 'Ignore';
  /** The rule as written in its file, with no default but the `mode` of its RuleSet. */
  source: JsonMap;
  /** The `metadata.name` of the rule's RuleSet, or "" if it has none. */
  setName: string;
}

/** A rule's label selectors and exclusions. A selector that matches everything is left `undefined`. */
export interface Selectors {
  namespaceSelector?: ScopeSelector;
  objectSelector?: ScopeSelector;
  exclude: readonly Exclusion[];
}

/** A resource and the rules that match it, in the order in which they run. */
export interface Target extends Resource {
  rules: Rule[];
}
