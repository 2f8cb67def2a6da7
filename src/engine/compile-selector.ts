import { catchInputError } from '../base/errors.js';
import type { Json } from '../base/json.js';
import { quote } from '../base/text.js';
import { isLabelKey, isLabelValue, LABEL_VALUE_HINT } from '../kubernetes/labels.js';
import { hexDigest } from '../kubernetes/names.js';
import {
  isEmptySelector,
  selectorMatcher,
  toMatchExpressions,
  type LabelMatcher,
  type Requirement,
} from '../kubernetes/selectors.js';

/** A rule's `namespaceSelector` or `objectSelector`. */
export interface ScopeSelector {
  /** A hash of the normalized requirements, so equivalent selectors share an ID however they are written. */
  id: string;
  requirements: readonly Requirement[];
  matches: LabelMatcher['matches'];
}

/** Compiles a selector that has passed its schema. Returns `undefined` if it selects everything or cannot be parsed. */
export function compileSelector(
  source: Json | undefined,
  refuse: (problem: string) => void,
): ScopeSelector | undefined {
  if (isEmptySelector(source)) return undefined;
  const matcher = catchInputError(() => selectorMatcher(source), refuse);
  if (!matcher) return undefined;
  const { matches, requirements } = matcher;
  for (const { key, values = [] } of requirements) {
    if (!isLabelKey(key)) refuse(`${quote(key)} is not a label key`);
    for (const value of values)
      if (typeof value !== 'string' || !isLabelValue(value))
        refuse(`${quote(value)} is not a label value: use ${LABEL_VALUE_HINT}`);
  }
  const id = hexDigest('sha256', JSON.stringify(toMatchExpressions(requirements))).slice(0, 12);
  return { id, requirements, matches };
}
