import { all, type Expr } from '../../cel/expression.js';
import type { Field } from '../../cel/field.js';
import { fieldFitsGlobs } from '../../cel/globs.js';
import { comparesTo, hasText, quantityComparesTo } from '../../cel/values.js';
import type { View } from '../../cel/view.js';
import { isNegative, type FieldTest } from './when.js';

/** The longest text that CEL compares with a glob, unless the caller allows more. It has room for any image name. */
export const MAX_GLOB_TEXT = 1024;

/** Whether an object meets all the requirements. This is `fieldTestHolds` in CEL. */
export function allHold(tests: readonly FieldTest[], object: View, maxText = MAX_GLOB_TEXT): Expr {
  const terms = tests.map((test) => {
    const isFound = object.some(test.field, (field) => finds(test, field, object.limit, maxText));
    return isNegative(test.operator) ? isFound.not : isFound;
  });
  return all(...terms);
}

function finds(
  { operator, values, isForIntegers }: FieldTest,
  field: Field,
  limit: number,
  maxText: number,
): Expr {
  switch (operator) {
    case 'Exists':
    case 'DoesNotExist':
      return field.isSet;
    case 'In':
    case 'NotIn':
      return hasText(field, values);
    case 'Contains':
      return field.some(limit, 'element', (element) => hasText(element, values));
    case 'Matches':
    case 'NotMatches':
      return fieldFitsGlobs(field, values, maxText);
    default:
      return (isForIntegers ? comparesTo : quantityComparesTo)(
        field,
        operator === 'Gt' ? '>' : '<',
        values[0] ?? '0',
      );
  }
}
