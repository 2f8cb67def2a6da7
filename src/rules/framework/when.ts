import { textOf, type Json } from '../../base/json.js';
import { valuesAt, type Path } from '../../base/paths.js';
import type { SettingsOf, SettingsReader } from './rule-type.js';
import { pathSchema } from './schema-parts.js';
import { valueWarning } from './wildcards.js';

/** The schema of `when`, and of other lists of requirements on fields. */
export const whenSchema = {
  type: 'array',
  default: [],
  description: 'Requirements that must all hold.',
  items: {
    type: 'object',
    additionalProperties: false,
    required: ['field', 'operator'],
    properties: {
      field: pathSchema,
      operator: {
        enum: ['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt'],
        description:
          'As in a label selector, and Gt and Lt for integers. Over several elements, In means some.',
      },
      values: { type: 'array', items: { type: ['string', 'number', 'boolean'] } },
    },
  },
} as const;

type Entry = SettingsOf<typeof whenSchema>[number];

/** One requirement on a field. Its values are compared as text. */
export interface FieldTest {
  field: Path;
  operator: Entry['operator'];
  values: readonly string[];
}

const INTEGER = /^-?\d{1,19}$/;

/** Parses and checks a list of requirements. `readPath` parses the `field` of each. */
export function readFieldTests(
  entries: readonly Entry[],
  at: Path,
  reader: SettingsReader,
  readPath = (text: string, key: Path): Path => reader.path(text, key, 'readList'),
): FieldTest[] {
  return entries.map(({ field, operator, values: given = [] }, index) => {
    const values = given.map(String);
    const problem = whyWrongValues(operator, values);
    if (problem !== undefined) reader.refuse([...at, index, 'values'], `${operator} ${problem}`);
    const path = readPath(field, [...at, index, 'field']);
    values.forEach((value, position) => {
      const warning = valueWarning(value, path);
      if (warning !== undefined) reader.warn([...at, index, 'values', position], warning);
    });
    return { field: path, operator, values };
  });
}

function whyWrongValues(operator: Entry['operator'], values: string[]): string | undefined {
  if (operator === 'In' || operator === 'NotIn') return values.length > 0 ? undefined : 'needs values';
  if (operator === 'Gt' || operator === 'Lt')
    return values.length === 1 && INTEGER.test(values[0] ?? '') ? undefined : 'needs one integer in values';
  return values.length > 0 ? 'takes no values' : undefined;
}

/** Checks whether an object meets a requirement. Pass `field` to test a path that is bound to one list element. */
export function fieldTestHolds(test: FieldTest, object: Json | undefined, field = test.field): boolean {
  const { operator, values } = test;
  const found = valuesAt(object, field);
  if (operator === 'Exists' || operator === 'DoesNotExist')
    return found.some((value) => value !== null) === (operator === 'Exists');
  const texts = found.map(textOf).filter((text) => text !== undefined);
  if (operator === 'In' || operator === 'NotIn')
    return texts.some((text) => values.includes(text)) === (operator === 'In');
  const bound = BigInt(values[0] ?? 0);
  return texts.some(
    (text) => INTEGER.test(text) && (operator === 'Gt' ? BigInt(text) > bound : BigInt(text) < bound),
  );
}
