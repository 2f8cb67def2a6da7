import { commonPrefixLength } from '../../base/elements.js';
import { globMatcher } from '../../base/glob.js';
import type { Json } from '../../base/json.js';
import { EVERY_ELEMENT, valuesAt, type Path } from '../../base/paths.js';
import { parseQuantity } from '../../kubernetes/quantity.js';
import type { SettingsOf, SettingsReader } from './rule-type.js';
import { pathSchema } from './schema-parts.js';
import { valueWarning } from './wildcards.js';

/** The schema of one test of a field. */
export const fieldTestSchema = {
  type: 'object',
  additionalProperties: false,
  required: ['field', 'operator'],
  properties: {
    field: pathSchema,
    operator: {
      enum: ['In', 'NotIn', 'Exists', 'DoesNotExist', 'Matches', 'NotMatches', 'Contains', 'Gt', 'Lt'],
      description:
        'As in a label selector. Matches takes globs, Contains looks in a list, and Gt and Lt compare numbers and quantities.',
    },
    values: { type: 'array', items: { type: ['string', 'number', 'boolean'] } },
  },
} as const;

/** The schema of `when` and `where`. */
export const whenSchema = {
  type: 'array',
  default: [],
  description: 'Requirements that must all hold. Over several elements, In means some, and NotIn none.',
  items: fieldTestSchema,
} as const;

type Entry = SettingsOf<typeof fieldTestSchema>;
type Operator = Entry['operator'];

/** One requirement on a field. Its values are compared as text. */
export interface FieldTest {
  field: Path;
  operator: Operator;
  values: readonly string[];
  /** For `Gt` and `Lt`: only an integer compares, and no other quantity. */
  isForIntegers: boolean;
  /** Whether a value is one that the operator looks for. A negative operator holds where it finds none. */
  finds: (value: Json) => boolean;
}

const INTEGER = /^-?\d{1,19}$/;

/** Checks whether an operator holds where its positive form does not, and so for an absent field. */
export function isNegative(operator: Operator): boolean {
  return operator === 'NotIn' || operator === 'DoesNotExist' || operator === 'NotMatches';
}

/** Builds a test. In `when` and `where` a whole-number bound compares with integers only, which `require` turns off. */
export function fieldTest(
  field: Path,
  operator: Operator,
  values: readonly string[] = [],
  isForIntegers = INTEGER.test(values[0] ?? ''),
): FieldTest {
  return { field, operator, values, isForIntegers, finds: finderFor(operator, values, isForIntegers) };
}

function finderFor(
  operator: Operator,
  values: readonly string[],
  isForIntegers: boolean,
): FieldTest['finds'] {
  const byText = (test: (text: string) => boolean) => (value: Json) =>
    typeof value !== 'object' && test(String(value));
  const isListed = byText((text) => values.includes(text));
  switch (operator) {
    case 'Exists':
    case 'DoesNotExist':
      return (value) => value !== null;
    case 'In':
    case 'NotIn':
      return isListed;
    case 'Contains':
      return (value) => Array.isArray(value) && value.some(isListed);
    case 'Matches':
    case 'NotMatches': {
      const fits = byText(globMatcher(values));
      // A fraction has no one spelling, so it fits no glob.
      return (value) => (typeof value !== 'number' || Number.isSafeInteger(value)) && fits(value);
    }
    default: {
      const bound = parseQuantity(values[0] ?? '') ?? 0n;
      return byText((text) => {
        const quantity = isForIntegers && !INTEGER.test(text) ? undefined : parseQuantity(text);
        return quantity !== undefined && (operator === 'Gt' ? quantity > bound : quantity < bound);
      });
    }
  }
}

/** Parses and checks a list of requirements. `readPath` parses the `field` of each. */
export function readFieldTests(
  entries: readonly Entry[],
  at: Path,
  reader: SettingsReader,
  readPath = (text: string, key: Path): Path => reader.path(text, key, 'readList'),
): FieldTest[] {
  return entries.map((entry, index) => readFieldTest(entry, [...at, index], reader, readPath));
}

/** Parses and checks one requirement. */
export function readFieldTest(
  { field, operator, values: given = [] }: Entry,
  at: Path,
  reader: SettingsReader,
  readPath = (text: string, key: Path): Path => reader.path(text, key, 'readList'),
): FieldTest {
  const values = given.map(String);
  const problem = whyWrongValues(operator, values);
  if (problem !== undefined) reader.refuse([...at, 'values'], `${operator} ${problem}`);
  const path = readPath(field, [...at, 'field']);
  values.forEach((value, position) => {
    const warning = operator.endsWith('Matches') ? undefined : valueWarning(value, path);
    if (warning !== undefined) reader.warn([...at, 'values', position], warning);
  });
  return fieldTest(path, operator, values);
}

function whyWrongValues(operator: Operator, values: string[]): string | undefined {
  if (operator === 'Exists' || operator === 'DoesNotExist')
    return values.length > 0 ? 'takes no values' : undefined;
  if (operator !== 'Gt' && operator !== 'Lt') return values.length > 0 ? undefined : 'needs values';
  return values.length === 1 && parseQuantity(values[0] ?? '') !== undefined
    ? undefined
    : 'needs one integer or quantity in values, such as 3, 500m or 2Gi';
}

/** Returns the path of the scalars that a test compares. For `Contains`, those are the elements of its list. */
export function comparedPath({ field, operator }: FieldTest): Path {
  return operator === 'Contains' ? [...field, EVERY_ELEMENT] : field;
}

/** Checks whether an object meets a requirement. Pass `field` to test a path that is bound to one list element. */
export function fieldTestHolds(test: FieldTest, object: Json | undefined, field = test.field): boolean {
  return valuesAt(object, field).some(test.finds) !== isNegative(test.operator);
}

/**
 * Returns a function that checks whether all of a `when` holds at a place of `field`. A test's result is kept while the
 * places are in the same element of its path, or a test that searches a long list would take quadratic time.
 */
export function whenTester(
  when: readonly FieldTest[],
  field: Path,
  object: Json | undefined,
): (place: Path) => boolean {
  const tests = when.map((test) => ({
    test,
    shared: commonPrefixLength(test.field, field),
    place: undefined as Path | undefined,
    holds: false,
  }));
  return (place) =>
    tests.every((each) => {
      const { test, shared } = each;
      if (!each.place || commonPrefixLength(each.place, place) < shared)
        each.holds = fieldTestHolds(test, object, [...place.slice(0, shared), ...test.field.slice(shared)]);
      each.place = place;
      return each.holds;
    });
}
