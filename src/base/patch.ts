import { isMap, type Json, type JsonMap } from './json.js';
import { childAt, type Path, type PathStep } from './paths.js';

/** Sets the value at a path, or removes it when there is no `value`. */
export interface Edit {
  path: Path;
  value?: Json;
}

/** One operation of an RFC 6902 patch. */
export type PatchOperation =
  { op: 'add' | 'replace'; path: string; value: Json } | { op: 'remove'; path: string };

/** An object after some edits, and the patch that makes them. */
export interface Applied {
  object: JsonMap;
  patch: PatchOperation[];
}

type Container = Json[] | JsonMap;

/**
 * Applies edits to a copy of the object, and gives the patch that does the same on the API server.
 * Absent and null parents are created. Any other parent is someone else's data: where it is not the map or
 * list that a path needs, the result names that path and nothing is applied.
 */
export function applyEdits(original: JsonMap, edits: readonly Edit[]): Applied | { blocked: Path } {
  if (edits.length === 0) return { object: original, patch: [] };
  const object = { ...original };
  // Each container is copied once, however many edits pass through it.
  const copies = new Set<Json>();
  const patch: PatchOperation[] = [];

  function apply(parent: Json, edit: Edit, depth: number, parentPointer: string): boolean {
    const step = edit.path[depth];
    if (step === undefined || !canHold(parent, step)) return false;
    const path = `${parentPointer}/${escapePointer(String(step))}`;
    const isLast = depth === edit.path.length - 1;
    let child = childAt(parent, step);

    if (!isLast && child !== undefined && child !== null) {
      if (!copies.has(child)) copies.add((child = setChild(parent, step, shallowCopy(child))));
      return apply(child, edit, depth + 1, path);
    }
    if (edit.value === undefined) {
      if (child !== undefined && isLast) patch.push(removeChild(parent, step, path));
      return true;
    }
    const rest = edit.path.slice(depth + 1);
    if (!rest.every((key) => typeof key === 'string')) return false;
    const value = rest.reduceRight<Json>((inner, key) => ({ [key]: inner }), edit.value);
    // On a list `add` would insert.
    patch.push({ op: Array.isArray(parent) ? 'replace' : 'add', path, value: setChild(parent, step, value) });
    return true;
  }

  const blocked = edits.find((edit) => !apply(object, edit, 0, ''));
  return blocked ? { blocked: blocked.path } : { object, patch };
}

function escapePointer(key: string): string {
  return /[~/]/.test(key) ? key.replaceAll('~', '~0').replaceAll('/', '~1') : key;
}

function canHold(parent: Json, step: PathStep): parent is Container {
  if (typeof step === 'string') return isMap(parent);
  return typeof step === 'number' && Array.isArray(parent) && step < parent.length;
}

function shallowCopy(value: Json): Json {
  if (Array.isArray(value)) return [...value];
  // V8 is several times slower at adding keys to a map that was made by spreading.
  return isMap(value) ? Object.fromEntries(Object.entries(value)) : value;
}

function setChild(parent: Container, step: PathStep, value: Json): Json {
  // Assigning to this one key would set the prototype.
  if (step === '__proto__')
    Object.defineProperty(parent, step, { value, enumerable: true, writable: true, configurable: true });
  else (parent as JsonMap)[step as string] = value;
  return value;
}

function removeChild(parent: Container, step: PathStep, path: string): PatchOperation {
  if (Array.isArray(parent)) parent.splice(Number(step), 1);
  else Reflect.deleteProperty(parent, step);
  return { op: 'remove', path };
}
