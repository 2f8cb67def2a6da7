import { allOf, bind } from '../../cel/writer.js';
import type { PathResolver } from '../../cel/places.js';
import type { Search } from '../../cel/search.js';
import { comparesTo, hasText } from '../../cel/values.js';
import type { FieldTest } from './when.js';

/** `holds` in CEL, for all the requirements as seen from one place. */
export function allHold(tests: readonly FieldTest[], here: PathResolver, search: Search): string {
  const { cel } = search;
  return allOf(
    tests.map(({ field, operator, values }) => {
      const isFound = search.some(here(field), (value) => {
        if (operator === 'Exists' || operator === 'DoesNotExist') return `${value}!=null`;
        if (operator === 'In' || operator === 'NotIn') return bind('x', value, hasText(cel, 'x', values));
        return bind('x', value, comparesTo(cel, 'x', operator === 'Gt' ? '>' : '<', values[0] ?? '0'));
      });
      return operator === 'DoesNotExist' || operator === 'NotIn' ? `!(${isFound})` : `(${isFound})`;
    }),
  );
}
