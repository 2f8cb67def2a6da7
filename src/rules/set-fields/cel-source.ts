import { formatPath } from '../../base/paths.js';
import { fieldsDiffer } from '../../cel/changes.js';
import { all, any, FALSE, of, TRUE, type Expr } from '../../cel/expression.js';
import { Field } from '../../cel/field.js';
import {
  constant,
  hasOtherSpelling,
  holdsLargeNumber,
  isLabelText,
  matchesConstant,
} from '../../cel/values.js';
import type { View } from '../../cel/view.js';
import { STRING_TYPE, UNKNOWN_TYPE } from '../../kubernetes/field-type.js';
import { MAX_LABEL_LENGTH } from '../../kubernetes/labels.js';
import { isLabelPath } from '../../kubernetes/objects.js';
import { fieldOfNamespace, type CelContext } from '../framework/cel-context.js';
import { MAX_ANNOTATION_LENGTH } from '../framework/lookups.js';
import { coerceForField } from './edits.js';
import { holdsText, type Assignment } from './assignment.js';

/** What an assignment's `value`, `from` or `fromNamespace` gives, in CEL. */
interface Source {
  /** Whether there is anything to write. */
  exists: Expr;
  value: Expr;
  /** Whether a field is sure to have the value already. It may be asked only where the value `exists`. */
  equals: (field: Field) => Expr;
  /** Whether a policy could not write the value as the engine does. */
  needsWebhook: Expr;
}

/** Returns an assignment's source, or `undefined` if that is in a Namespace which the code cannot see. */
export function sourceOf(assignment: Assignment, cel: CelContext): Source | undefined {
  const { field, from, fromNamespace } = assignment;
  const given = coerceForField(assignment.value, field) ?? null;
  if (!from && !fromNamespace) {
    const equals = (other: Field): Expr => matchesConstant(other, given, 'equals');
    return { exists: TRUE, value: constant(given), equals, needsWebhook: of(holdsLargeNumber(given)) };
  }
  const read = from ? cel.object.field(from) : fieldOfNamespace(fromNamespace ?? [], cel);
  if (!read) return undefined;
  const origin = withFallback(read, constant(given), (value) =>
    cel.share(`${formatPath(field.slice(-1))}_value`, value),
  );
  const copy = holdsText(field) ? textSource(origin, assignment) : valueSource(origin);
  // A Namespace holds only strings, so for any other field just the fallback can be in doubt.
  const isSimple =
    fromNamespace &&
    !holdsText(field) &&
    !holdsLargeNumber(given) &&
    (given === null || typeof given !== 'object');
  const needsWebhook = isSimple ? FALSE : all(origin.isSet, copy.needsWebhook);
  return {
    ...copy,
    exists: all(origin.isSet, copy.exists, cel.namespace && isTooLong(assignment, cel.namespace).not),
    needsWebhook,
  };
}

/** Whether an assignment's source is an annotation that is too long for the webhook's cache. The engine then skips it. */
export function isTooLong({ fromNamespace }: Assignment, namespace: View): Expr {
  return fromNamespace?.[1] === 'annotations'
    ? namespace.field(fromNamespace).text.isLongerThan(MAX_ANNOTATION_LENGTH)
    : FALSE;
}

/** A field, or where it is unset a fallback that may be null, read once into a variable that `share` defines. */
function withFallback(read: Field, fallback: Expr, share: (value: Expr) => Expr): Field {
  const { schema } = read;
  if (fallback.value === null)
    return Field.of(share(schema.presence === 'nullable' ? read.orNull : read.asOptional), schema);
  return fallback.kind === 'literal' && fallback.type === schema.type
    ? Field.of(share(read.or(fallback)), { ...schema, presence: 'always' })
    : Field.of(share(read.isSet.choose(read.value, fallback.passTo('dyn', 'dyn'))), UNKNOWN_TYPE);
}

/** The copy of a set field. From Kubernetes 1.37 a patch may not be able to hold a map or list of the object. */
function valueSource(origin: Field): Source {
  const { value, schema } = origin;
  const isLarge = any(
    value.as('int').is('>', Number.MAX_SAFE_INTEGER),
    value.as('int').is('<', Number.MIN_SAFE_INTEGER),
  );
  const equals = (field: Field): Expr => {
    const hasSameType = field.orNull.passTo('type', 'type').is('==', value.passTo('type', 'type'));
    const isKnown = field.schema.type === schema.type && schema.type !== 'dyn';
    return all(!isKnown && hasSameType, fieldsDiffer(origin, field, 'differ').not);
  };
  return {
    exists: TRUE,
    value,
    equals,
    needsWebhook: any(origin.is('map'), origin.is('list'), all(origin.is('int'), isLarge)),
  };
}

/** The text of a set field, for a label or annotation. */
function textSource(origin: Field, { field, fromNamespace }: Assignment): Source {
  const isString = origin.schema.type === 'string';
  const [value, exists] = isString
    ? [origin.value, TRUE]
    : [origin.value.passTo('string', 'string'), origin.isScalar];
  const mayBeInvalid = isLabelPath(field) && (!fromNamespace || fromNamespace[1] === 'annotations');
  const isInvalid = mayBeInvalid && all(value.is('!=', ''), isLabelText(value).not);
  const needsWebhook = all(exists, any(hasOtherSpelling(origin), isInvalid));
  const isEqual = (other: Field): Expr =>
    isLabelPath(field)
      ? other.equals(value.atMost(MAX_LABEL_LENGTH))
      : fieldsDiffer(Field.of(value, STRING_TYPE), other, 'same').not;
  return { exists, value, equals: (other) => all(exists, needsWebhook.not, isEqual(other)), needsWebhook };
}
