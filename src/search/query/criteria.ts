import { textOf, type JsonMap } from '../../base/json.js';
import { EVERY_ELEMENT, formatPath, parsePath, valueAt } from '../../base/paths.js';
import { LABELS } from '../../kubernetes/objects.js';
import type { SelectorExpression } from '../../kubernetes/selector-text.js';
import { matchOf, type FieldTerm, type SearchTerm } from './terms.js';
import { fieldToken, indexedWord, labelToken, MAX_WORD_LENGTH } from './tokens.js';
import type { Phrase } from './words.js';

/** Terms and a selector as questions to the index. Only the checks hold a user's text, and they never reach SQL. */
export interface Criteria {
  phrases: Phrase[];
  /** The object has at least one token of each. */
  oneOf: string[][];
  noneOf: string[];
  /** What the index cannot tell, and is asked of each object that it finds. */
  checks: Check[];
}

/** A test that must read the object. It is plain data, so that it can be sent to another thread. */
export type Check =
  Phrase | { path: string; value: string } | { label: string; operator: 'Gt' | 'Lt'; bound: bigint };

/** Nothing, if no object can match. */
export function criteriaFor(
  terms: readonly SearchTerm[],
  selector: readonly SelectorExpression[],
): Criteria | undefined {
  const criteria: Criteria = { phrases: [], oneOf: [], noneOf: [], checks: [] };
  for (const term of terms) {
    if ('field' in term) criteria.oneOf.push(...tokensFor(term).map((token) => [token]));
    else if (term.words.length === 0) return undefined;
    else criteria.phrases.push({ ...term, words: term.words.map(indexedWord) });
    if (!isIndexed(term))
      criteria.checks.push('field' in term ? { path: formatPath(term.field), value: term.value } : term);
  }
  for (const { key, operator, values } of selector) {
    const isComparison = operator === 'Gt' || operator === 'Lt';
    const tokens =
      values && !isComparison
        ? values.map((value) => fieldToken([...LABELS, key], value))
        : [labelToken(key)];
    if (operator === 'NotIn' || operator === 'DoesNotExist') criteria.noneOf.push(...tokens);
    else criteria.oneOf.push(tokens);
    if (isComparison) criteria.checks.push({ label: key, operator, bound: BigInt(values?.[0] ?? 0) });
  }
  return criteria;
}

function isIndexed(term: SearchTerm): boolean {
  if ('field' in term) return term.field.every((step) => typeof step === 'string' || step === EVERY_ELEMENT);
  return term.words.every(({ length }) => length < MAX_WORD_LENGTH - 1);
}

/** For `a[name=x].b=y`, some element has that name, and some that value. */
function tokensFor({ field, value }: FieldTerm): string[] {
  const selectorTokens = field.flatMap((step, depth) =>
    typeof step === 'object' ? [fieldToken([...field.slice(0, depth + 1), step.key], step.text)] : [],
  );
  return [fieldToken(field, value), ...selectorTokens];
}

/** The function that says whether an object passes a check. */
export function predicateFor(check: Check): (object: JsonMap) => boolean {
  if (!('label' in check)) {
    const term = 'path' in check ? { field: parsePath(check.path), value: check.value } : check;
    return (object) => matchOf(object, term) !== undefined;
  }
  const { label, operator, bound } = check;
  return (object) => {
    const text = textOf(valueAt(object, [...LABELS, label])) ?? '';
    if (!/^\d+$/.test(text) || BigInt(text) >= 2n ** 63n) return false;
    return operator === 'Gt' ? BigInt(text) > bound : BigInt(text) < bound;
  };
}
