import { isMap, type Json, type JsonMap } from './json.js';
import { childAt, matchingIndexes, type Path, type PathStep } from './paths.js';

/** Sets the value at a path, or removes it when there is no `value`. */
export interface Edit {
  path: Path;
  value?: Json;
  /** The path ends in an index, at which the value goes in and replaces nothing. */
  inserts?: boolean;
}

/** One operation of an RFC 6902 patch. */
export type PatchOperation =
  { op: 'add' | 'replace'; path: string; value: Json } | { op: 'remove'; path: string };

/** An object after some edits, and the patch that makes them. */
export interface PatchResult {
  object: JsonMap;
  patch: PatchOperation[];
}

type Container = Json[] | JsonMap;

/**
 * Applies edits to a copy of the object, and gives the patch that does the same on the API server.
 * Absent and null parents are created. Any other parent is someone else's data: where it is not the map or
 * list that a path needs, the result names that path and nothing is applied.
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

  /** Removes a child, or sets it to the edit's value inside the maps that the rest of its path needs. */
  function write(parent: Container, step: string | number, edit: Edit, depth: number, path: string): boolean {
    const rest = edit.path.slice(depth + 1);
    if (edit.value === undefined) {
      if (childAt(parent, step) !== undefined && rest.length === 0)
        patch.push(removeChild(parent, step, path));
      return true;
    }
    if (!rest.every((key) => typeof key === 'string')) return false;
    const value = rest.reduceRight<Json>((inner, key) => ({ [key]: inner }), edit.value);
    // On a list `add` would insert.
    patch.push({ op: Array.isArray(parent) ? 'replace' : 'add', path, value: setChild(parent, step, value) });
    return true;
  }

  const blocked = edits.find((edit) => !apply(object, edit, 0, ''));
  return blocked ? { blocked: blocked.path } : { object, patch };
}

/** A key as a part of a JSON pointer. */
export function escapePointer(key: string): string {
  const escaped = key.includes('~') ? key.replaceAll('~', '~0') : key;
  return escaped.includes('/') ? escaped.replaceAll('/', '~1') : escaped;
}

/** The key or index at which a parent holds, or could hold, what a step names. */
function resolveStep(parent: Json, step: PathStep | undefined, mayGrow = false): string | number | undefined {
  if (typeof step === 'string') return isMap(parent) ? step : undefined;
  if (!Array.isArray(parent)) return undefined;
  if (typeof step === 'object') return matchingIndexes(parent, step)[0];
  return typeof step === 'number' && step < parent.length + Number(mayGrow) ? step : undefined;
}

function shallowCopy(value: Json): Json {
  if (Array.isArray(value)) return [...value];
  if (!isMap(value)) return value;
  // V8 is slow to add keys to a map that was made by spreading, but assigning `__proto__` sets the prototype.
  return Object.hasOwn(value, '__proto__') ? { ...value } : Object.assign({}, value);
}

/** Sets a key or an element, even the key `__proto__`, and returns the value. */
export function setChild(parent: Container, step: string | number, value: Json): Json {
  // Assigning to this one key would set the prototype.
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
