import type { JsonMap } from '../base/json.js';
import type { Resource } from '../kubernetes/objects.js';
import type { Behaviour } from '../rules/framework/behaviour.js';
import type { Phase } from '../rules/framework/phase.js';
import type { RuleType } from '../rules/framework/rule-type.js';
import type { ScopeSelector } from './compile-selector.js';
import type { CommonSettings } from './rules-schema.js';

/** A loaded rule: its common keys, and what its type made of its settings. */
export interface Rule extends Behaviour, Omit<CommonSettings, keyof Selectors>, Selectors {
  /** The key of its type, such as `copyToLabels`. */
  type: string;
  phase: Phase;
  /** Its type's place in the running order. */
  stage: number;
  ruleType: RuleType;
  failurePolicy: 'Fail' | 'Ignore';
  /** The rule as it was written. */
  source: JsonMap;
}

/** The keys of a rule that select by labels. One that selects everything is absent. */
export interface Selectors {
  namespaceSelector?: ScopeSelector;
  objectSelector?: ScopeSelector;
}

/** A resource and its rules, in running order. */
export interface Target extends Resource {
  rules: Rule[];
}
