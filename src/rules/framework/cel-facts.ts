import type { JsonMap } from '../../base/json.js';
import { pathsOverlap, type Path } from '../../base/paths.js';
import { bind, choose, REQUEST_NAMESPACE } from '../../cel/writer.js';
import type { CelPlace } from '../../cel/places.js';
import { guardedImmutableFields } from '../../kubernetes/immutable-fields.js';
import type { GroupKind } from '../../kubernetes/objects.js';
import type { CelTarget, CodegenContext } from './cel-step.js';

// What the steps of several rule types ask of a request.

/** The stored object, or null. */
export const STORED = 'dyn(oldObject)';
export const IS_CREATE = 'oldObject==null';
export const IS_UPDATE = 'oldObject!=null';
/** The write is an update of an object that is being deleted. */
export const IS_TERMINATING = `(${IS_UPDATE} && has(oldObject.metadata.deletionTimestamp))`;

/** Whether the write is an update that cannot change a field: `IS_UPDATE`, `false`, or a test of the stored object. */
export function isFixed(field: Path, kind: GroupKind): string {
  const isAmong = (stored: JsonMap): boolean =>
    guardedImmutableFields(kind, stored).some((path) => pathsOverlap(path, field));
  if (isAmong({})) return IS_UPDATE;
  return isAmong({ immutable: true }) ? `${STORED}.?immutable.orValue(false)==true` : 'false';
}

/** Stands for a value that CEL cannot know or cannot make. No JSON is bytes. */
export const UNKNOWN = 'dyn(b"")';

/** Whether a value is `UNKNOWN`. */
export function isUnknown(value: string): string {
  return `type(${value})==bytes`;
}

// Under server-side apply, any part of a custom resource's metadata may still be null.

/** Whether an object has a map of labels. */
export function hasLabels(root: string): string {
  return `type(${root}.?metadata.?labels.orValue(null))==map`;
}

/** An object's labels, or an empty map. */
export function labelsIn(root: string): string {
  return choose(hasLabels(root), `${root}.metadata.labels`, 'dyn({})');
}

/** An object's owner references, or an empty list. */
export function ownersIn(root: string): string {
  const hasOwners = `type(${root}.?metadata.?ownerReferences.orValue(null))==list`;
  return choose(hasOwners, `${root}.metadata.ownerReferences`, 'dyn([])');
}

/** Whether a list of owner references names a controller. */
export function hasControllerAmong(owners: string): string {
  return `${owners}.exists(r, r.?controller.orValue(false)==true)`;
}

/** An object with more owner references is left to the webhook. */
export const MAX_OWNERS = 50;
const OWNER_COST = 10;

/** One finding where any of some objects has a controller, and another where none has. */
export function byController(
  { cel, found }: CodegenContext,
  roots: readonly string[],
  controlled: string,
  free: string,
): string {
  cel.extraCost += roots.length * MAX_OWNERS * OWNER_COST;
  const finding = choose(
    `size(o)>${roots.length * MAX_OWNERS}`,
    found.unsure,
    choose(hasControllerAmong('o'), controlled, free),
  );
  return bind('o', roots.map(ownersIn).join('+'), finding);
}

/** A label or annotation of the request's Namespace, or its name. Null for a cluster-scoped object. */
export function valueInNamespace({ cel, namespace }: CodegenContext, path: Path): string {
  const [, map = '', key = ''] = path.filter((step) => typeof step === 'string');
  let value = UNKNOWN;
  if (map === 'name') value = 'dyn(request.namespace)';
  else if (namespace === 'visible')
    value = `dyn(namespaceObject.metadata.?${map}.orValue({}))[?${cel.text(key)}].orValue(null)`;
  return choose(`${REQUEST_NAMESPACE}==""`, 'dyn(null)', value);
}

/** The `missing` of a target whose parents are all there. */
export const NONE_MISSING = 99;

/** The finding of an edit at a place, unless a parent there is not the map or list that the path needs. */
export function editAt(
  context: CodegenContext,
  place: CelPlace,
  path: Path,
  edit: (target: CelTarget) => string,
): string {
  const { found } = context;
  const [root, rest] = place.here(path);
  const blocked = place.indexes.length > 0 ? found.blocked : found.none;
  const target = { path, indexes: place.indexes, missing: 'w' };
  if (rest.length === 0) return edit({ ...target, missing: String(NONE_MISSING) });
  return bind(
    'w',
    reach(context, root, rest, path.length - rest.length),
    choose('w<0', blocked, edit(target)),
  );
}

/** The depth of the first parent that is absent or null, as `applyEdits` would find it; or -1 if it would refuse. */
function reach(context: CodegenContext, value: string, [step, ...rest]: Path, depth: number): string {
  const { cel } = context;
  const missingAt = (at: number): string =>
    rest.every((each) => typeof each === 'string') ? String(at) : '-1';
  const isKey = typeof step === 'string';
  const slot = isKey ? cel.text(step) : cel.integer(Number(step));
  const below =
    rest.length === 0 ? String(NONE_MISSING) : reach(context, `${value}[${slot}]`, rest, depth + 1);
  if (!isKey) return choose(`type(${value})==list && size(${value})>${slot}`, below, '-1');
  const within = rest.length === 0 ? below : choose(`${slot} in ${value}`, below, missingAt(depth + 1));
  if (depth === 0) return within;
  return choose(`type(${value})==map`, within, choose(`${value}==null`, missingAt(depth), '-1'));
}
