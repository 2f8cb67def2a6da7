import type { JsonMap } from '../../base/json.js';
import { pathsOverlap, type Path } from '../../base/paths.js';
import { FALSE, list, named, TRUE, type Expr } from '../../cel/expression.js';
import type { Field } from '../../cel/field.js';
import type { View } from '../../cel/view.js';
import type { FieldType } from '../../kubernetes/field-type.js';
import { guardedImmutableFields } from '../../kubernetes/immutable-fields.js';
import { OWNER_REFERENCES, type GroupKind } from '../../kubernetes/objects.js';

/** What a rule's CEL can read. Inside a list, each view reads the paths through that list from the current element. */
export interface CelContext {
  kind: GroupKind;
  /** The type of the kind's objects. */
  type: FieldType;
  /** The most elements of a list that code may walk. */
  limit: number;
  /** The object as the earlier steps left it. */
  object: View;
  /** The object as it was submitted. */
  submitted: View;
  stored: View;
  isCreate: Expr;
  /**
   * Whether the stored object has the current element. A call condition does not pair the elements of the two versions.
   * It takes each for a new one, so it finds all the work that there is, and sometimes more.
   */
  isStored: Expr;
  /** Whether an update changes a path. */
  changes: (path: Path) => Expr;
  /** The name of the request's namespace, which is absent for a cluster-scoped object. */
  namespaceName: Field;
  /** Whether the code is a mutating policy's, and so must find exactly the engine's edits. */
  isPolicy: boolean;
  /** The Namespace object. Only a policy can read it. */
  namespace?: View;
  /** Names a value that is used several times, so that it is written and evaluated once. */
  share: (name: string, value: Expr) => Expr;
}

// What the CEL of several rule types asks of a request.

/** The admission request. */
export const REQUEST = named('request');
/** The name of the user who makes the request. */
export const USER = REQUEST.get('userInfo').maybe('username').orValue('');
/** The authenticator decides a user's groups, and an object cannot add to them. Few give more than this. */
const MAX_GROUPS = 1000;
/** The groups of the user who makes the request. */
export const USER_GROUPS = REQUEST.get('userInfo').maybe('groups').orValue(list([])).atMost(MAX_GROUPS);

/** Whether the write is an update of an object that is being deleted. The API server stores no null there. */
export function isTerminating({ stored }: CelContext): Expr {
  return stored.field(['metadata', 'deletionTimestamp']).exists;
}

/** Whether an object has a controller among its owners. */
export function hasController(object: View): Expr {
  return object
    .field(OWNER_REFERENCES)
    .some(object.limit, 'owner', (owner) => owner.at('controller').isOneOf([true]));
}

/** Whether an update cannot change a field. The result means nothing for a create. */
export function isImmutable(field: Path, { kind, stored }: CelContext): Expr {
  const isAmong = (object: JsonMap): boolean =>
    guardedImmutableFields(kind, object).some((path) => pathsOverlap(path, field));
  if (isAmong({})) return TRUE;
  return isAmong({ immutable: true }) ? stored.field(['immutable']).isOneOf([true]) : FALSE;
}

/** The field at a `fromNamespace` path, or `undefined` if a call condition cannot see it. */
export function fieldOfNamespace(path: Path, { namespace, namespaceName }: CelContext): Field | undefined {
  return path[1] === 'name' ? namespaceName : namespace?.field(path);
}
