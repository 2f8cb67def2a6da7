import { globMatcher, globToPattern } from '../base/glob.js';
import { all, any, list, TRUE, type Expr } from './expression.js';
import type { Field } from './field.js';
import { isWhole } from './values.js';

// `globMatcher` in CEL.

/** Whether a text fits any of some globs. The common shapes need no regular expression, and so cost less. */
export function fitsGlobs(text: Expr, globs: readonly string[]): Expr {
  const [exact, others]: [string[], string[]] = [[], []];
  const terms = globs.map((glob) => {
    if (/^\*+$/.test(glob)) return TRUE;
    if (glob === '?*') return text.with({ needsGuard: false }).is('!=', '');
    if (/^[^*?]+\*$/.test(glob)) return text.call('startsWith', 'bool', glob.slice(0, -1));
    if (/^\*[^*?]+$/.test(glob)) return text.call('endsWith', 'bool', glob.slice(1));
    if (/^\*[^*?]+\*$/.test(glob)) return text.call('contains', 'bool', glob.slice(1, -1));
    (/[*?]/.test(glob) ? others : exact).push(glob);
    return undefined;
  });
  const [only] = exact.length === 1 ? exact : [];
  const whole = text.with({ needsGuard: false });
  return any(
    only === undefined ? whole.in(list(exact)) : whole.is('==', only),
    ...terms,
    others.length > 0 && text.call('matches', 'bool', `(?s)^(${others.map(globToPattern).join('|')})$`),
  );
}

/** Whether a field is a string, a boolean or a whole number that fits any of some globs. */
export function fieldFitsGlobs(field: Field, globs: readonly string[], maxLength: number): Expr {
  const fits = (isText: Expr, text: Expr): Expr =>
    all(globMatcher(globs)('') && isText, fitsGlobs(text.limited(maxLength), globs));
  if (field.schema.type !== 'dyn') return fits(field.isScalar, field.text);
  return field.bind('value', (each) => {
    // CEL spells a double with an exponent, where JSON has digits.
    const number = each.value.as('double');
    const digits = isWhole(number, 2 ** 53).choose(
      number.passTo('int', 'int').passTo('string', 'string'),
      '',
    );
    const isText = all(each.isScalar, any(each.is('double').not, isWhole(number, 2 ** 53)));
    return each
      .is('double')
      .choose(digits, each.text)
      .bind('text', (text) => fits(isText, text));
  });
}
