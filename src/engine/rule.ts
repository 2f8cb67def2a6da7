import type { JsonMap } from '../base/json.js';
import type { Resource } from '../kubernetes/objects.js';
import type { Behaviour } from '../rules/framework/behaviour.js';
import type { Phase } from '../rules/framework/phase.js';
import type { RuleType } from '../rules/framework/rule-type.js';
import type { ScopeSelector } from './compile-selector.js';
import type { CommonSettings } from './rules-schema.js';

/** A loaded rule: the settings common to all rules, plus the behaviour that its type compiled. */
export interface Rule extends Behaviour, Omit<CommonSettings, keyof Selectors>, Selectors {
  /** The key of the rule's type, such as `copyToLabels`. */
  type: string;
  phase: Phase;
  /** The index of the rule's type in `RULE_TYPES`. Lower stages run first. */
  stage: number;
  ruleType: RuleType;
  failurePolicy: 'Fail' | 'Ignore';
  /** The rule as written in its file, without defaults. */
  source: JsonMap;
}

/** A rule's label selectors. A selector that matches everything is left `undefined`. */
export interface Selectors {
  namespaceSelector?: ScopeSelector;
  objectSelector?: ScopeSelector;
}

/** A resource and the rules that match it, in the order in which they run. */
export interface Target extends Resource {
  rules: Rule[];
}
