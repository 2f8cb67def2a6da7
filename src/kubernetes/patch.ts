import { isMap, type Json, type JsonMap } from './json.js';
import { childAt, type Path, type Step } from './paths.js';

/** Sets the value at a path, or removes it when there is no `value`. */
export interface Edit {
  path: Path;
  value?: Json;
}

/** One operation of an RFC 6902 patch. */
export type PatchOperation =
  { op: 'add' | 'replace'; path: string; value: Json } | { op: 'remove'; path: string };

type Container = Json[] | JsonMap;

/**
 * Applies edits to a copy of the object, and gives the patch that does the same on the API server.
 * Absent and null parents are created. Any other parent is someone else's data: where it is not the map or
 * list that a path needs, the result names that path and nothing is applied.
 */
export function applyEdits(
  original: JsonMap,
  edits: readonly Edit[],
): { object: JsonMap; patch: PatchOperation[] } | { blocked: Path } {
  if (edits.length === 0) return { object: original, patch: [] };
  const object = { ...original };
  // Each container is copied once, however many edits pass through it.
  const copies = new Set<Json>();
  const patch: PatchOperation[] = [];

  function apply(
    parent: Json,
    [step, ...rest]: Path,
    value: Json | undefined,
    parentPointer: string,
  ): boolean {
    if (step === undefined || !canHold(parent, step)) return false;
    const path = `${parentPointer}/${escapePointer(String(step))}`;
    let child = childAt(parent, step);

    if (rest.length > 0 && child !== undefined && child !== null) {
      if (!copies.has(child)) copies.add((child = setChild(parent, step, shallowCopy(child))));
      return apply(child, rest, value, path);
    }
    if (value === undefined) {
      if (child !== undefined && rest.length === 0) patch.push(removeChild(parent, step, path));
      return true;
    }
    if (!rest.every((key) => typeof key === 'string')) return false;
    const nested = setChild(
      parent,
      step,
      rest.reduceRight<Json>((inner, key) => ({ [key]: inner }), value),
    );
    // On a list `add` would insert.
    patch.push({ op: Array.isArray(parent) ? 'replace' : 'add', path, value: nested });
    return true;
  }

  const blocked = edits.find(({ path, value }) => !apply(object, path, value, ''));
  return blocked ? { blocked: blocked.path } : { object, patch };
}

function escapePointer(key: string): string {
  return key.replaceAll('~', '~0').replaceAll('/', '~1');
}

function canHold(parent: Json, step: Step): parent is Container {
  if (typeof step === 'string') return isMap(parent);
  return typeof step === 'number' && Array.isArray(parent) && step < parent.length;
}

function shallowCopy(value: Json): Json {
  if (Array.isArray(value)) return [...value];
  return isMap(value) ? { ...value } : value;
}

/** Defined rather than assigned, so that `__proto__` is an ordinary key. */
function setChild(parent: Container, step: Step, value: Json): Json {
  Object.defineProperty(parent, step, { value, enumerable: true, writable: true, configurable: true });
  return value;
}

function removeChild(parent: Container, step: Step, path: string): PatchOperation {
  if (Array.isArray(parent)) parent.splice(Number(step), 1);
  else Reflect.deleteProperty(parent, step);
  return { op: 'remove', path };
}
