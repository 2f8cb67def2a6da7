import { textOf, type JsonMap } from '../../base/json.js';
import { EVERY_ELEMENT, formatPath, parsePath, valueAt } from '../../base/paths.js';
import { LABELS } from '../../kubernetes/objects.js';
import type { SelectorExpression } from '../../kubernetes/selector-text.js';
import { matchOf, type FieldTerm, type SearchTerm } from './terms.js';
import { fieldToken, indexedWord, labelToken, MAX_WORD_LENGTH } from './tokens.js';
import type { Phrase } from './words.js';

/**
 * A query's terms and label selector, translated into lookups in the full-text index. Only `checks` contains raw user
 * input, and it never reaches SQL.
 */
export interface Criteria {
  phrases: Phrase[];
  /** An object must have at least one token from each inner list. */
  oneOf: string[][];
  noneOf: string[];
  /** Conditions that the index cannot decide. They are evaluated on each object that the index finds. */
  checks: Check[];
}

/** A condition that needs the object's JSON. It is plain data, so that it can be sent to a worker thread. */
export type Check =
  Phrase | { path: string; value: string } | { label: string; operator: 'Gt' | 'Lt'; bound: bigint };

/** Translates terms and a label selector into criteria. Returns `undefined` if no object can match. */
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

/** Checks whether the index alone can decide a term. It cannot tell list elements apart, and truncates long words. */
function isIndexed(term: SearchTerm): boolean {
  if ('field' in term) return term.field.every((step) => typeof step === 'string' || step === EVERY_ELEMENT);
  return term.words.every(({ length }) => length < MAX_WORD_LENGTH - 1);
}

/**
 * Returns the tokens that a match must have. For `a[name=x].b=y`, they show that some element has the name `x` and some
 * element has `b=y`, but not that these are the same element.
 */
function tokensFor({ field, value }: FieldTerm): string[] {
  const selectorTokens = field.flatMap((step, depth) =>
    typeof step === 'object' ? [fieldToken([...field.slice(0, depth + 1), step.key], step.text)] : [],
  );
  return [fieldToken(field, value), ...selectorTokens];
}

/** Compiles a check into a predicate on objects. */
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
