import { isMap, type Json } from '../base/json.js';
import { LABEL_VALUE_PATTERN, MAX_LABEL_LENGTH } from '../kubernetes/labels.js';
import { MAX_QUANTITY_LENGTH, QUANTITY_PATTERN } from '../kubernetes/quantity.js';
import { all, any, list, map, of, TRUE, type Expr } from './expression.js';
import type { Field } from './field.js';
import type { Scalar } from './node.js';

// Compares a field with a value from the rules, with the same result as the engine.

/** A value from the rules, as CEL. */
export function constant(value: Json): Expr {
  if (Array.isArray(value)) return list(value.map(constant));
  return isMap(value)
    ? map(...Object.entries(value).map(([key, child]): [string, Expr] => [key, constant(child)]))
    : of(value);
}

/** Whether a value holds a number past 2^53. CEL rounds one to compare it, and a policy's patch makes it a string. */
export function holdsLargeNumber(value: Json): boolean {
  if (typeof value === 'object') return Object.values(value ?? {}).some(holdsLargeNumber);
  return typeof value !== 'string' && Math.abs(Number(value)) > Number.MAX_SAFE_INTEGER;
}

/** Whether a field equals a constant or, with `includes`, has all the constant's keys and values at any depth. */
export function matchesConstant(field: Field, wanted: Json, how: 'equals' | 'includes'): Expr {
  if (wanted === null) return how === 'equals' ? all(field.exists, field.isSet.not) : TRUE;
  if (typeof wanted !== 'object')
    return holdsLargeNumber(wanted) ? isLarge(field, of(wanted)) : field.isOneOf([wanted]);
  const isList = Array.isArray(wanted);
  const parts = Object.entries(wanted);
  return all(
    field.is(isList ? 'list' : 'map'),
    (isList || how === 'equals') && field.value.size.is('==', parts.length),
    ...parts.map(([key, part]) => matchesConstant(field.at(isList ? Number(key) : key), part, how)),
  );
}

function isLarge(field: Field, number: Expr): Expr {
  return all(field.is(number.type), field.value.in(list([number])));
}

/** Whether a field is a scalar whose text is one of these. */
export function hasText(field: Field, texts: readonly string[]): Expr {
  const numbers = texts
    .map(Number)
    .filter((value) => Number.isFinite(value) && texts.includes(String(value)));
  const booleans = [true, false].filter((value) => texts.includes(String(value)));
  const integers = texts.filter((text) => /^-?[1-9]\d*$/.test(text)).map((text) => of(BigInt(text)));
  const small: NonNullable<Scalar>[] = [
    ...texts,
    ...booleans,
    ...numbers.filter((each) => !holdsLargeNumber(each)),
  ];
  // A large double has the text of an integer too, if that is its shortest spelling.
  const large = [
    ...integers.filter(({ type }) => type === 'int'),
    ...numbers.map((each) => of(each).as('double')),
  ];
  return any(
    field.isOneOf(small),
    ...large.map((each) => holdsLargeNumber(each.value ?? 0) && isLarge(field, each)),
  );
}

const LONGEST_INTEGER = 20;

/** Whether a field, as text, is an integer that is greater or less than a bound. */
export function comparesTo(field: Field, operator: '>' | '<', bound: string): Expr {
  if (field.schema.type === 'int' && !holdsLargeNumber(BigInt(bound)))
    return all(field.isSet, field.value.is(operator, BigInt(bound)));
  return field.bind('value', (each) => {
    const [text, number] = [
      each.value.passTo('string', 'string').atMost(LONGEST_INTEGER),
      each.value.as('double'),
    ];
    const hasNoFraction = any(isWithin(number, 1e16).not, isWhole(number, 1e16));
    const isDigits = all(
      each.is('double').not,
      each.isScalar,
      matches(text, /^-?[0-9]{1,19}$/, LONGEST_INTEGER),
    );
    // Quantities are exact past the range of an int.
    const isInteger = any(all(each.is('double'), isWithin(number, 1e19), hasNoFraction), isDigits);
    return all(isInteger, orderOf(text, bound).is(operator, 0));
  });
}

/** Whether a field is a quantity, such as `500m` or `3`, that is greater or less than a bound. */
export function quantityComparesTo(field: Field, operator: '>' | '<', bound: string): Expr {
  return field.text.bind('text', (text) =>
    all(
      matches(text, QUANTITY_PATTERN, MAX_QUANTITY_LENGTH),
      orderOf(text.atMost(MAX_QUANTITY_LENGTH), bound).is(operator, 0),
    ),
  );
}

function orderOf(text: Expr, bound: string): Expr {
  return text.passTo('quantity', 'dyn').call('compareTo', 'int', of(bound).passTo('quantity', 'dyn'));
}

function isWithin(number: Expr, end: number): Expr {
  return all(number.is('>', of(-end).as('double')), number.is('<', of(end).as('double')));
}

/** Whether a double is a whole number between `-end` and `end`, which must fit an int. */
export function isWhole(number: Expr, end: number): Expr {
  return all(isWithin(number, end), number.passTo('int', 'int').passTo('double', 'double').is('==', number));
}

/** Whether a text has at most `maxLength` characters, and matches a pattern that RE2 reads as JavaScript does. */
export function matches(text: Expr, pattern: RegExp, maxLength: number): Expr {
  return all(
    text.isLongerThan(maxLength).not,
    text.atMost(maxLength).call('matches', 'bool', pattern.source),
  );
}

/** Whether a text is a label value other than "". */
export function isLabelText(text: Expr): Expr {
  return matches(text, LABEL_VALUE_PATTERN, MAX_LABEL_LENGTH);
}

/** Whether a field is a double that CEL spells in another way than JSON does. */
export function hasOtherSpelling(field: Field): Expr {
  return all(
    field.is('double'),
    field.value.as('double').passTo('string', 'string').call('matches', 'bool', 'e|^-0$'),
  );
}
