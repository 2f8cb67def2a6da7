import { InputError } from '../base/errors.js';
import { isInt64, textOf } from '../base/json.js';
import { quote } from '../base/text.js';
import { isLabelKey, isLabelValue } from './labels.js';
import { selectorMatcher, type LabelMatcher, type Requirement } from './selectors.js';

/** Matches one requirement, up to the next comma outside parentheses. */
const TERM = /((?:[^,()]|\([^()]*\))*)(,|$)/y;
const KEY = String.raw`([^\s!=<>(),]+)`;
const PRESENCE = new RegExp(String.raw`^(!?)\s*${KEY}$`);
const COMPARISON = new RegExp(String.raw`^${KEY}(?:\s*(==?|!=|>|<)([^=]*)|\s+(in|notin)\s*\(([^()]*)\))$`);
const OTHER_SPACE = /[^\S \t\r\n]/;
/**
 * Matches a value list such as `(a,,)`, which Kubernetes rejects: its parser consumes consecutive commas in pairs, and
 * then expects a value.
 */
const PAIRED_LAST_COMMAS = /[^\s,]\s*(,\s*,\s*)+\)$/;
const MAX_LENGTH = 4096;

/** Compiles a selector in `kubectl -l` syntax, such as `a=b,c!=d,e in (f,g),!h`. An empty selector is an error. */
export function selectorTextMatcher(text: string): LabelMatcher {
  return selectorMatcher({ matchExpressions: parseSelectorExpressions(text) });
}

/** One requirement of a selector. `Gt` and `Lt` (`a>1` and `a<1`) exist only in the string syntax. */
export type SelectorExpression = {
  key: string;
  operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist' | 'Gt' | 'Lt';
  values?: string[];
};

const OPERATORS: Record<string, SelectorExpression['operator']> = {
  '!=': 'NotIn',
  notin: 'NotIn',
  '>': 'Gt',
  '<': 'Lt',
};

/** Parses a selector in `kubectl -l` syntax into its requirements. Throws `InputError` if it is invalid. */
export function parseSelectorExpressions(text: string): SelectorExpression[] {
  if (text.length > MAX_LENGTH) throw new InputError(`it has more than ${MAX_LENGTH} characters`);
  if (OTHER_SPACE.test(text)) throw new InputError('it has a space that Kubernetes takes for a letter');
  const matchExpressions: SelectorExpression[] = [];
  TERM.lastIndex = 0;
  for (let more = true; more;) {
    const [, term, comma] = TERM.exec(text) ?? [];
    if (term === undefined) throw new InputError('its parentheses do not pair up');
    matchExpressions.push(parseExpression(term.trim()));
    more = comma === ',';
  }
  return matchExpressions;
}

function parseExpression(term: string): SelectorExpression {
  const [, not, bareKey] = PRESENCE.exec(term) ?? [];
  if (bareKey !== undefined && isLabelKey(bareKey))
    return { key: bareKey, operator: not === '!' ? 'DoesNotExist' : 'Exists' };
  const [, key = '', sign, value = '', word, list] = COMPARISON.exec(term) ?? [];
  const values = (list ?? value).split(',').map((item) => item.trim());
  const operator = OPERATORS[sign ?? word ?? ''] ?? 'In';
  if (
    !isLabelKey(key) ||
    PAIRED_LAST_COMMAS.test(term) ||
    !values.every((each) => isValidOperand(each, operator))
  )
    throw new InputError(`${quote(term)} is not a requirement such as key=value`);
  return { key, operator, values };
}

function isValidOperand(value: string, operator: SelectorExpression['operator']): boolean {
  const isBound = operator === 'Gt' || operator === 'Lt';
  return isLabelValue(value) && (!isBound || (/^\d+$/.test(value) && isInt64(BigInt(value))));
}

/** Formats requirements as a selector string, which `selectorTextMatcher` and the API server can parse. */
export function formatSelector(requirements: readonly Requirement[]): string {
  const terms = requirements.map(({ key, values, negated }) => {
    if (!values) return negated ? `!${key}` : key;
    const list = [...values].map(textOf).join();
    if (values.size === 1) return `${key}${negated ? '!=' : '='}${list}`;
    return `${key} ${negated ? 'notin' : 'in'} (${list})`;
  });
  return terms.join();
}
