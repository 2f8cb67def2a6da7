import type { Path } from '../../base/paths.js';
import { all, any, FALSE, TRUE, variable, type Expr } from '../../cel/expression.js';
import { Field } from '../../cel/field.js';
import { isLabelText } from '../../cel/values.js';
import { hasInvalidKey, isLabelPath, OWNER_REFERENCES, type GroupKind } from '../../kubernetes/objects.js';
import { isImmutable, isTerminating, type CelContext } from '../framework/cel-context.js';
import type { Action, CelStep } from '../framework/cel-step.js';

/** A group of 253 characters, a slash, and a version. */
const MAX_API_VERSION_LENGTH = 400;

/** A `fillFromOwner` rule in CEL. */
export function fillSteps(field: Path, owner: GroupKind, dropOwner: boolean): CelStep[] {
  const fill: CelStep = {
    field,
    writes: [field],
    repairs: true,
    whyWebhook: isLabelPath(field) ? 'a value to hash' : undefined,
    applies: (cel) => any(isTerminating(cel), all(cel.isCreate.not, isImmutable(field, cel))).not,
    actions: (cel) => [fillAction(field, owner, cel)],
  };
  const actions = (cel: CelContext): Action[] => [dropAction(field, owner, cel)];
  const drop: CelStep = { field: OWNER_REFERENCES, writes: [OWNER_REFERENCES], repairs: true, actions };
  return hasInvalidKey(field) ? [] : dropOwner ? [fill, drop] : [fill];
}

function refersTo(reference: Field, { group, kind }: GroupKind): Expr {
  const apiVersion = reference.at('apiVersion').text.limited(MAX_API_VERSION_LENGTH);
  const isCore = group === '' && apiVersion.call('contains', 'bool', '/').not;
  return all(
    reference.at('kind').isOneOf([kind]),
    any(apiVersion.call('startsWith', 'bool', `${group}/`), isCore),
  );
}

function fillAction(field: Path, owner: GroupKind, cel: CelContext): Action {
  // An earlier rule may have dropped the reference, so this reads the submitted object.
  const owners = cel.submitted.field(OWNER_REFERENCES);
  const reference = Field.of(variable('owner'), owners.schema.child());
  const isCandidate = all(refersTo(reference, owner), reference.at('name').isBlank.not);
  const names = owners.list
    .limited(cel.limit)
    .loop('map', [reference.value], isCandidate, reference.at('name').value);
  const value = cel.share('owner', names.maybe(0).orValue(''));
  return {
    when: all(cel.object.field(field).isBlank, value.is('!=', ''), cel.stored.field(field).isBlank),
    edit: { op: 'set', path: field, value },
    needsWebhook: isLabelPath(field) ? isLabelText(value).not : FALSE,
  };
}

function dropAction(field: Path, owner: GroupKind, cel: CelContext): Action {
  const [owners, current, stored] = [
    cel.object.field(OWNER_REFERENCES),
    cel.object.field(field),
    cel.stored.field(field),
  ];
  const name = cel.share('stored', stored.orNull);
  const isDropped = (reference: Field): Expr =>
    all(refersTo(reference, owner), reference.at('name').orNull.differsFrom(name).not);
  const [index, each] = [variable('index', 'int'), Field.of(variable('owner'), owners.schema.child())];
  const indexes = owners.list
    .limited(cel.limit)
    .loop('transformList', [index, each.value], isDropped(each), index);
  // Each removal moves the later elements up by one.
  const nth = variable('nth', 'int');
  const keys = indexes.loop('transformList', [nth, index], TRUE, index.minus(nth).passTo('string', 'string'));
  const isStored = all(stored.is('string'), current.is('string'), current.orNull.differsFrom(name).not);
  return {
    when: all(
      isStored,
      cel.object.some(field, ({ isBlank }) => isBlank).not,
      owners.some(cel.limit, 'owner', isDropped),
    ),
    edit: { op: 'remove', path: OWNER_REFERENCES, keys },
  };
}
