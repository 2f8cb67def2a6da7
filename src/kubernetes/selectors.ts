import type { V1LabelSelectorRequirement } from '@kubernetes/client-node';
import { InputError } from '../base/errors.js';
import { isMap, isUnset, getOwn, type Json, type JsonMap } from '../base/json.js';
import { listAt, stringAt } from '../base/paths.js';
import { quote } from '../base/text.js';
import { isLabelKey, isLabelValue } from './labels.js';

/** A compiled label selector. */
export interface LabelMatcher {
  matches: (labels: Readonly<JsonMap>) => boolean;
  /** The labels that every matching object must have, as `key=value`. An index can use them to narrow a search. */
  required: string[];
  requirements: readonly Requirement[];
}

/** Requires a label to have one of `values`. If `negated`, the label must be absent or have none of them. */
export interface Requirement {
  key: string;
  /** If absent, any value matches, as for `Exists` and `DoesNotExist`. */
  values?: ReadonlySet<Json>;
  negated: boolean;
}

/** Bounds the time that picking a class takes, since every requirement is tested against every class. */
const MAX_REQUIREMENTS = 100;

/** Parses `a=b,c=d` into a label selector with `matchLabels`. */
export function parseEqualitySelector(text: string): JsonMap {
  const labels = new Map<string, string>();
  for (const term of text.split(',')) {
    const [key = '', value, ...extra] = term.split(/==?/).map((part) => part.trim());
    if (value === undefined || extra.length > 0 || !isLabelKey(key) || !isLabelValue(value)) {
      throw new InputError(`${quote(term)} is not a label written as key=value`);
    }
    if (labels.has(key)) throw new InputError(`${quote(key)} is given twice`);
    labels.set(key, value);
  }
  return { matchLabels: Object.fromEntries(labels) };
}

/** Checks whether a selector is unset, or has nothing but empty `matchLabels` and `matchExpressions`. */
export function isEmptySelector(selector: Json | undefined): boolean {
  if (!isMap(selector)) return isUnset(selector);
  return Object.entries(selector).every(
    ([key, part]) =>
      (key === 'matchLabels' || key === 'matchExpressions') &&
      typeof part === 'object' &&
      Object.keys(part ?? {}).length === 0,
  );
}

/** Compiles a label selector, or throws `InputError`. A flat map of strings is treated as `matchLabels`. */
export function selectorMatcher(selector: Json | undefined): LabelMatcher {
  const requirements = requirementsOf(selector);
  if (requirements.length > MAX_REQUIREMENTS)
    throw new InputError(`it has more than ${MAX_REQUIREMENTS} requirements`);
  return {
    requirements,
    matches: (labels) =>
      requirements.every(({ key, values, negated }) => {
        const value = getOwn(labels, key);
        return (value !== undefined && (values?.has(value) ?? true)) !== negated;
      }),
    required: requirements.flatMap(({ key, values = [], negated }) => {
      const [only, other] = values;
      return !negated && typeof only === 'string' && other === undefined ? [`${key}=${only}`] : [];
    }),
  };
}

function requirementsOf(selector: Json | undefined): Requirement[] {
  if (!isMap(selector)) throw new InputError('it is not a map');
  if (Object.values(selector).every((value) => typeof value === 'string'))
    return equalityRequirements(selector);
  const labels = selector.matchLabels ?? {};
  const expressions = selector.matchExpressions ?? [];
  if (!isMap(labels) || !Array.isArray(expressions)) {
    throw new InputError('matchLabels must be a map and matchExpressions a list');
  }
  const requirements = [...equalityRequirements(labels), ...expressions.map(requirementOf)];
  if (requirements.length === 0) throw new InputError('it has neither matchLabels nor matchExpressions');
  return requirements;
}

function equalityRequirements(labels: JsonMap): Requirement[] {
  return Object.entries(labels).map(([key, value]) => {
    if (typeof value !== 'string') throw new InputError(`the value of ${quote(key)} is not a string`);
    return { key, values: new Set([value]), negated: false };
  });
}

function requirementOf(expression: Json): Requirement {
  const key = stringAt(expression, ['key']);
  const operator = stringAt(expression, ['operator']);
  const values = listAt(expression, ['values']);
  if (!isLabelKey(key)) throw new InputError(`${quote(key)} is not a label key`);
  if (operator === 'In' || operator === 'NotIn') {
    if (values.length === 0) throw new InputError(`${operator} needs values`);
    return { key, values: new Set(values), negated: operator === 'NotIn' };
  }
  if (operator === 'Exists' || operator === 'DoesNotExist') {
    if (values.length > 0) throw new InputError(`${operator} takes no values`);
    return { key, negated: operator === 'DoesNotExist' };
  }
  throw new InputError(`${quote(operator)} is not In, NotIn, Exists or DoesNotExist`);
}

/**
 * Converts requirements to `matchExpressions` in a canonical order. Their values must be strings.
 *
 * @internal So that the package's declarations do not import the client's.
 */
export function toMatchExpressions(requirements: readonly Requirement[]): V1LabelSelectorRequirement[] {
  const expressions = requirements.map(({ key, values, negated }): V1LabelSelectorRequirement => {
    if (!values) return { key, operator: negated ? 'DoesNotExist' : 'Exists' };
    return { key, operator: negated ? 'NotIn' : 'In', values: [...values].sort() as string[] };
  });
  return expressions.sort((left, right) => (JSON.stringify(left) < JSON.stringify(right) ? -1 : 1));
}

/** Checks whether the requirements conflict, so that no set of labels can match. */
export function isContradictory(requirements: readonly Requirement[]): boolean {
  return requirements.some((wanted) => {
    if (wanted.negated) return false;
    const onKey = requirements.filter(({ key }) => key === wanted.key);
    if (!wanted.values) return onKey.some(({ negated, values }) => negated && !values);
    const isAllowed = (value: Json): boolean =>
      onKey.every(({ values, negated }) => (values?.has(value) ?? true) !== negated);
    return ![...wanted.values].some(isAllowed);
  });
}
