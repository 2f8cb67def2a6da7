import { STRING_TYPE, UNKNOWN_TYPE, type FieldType } from '../kubernetes/field-type.js';
import { all, any, Expr, FALSE, list, map, named, NULL, of, TRUE } from './expression.js';
import type { CelType, Scalar } from './node.js';

const NONE = new Expr('function', 'optional', 'optional.none');
/** With a plain null, CEL's checker could take a whole expression to be of that type. */
const DYN_NULL = NULL.passTo('dyn', 'dyn');

/**
 * The value at one path of an object, which may be absent. What its methods return is no error for any object. They
 * test a value's type only where the table of built-in kinds does not give it.
 */
export class Field {
  private constructor(
    readonly schema: FieldType,
    /** Whether `optional` may be evaluated, since no parent is a list where a map is expected, or the reverse. */
    private readonly guard: Expr,
    private readonly optional: Expr,
    /** The value itself. It may be evaluated only where the field is known to be set. */
    readonly value: Expr,
    /** Whether `value` may be evaluated anywhere. It can still be null. */
    private readonly isDefined = false,
  ) {}

  /** A field that no object has. */
  static readonly ABSENT: Field = new this(STRING_TYPE, FALSE, NONE, NULL);

  /** The field for a value that is at hand, such as `object` or an element of a list, or for one of CEL's optionals. */
  static of(value: Expr, schema: FieldType): Field {
    return value.type === 'optional'
      ? new Field(schema, TRUE, value, value.call('value', schema.type))
      : new Field(schema, TRUE, value.passTo('optional.of', 'optional'), value.as(schema.type), true);
  }

  /** Follows keys and indexes. */
  at(...[step, ...rest]: (string | number)[]): Field {
    if (step === undefined) return this;
    const parentType = typeof step === 'string' ? 'map' : 'list';
    if (!this.#mayBe(parentType)) return Field.ABSENT;
    const schema = this.schema.child(String(step));
    const guard = this.schema.type === 'dyn' ? this.is(parentType) : this.guard;
    const optional = (this.isDefined ? this.value : this.optional).maybe(step);
    const isDefined = this.isSet === TRUE && schema.presence === 'always';
    return new Field(schema, guard, optional, this.value.get(step, schema.type), isDefined).at(...rest);
  }

  /** The value as one of CEL's optionals, in which null is a value. */
  get asOptional(): Expr {
    return this.guard.choose(this.optional, NONE);
  }

  /** The value, or null if it is absent. */
  get orNull(): Expr {
    return this.guard.choose(this.#orElse(DYN_NULL), NULL).as('dyn');
  }

  /** Whether the key is there, even with null as its value. */
  get exists(): Expr {
    return this.isDefined ? TRUE : all(this.guard, this.optional.call('hasValue', 'bool'));
  }

  /** Whether it is neither absent nor null. */
  get isSet(): Expr {
    return this.schema.presence === 'nullable'
      ? all(this.guard, this.#orElse(NULL).is('!=', null))
      : this.exists;
  }

  /** Whether it is absent, null or "". */
  get isBlank(): Expr {
    if (this.schema.type === 'string') return this.text.is('==', '');
    return this.#mayBe('string')
      ? any(this.guard.not, this.#orElse(NULL).in(list([null, ''])))
      : this.isSet.not;
  }

  /** Whether it is set, and of a type. */
  is(type: CelType): Expr {
    if (this.schema.type === type) return this.isSet;
    return this.#mayBe(type) ? all(this.guard, this.#hasType(type)) : FALSE;
  }

  /** Whether it is set, but of none of some types. */
  isOtherThan(...types: CelType[]): Expr {
    if (types.includes(this.schema.type)) return FALSE;
    return all(this.isSet, ...types.map((type) => this.#mayBe(type) && this.#hasType(type).not));
  }

  /** Whether it is a string, number or boolean. */
  get isScalar(): Expr {
    return this.isOtherThan('map', 'list');
  }

  /** Whether it equals one of some constants. As in JSON, 1.0 equals 1. */
  isOneOf(constants: readonly NonNullable<Scalar>[]): Expr {
    const possible = constants.map(of).filter(({ type }) => this.#mayBe(type));
    const [first, second] = possible;
    if (first && !second && this.schema.type === first.type) return this.equals(first);
    return all(this.guard, this.#orElse(DYN_NULL).in(list(possible)));
  }

  /** Whether it equals a scalar of the same type as its schema. */
  equals(value: Expr): Expr {
    if (this.isDefined && this.schema.presence !== 'nullable') return this.value.is('==', value);
    return all(this.guard, this.optional.is('==', value.passTo('optional.of', 'optional')));
  }

  /** A scalar as text, and "" for any other value. CEL spells some doubles in another way than JSON does. */
  get text(): Expr {
    if (this.schema.type === 'string') return this.or(of(''));
    return this.bind('value', ({ isScalar, value }) => isScalar.choose(value.passTo('string', 'string'), ''));
  }

  /** The list, or an empty one for any other value. */
  get list(): Expr {
    return this.or(list([]));
  }

  /** The map, or an empty one for any other value. */
  get map(): Expr {
    return this.or(map());
  }

  /** The value if it has the type of a fallback, and else that. */
  or(fallback: Expr): Expr {
    const { type } = fallback;
    const isPlain = this.schema.type === type && this.schema.presence !== 'nullable' && !this.isDefined;
    return isPlain && this.guard === TRUE
      ? this.optional.orValue(fallback)
      : this.is(type).choose(this.value.as(type), fallback);
  }

  /** Whether any element of this list passes a test. The code must check that it is no longer than `limit`. */
  some(limit: number, name: string, test: (element: Field) => Expr): Expr {
    return this.list
      .limited(limit)
      .each('exists', name, 'dyn', (each) => test(Field.of(each, this.schema.child())));
  }

  /** Reads a value of unknown type once for a body that tests it several times. */
  bind(name: string, body: (field: Field) => Expr): Expr {
    return this.schema.type === 'dyn'
      ? this.orNull.bind(name, (value) => body(Field.of(value, UNKNOWN_TYPE)))
      : body(this);
  }

  #mayBe(type: CelType): boolean {
    const known = this.schema.type;
    return known === 'dyn' || known === type || (known === 'scalar' && (type === 'string' || type === 'int'));
  }

  /** The value or a null. Like `#hasType`, it is for use after the guard. */
  #orElse(fallback: Expr): Expr {
    return (this.isDefined ? this.value : this.optional.orValue(fallback)).as('dyn');
  }

  #hasType(type: CelType): Expr {
    return this.#orElse(NULL).passTo('type', 'type').is('==', named(type, 'type'));
  }
}
