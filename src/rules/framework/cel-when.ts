import { all, type Expr } from '../../cel/expression.js';
import { comparesTo, hasText } from '../../cel/values.js';
import type { View } from '../../cel/view.js';
import type { FieldTest } from './when.js';

/** Whether an object meets all the requirements. This is `fieldTestHolds` in CEL. */
export function allHold(tests: readonly FieldTest[], object: View): Expr {
  const terms = tests.map(({ field: path, operator, values }) => {
    const isFound = object.some(path, (field) => {
      if (operator === 'Exists' || operator === 'DoesNotExist') return field.isSet;
      if (operator === 'In' || operator === 'NotIn') return hasText(field, values);
      return comparesTo(field, operator === 'Gt' ? '>' : '<', values[0] ?? '0');
    });
    return operator === 'DoesNotExist' || operator === 'NotIn' ? isFound.not : isFound;
  });
  return all(...terms);
}
