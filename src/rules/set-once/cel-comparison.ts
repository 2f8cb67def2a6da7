import { formatPath, type Path } from '../../base/paths.js';
import { fieldsDiffer, formatted } from '../../cel/changes.js';
import { all, any, concat, list, type Expr, type Operand } from '../../cel/expression.js';
import { Field } from '../../cel/field.js';
import { matches } from '../../cel/values.js';
import { UNKNOWN_TYPE } from '../../kubernetes/field-type.js';
import type { Outcomes } from '../framework/cel-step.js';

/** What a denial says of a change, in the API server's own words. */
export const IMMUTABLE = 'field is immutable';

/** A check walks KEYS × limit keys, searches SEARCHED × limit characters, and reads the numbers in READ × limit. */
const [KEYS, SEARCHED, READ] = [3, 500, 20];
const [LARGE_DOUBLE, LARGE_NUMBER] = [String.raw`\d{16}\.`, String.raw`\d{16,19}(\.0{6})?`];
const [SHORTEST_LARGE_NUMBER, LONGEST_LARGE_NUMBER] = [16, 26];
/** A denial leaves out a longer key or value. */
const MAX_SHOWN = 80;

/** Compares the two versions of the value at one frozen path. This is `differencesOutside` in CEL. */
export class Comparison {
  /** The outcome for a change of the value as a whole. */
  readonly denial: Expr;

  constructor(
    private readonly path: Path,
    private readonly next: Field,
    private readonly outcomes: Outcomes,
    private readonly limit: number,
  ) {
    this.denial = outcomes.deny(invalidValue(formatPath(path), next.orNull, IMMUTABLE));
  }

  /** The outcome where all of the value is frozen. */
  whole(old: Field, next = this.next): Expr {
    return fieldsDiffer(old, next, 'same').choose(this.denial, this.#unlessRounded(old.orNull, next.orNull));
  }

  /** The outcome where some keys are free. An absent value is an empty map, or beside a list an empty list. */
  outside(freeKeys: readonly string[], stored: Field): Expr {
    const isEmptyList = (field: Field): Expr =>
      any(field.isSet.not, all(field.is('list'), field.value.size.is('==', 0)));
    const compare = (old: Field, next: Field): Expr => {
      const byKeys = old.map.bind('oldMap', (one) =>
        next.map.bind('newMap', (other) => this.#byKeys(one, other, freeKeys)),
      );
      const otherwise = all(isEmptyList(old), isEmptyList(next)).choose(
        this.outcomes.allow,
        this.whole(old, next),
      );
      return all(old.isOtherThan('map').not, next.isOtherThan('map').not).choose(byKeys, otherwise);
    };
    return stored.bind('before', (old) => this.next.bind('after', (next) => compare(old, next)));
  }

  #byKeys(old: Expr, next: Expr, freeKeys: readonly string[]): Expr {
    const maxKeys = this.limit * KEYS;
    const frozenKeys = (entries: Expr, test?: (key: Expr) => Expr): Expr =>
      entries
        .atMost(maxKeys)
        .each('filter', 'key', 'string', (key) => all(key.in(list(freeKeys)).not, test?.(key)));
    const altered = frozenKeys(old, (key) => old.maybe(key).differsFrom(next.maybe(key)));
    const added = frozenKeys(next, (key) => key.in(old).not);
    const ifSame = frozenKeys(old).bind('keys', (keys) => {
      const valuesIn = (entries: Expr): Expr => keys.each('map', 'key', 'string', (key) => entries.get(key));
      return this.#unlessRounded(valuesIn(old), valuesIn(next));
    });
    const outcome = concat('list', altered, added).bind('changed', (keys) => {
      const key = keys.get(0, 'string');
      const step = matches(key, /^[\w/:$-]+$/, MAX_SHOWN).choose(
        concat('string', '.', key.atMost(MAX_SHOWN)),
        concat('string', '[', shown(key), ']'),
      );
      const message = invalidValue(
        concat('string', formatPath(this.path), step),
        next.maybe(key).orValue(null),
        IMMUTABLE,
      );
      return keys.isLongerThan(0).choose(this.outcomes.deny(message), ifSame);
    });
    // A map that is too wide to walk may still be stored again as it is.
    const refusal = this.outcomes.refuse(`${formatPath(this.path)}: over ${maxKeys} keys`);
    const whole = old.differsFrom(next).choose(refusal, this.#unlessRounded(old, next, refusal));
    return any(old.isLongerThan(maxKeys), next.isLongerThan(maxKeys)).choose(whole, outcome);
  }

  /**
   * The outcome for two values that are equal to CEL. It rounds an integer to compare it with a double, so Kubernetes may
   * store them differently. Their texts tell: there a double has all its digits, and six decimals.
   */
  #unlessRounded(old: Expr, next: Expr, denial = this.denial): Expr {
    const { allow, isExact, refuse } = this.outcomes;
    if (this.next.schema.type !== 'dyn') return allow;
    if (!isExact) return formatted(old).differsFrom(formatted(next)).choose(denial, allow);
    const [searched, read] = [this.limit * SEARCHED, this.limit * READ];
    const refusal = refuse(
      `${formatPath(this.path)}: over ${read} characters, with a whole number that is written as a decimal`,
    );
    const differ = (pair: Expr): Expr => pair.get(0).differsFrom(pair.get(1));
    return list([old, next])
      .each('map', 'value', 'dyn', formatted)
      .bind('texts', (texts) => {
        const some = (test: (text: Expr) => Expr): Expr => texts.each('exists', 'text', 'string', test);
        const mayBeRounded = some((text) =>
          any(text.isLongerThan(searched), text.atMost(searched).call('matches', 'bool', LARGE_DOUBLE)),
        );
        const numbers = texts.each('map', 'text', 'string', (text) => largeNumbersIn(text, read));
        const byNumbers = some((text) => text.isLongerThan(read)).choose(
          refusal,
          numbers.bind('numbers', differ).choose(denial, allow),
        );
        return all(differ(texts), mayBeRounded).choose(byNumbers, allow);
      });
  }
}

/** The large numbers in a text as Kubernetes stores them: a double as its shortest decimal. Quantities are exact. */
function largeNumbersIn(text: Expr, maxLength: number): Expr {
  const found = text.atMost(maxLength).call('findAll', 'list', LARGE_NUMBER);
  return found.atMost(maxLength / SHORTEST_LARGE_NUMBER).each('map', 'number', 'string', (each) => {
    const number = each.atMost(LONGEST_LARGE_NUMBER);
    const shortest = number.passTo('double', 'double').passTo('string', 'string');
    return number.call('contains', 'bool', '.').choose(shortest, number).passTo('quantity', 'dyn');
  });
}

/** A denial in the webhook's words: `spec.size: Invalid value: "large": field is immutable`. */
export function invalidValue(field: Operand, value: Expr, problem: string): Expr {
  const text = value.bind('value', (each) =>
    Field.of(each, UNKNOWN_TYPE)
      .is('double')
      .choose(each.as('double').passTo('string', 'string'), shown(each)),
  );
  return concat('string', field, ': Invalid value: ', text, `: ${problem}`);
}

/** A value as JSON on one line, without the brackets that `formatted` adds. */
function shown(value: Expr): Expr {
  const maxLength = MAX_SHOWN + '[""]'.length;
  return formatted(value).bind('text', (text) =>
    text
      .isLongerThan(maxLength)
      .choose('...', text.atMost(maxLength).call('substring', 'string', 1, text.size.minus(1))),
  );
}
