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
  /** The same for selectors that ask the same, however they are written. */
  id: string;
  requirements: readonly Requirement[];
  matches: LabelMatcher['matches'];
}

/** Reads a selector that has passed its schema. One that selects everything gives nothing. */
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
