import { textOf, type JsonMap } from '../../base/json.js';
import { EVERY, valueAt, type Path } from '../../base/paths.js';
import { LABELS } from '../../kubernetes/objects.js';
import type { Expression } from '../../kubernetes/selector-text.js';
import { matchOf, type FieldTerm, type SearchTerm } from './terms.js';
import { fieldToken, indexedWord, labelToken, MAX_WORD_LENGTH } from './tokens.js';
import type { Phrase } from './words.js';

/** Terms and a selector as questions to the index. Nothing in it is a user's text: only words, and tokens. */
export interface Criteria {
  phrases: Phrase[];
  /** The object has at least one token of each. */
  oneOf: string[][];
  noneOf: string[];
  /** What the index cannot tell, and is asked of each object that it finds. */
  checks: ((object: JsonMap) => boolean)[];
}

/** Nothing, if no object can match. */
export function criteriaFor(
  terms: readonly SearchTerm[],
  selector: readonly Expression[],
): Criteria | undefined {
  const criteria: Criteria = { phrases: [], oneOf: [], noneOf: [], checks: [] };
  for (const term of terms) {
    if ('field' in term) criteria.oneOf.push(...tokensFor(term).map((token) => [token]));
    else if (term.words.length === 0) return undefined;
    else criteria.phrases.push({ ...term, words: term.words.map(indexedWord) });
    if (!isIndexed(term)) criteria.checks.push((object) => matchOf(object, term) !== undefined);
  }
  for (const { key, operator, values } of selector) {
    const isComparison = operator === 'Gt' || operator === 'Lt';
    const tokens =
      values && !isComparison
        ? values.map((value) => fieldToken([...LABELS, key], value))
        : [labelToken(key)];
    if (operator === 'NotIn' || operator === 'DoesNotExist') criteria.noneOf.push(...tokens);
    else criteria.oneOf.push(tokens);
    if (isComparison) criteria.checks.push(comparing([...LABELS, key], operator, BigInt(values?.[0] ?? 0)));
  }
  return criteria;
}

function isIndexed(term: SearchTerm): boolean {
  if ('field' in term) return term.field.every((step) => typeof step === 'string' || step === EVERY);
  return term.words.every(({ length }) => length < MAX_WORD_LENGTH - 1);
}

/** For `a[name=x].b=y`, some element has that name, and some that value. */
function tokensFor({ field, value }: FieldTerm): string[] {
  const picks = field.flatMap((step, depth) =>
    typeof step === 'object' ? [fieldToken([...field.slice(0, depth + 1), step.key], step.text)] : [],
  );
  return [fieldToken(field, value), ...picks];
}

function comparing(label: Path, operator: 'Gt' | 'Lt', bound: bigint): (object: JsonMap) => boolean {
  return (object) => {
    const text = textOf(valueAt(object, label)) ?? '';
    if (!/^\d+$/.test(text) || BigInt(text) >= 2n ** 63n) return false;
    return operator === 'Gt' ? BigInt(text) > bound : BigInt(text) < bound;
  };
}
