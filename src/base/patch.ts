import { isMap, type Json, type JsonMap } from './json.js';
import { childAt, matchingIndexes, type Path, type PathStep } from './paths.js';

/** Sets the value at a path, or removes it when there is no `value`. */
export interface Edit {
  path: Path;
  value?: Json;
  /** Inserts the value at the list index that ends the path, instead of replacing the element there. */
  inserts?: boolean;
}

/** One operation of an RFC 6902 patch. */
export type PatchOperation =
  { op: 'add' | 'replace'; path: string; value: Json } | { op: 'remove'; path: string };

/** An edited object, and the JSON Patch that produces it from the original. */
export interface PatchResult {
  object: JsonMap;
  patch: PatchOperation[];
}

type Container = Json[] | JsonMap;

/**
 * Applies edits to a copy of the object, and builds the equivalent JSON Patch for the API server. Absent and null
 * parents are created. Any other parent is existing data and is never overwritten: if it is not the map or list that an
 * edit needs, nothing is applied and `blocked` is that edit's path.
 */
export function applyEdits(original: JsonMap, edits: readonly Edit[]): PatchResult | { blocked: Path } {
  if (edits.length === 0) return { object: original, patch: [] };
  const object = { ...original };
  // Each container is copied once, however many edits pass through it.
  const copies = new Set<Json>();
  const patch: PatchOperation[] = [];

  function insert(parent: Container, step: string | number, value: Json, path: string): boolean {
    if (!Array.isArray(parent)) return false;
    parent.splice(Number(step), 0, value);
    patch.push({ op: 'add', path, value });
    return true;
  }

  function apply(parent: Json, edit: Edit, depth: number, parentPointer: string): boolean {
    const isLast = depth === edit.path.length - 1;
    const step = resolveStep(parent, edit.path[depth], isLast && edit.inserts);
    if (step === undefined || typeof parent !== 'object' || parent === null) return false;
    const path = `${parentPointer}/${typeof step === 'string' ? escapePointer(step) : step}`;
    if (isLast && edit.inserts) return insert(parent, step, edit.value ?? null, path);
    let child = childAt(parent, step);

    if (!isLast && child !== undefined && child !== null) {
      if (!copies.has(child)) copies.add((child = setChild(parent, step, shallowCopy(child))));
      return apply(child, edit, depth + 1, path);
    }
    return write(parent, step, edit, depth, path);
  }

  /** Removes a child, or sets it to the edit's value wrapped in one new map for each remaining step of the path. */
  function write(parent: Container, step: string | number, edit: Edit, depth: number, path: string): boolean {
    const rest = edit.path.slice(depth + 1);
    if (edit.value === undefined) {
      if (childAt(parent, step) !== undefined && rest.length === 0)
        patch.push(removeChild(parent, step, path));
      return true;
    }
    if (!rest.every((key) => typeof key === 'string')) return false;
    const value = rest.reduceRight<Json>((inner, key) => ({ [key]: inner }), edit.value);
    // A list element needs `replace`, because JSON Patch's `add` would insert before it.
    patch.push({ op: Array.isArray(parent) ? 'replace' : 'add', path, value: setChild(parent, step, value) });
    return true;
  }

  const blocked = edits.find((edit) => !apply(object, edit, 0, ''));
  return blocked ? { blocked: blocked.path } : { object, patch };
}

/** Escapes a key for use in a JSON Pointer (RFC 6901). */
export function escapePointer(key: string): string {
  const escaped = key.includes('~') ? key.replaceAll('~', '~0') : key;
  return escaped.includes('/') ? escaped.replaceAll('/', '~1') : escaped;
}

/**
 * Resolves a path step to a key or index of `parent`. Returns `undefined` if the parent has the wrong type or no such
 * element. `mayGrow` also allows the index just past the end of a list.
 */
function resolveStep(parent: Json, step: PathStep | undefined, mayGrow = false): string | number | undefined {
  if (typeof step === 'string') return isMap(parent) ? step : undefined;
  if (!Array.isArray(parent)) return undefined;
  if (typeof step === 'object') return matchingIndexes(parent, step)[0];
  return typeof step === 'number' && step < parent.length + Number(mayGrow) ? step : undefined;
}

function shallowCopy(value: Json): Json {
  if (Array.isArray(value)) return [...value];
  if (!isMap(value)) return value;
  // Prefer Object.assign, since V8 is slow to add keys to a spread copy. But it would treat a `__proto__` key as the
  // prototype.
  return Object.hasOwn(value, '__proto__') ? { ...value } : Object.assign({}, value);
}

/** Sets a key or an element, even the key `__proto__`, and returns the value. */
export function setChild(parent: Container, step: string | number, value: Json): Json {
  // A plain assignment to `__proto__` would set the prototype.
  if (step === '__proto__')
    Object.defineProperty(parent, step, { value, enumerable: true, writable: true, configurable: true });
  else (parent as JsonMap)[step as string] = value;
  return value;
}

function removeChild(parent: Container, step: string | number, path: string): PatchOperation {
  if (Array.isArray(parent)) parent.splice(Number(step), 1);
  else Reflect.deleteProperty(parent, step);
  return { op: 'remove', path };
}
