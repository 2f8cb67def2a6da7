import type { Path } from '../../base/paths.js';
import { all, any, FALSE, type Expr } from '../../cel/expression.js';
import { Field } from '../../cel/field.js';
import type { CelContext } from '../framework/cel-context.js';
import { picksClasses, referencePaths, type ClaimConfig } from './claim-config.js';

/** A map with more keys is left to the webhook. */
const MAX_KEYS = 20;

/** `assignClass` and `keepStoredClass` in CEL: it holds unless the claim is certainly left as it is. */
export function mayAssign(claim: ClaimConfig, { object, kind, changes, isCreate }: CelContext): Expr {
  const { ref, selector, restrict } = claim;
  const isSet = (path: Path, form?: 'selector'): Expr =>
    object.some(path, (each) => each.bind('value', (field) => isSurelySet(field, form)));
  const namesClass = (path: Path): Expr => {
    if (claim.refFormat === 'name') return object.field(path).is('string');
    return picksClasses(claim) ? isSetScalar(object.field([...path, 'name'])) : isSet(path);
  };
  const hasSelector = selector ? isSet(selector, 'selector') : FALSE;
  const needsNone = any(
    ...claim.skipIfSetPaths.map((path) => isSet(path)),
    !picksClasses(claim) && hasSelector,
  );
  // Without `restrict`, a new selector is the user's own business, and the old reference is not put back.
  const mayDrop = any(changes(ref), selector && all(changes(selector), !restrict && hasSelector.not));
  return all(
    any(...referencePaths(claim, kind).map(namesClass)).not,
    isCreate.choose(needsNone.not, mayDrop),
  );
}

/** Whether a claim asks for anything that `restrict` must look up. */
export function mayAskForClass(claim: ClaimConfig, { object, kind }: CelContext): Expr {
  return any(
    ...[...referencePaths(claim, kind), claim.selector].map((path) => path && object.field(path).isBlank.not),
  );
}

function isSetScalar(field: Field): Expr {
  return field.bind('value', ({ schema, isScalar, isBlank }) =>
    all(schema.type !== 'string' && isScalar, isBlank.not),
  );
}

/** Holds for a set scalar, and for a map that has one. A selector also counts if it has any requirement. */
function isSurelySet(field: Field, form?: 'selector'): Expr {
  const isSetChild = (child: Field): Expr =>
    any(isSetScalar(child), form && all(any(child.is('map'), child.is('list')), child.value.isLongerThan(0)));
  const hasSetKey = field.value
    .atMost(MAX_KEYS)
    .each('exists', 'key', 'dyn', (key) =>
      Field.of(field.value.get(key), field.schema.child()).bind('child', isSetChild),
    );
  return any(isSetScalar(field), all(field.is('map'), field.value.isLongerThan(MAX_KEYS).not, hasSetKey));
}
