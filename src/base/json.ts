/** JSON as Kubernetes holds it: an integer that a double cannot hold exactly is a bigint. */
export type Json = null | boolean | number | bigint | string | Json[] | JsonMap;

/** A JSON object. "Object" is kept for those of Kubernetes. */
export interface JsonMap {
  [key: string]: Json;
}

/** Whether a value is a map: not null, and not a list. */
export function isMap(value: unknown): value is JsonMap {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value of a key. Own keys only, so that `constructor` and `__proto__` are ordinary keys. */
export function getOwn<Value>(map: Readonly<Record<string, Value>>, key: string): Value | undefined {
  return Object.hasOwn(map, key) ? map[key] : undefined;
}

/** Absent, null or "". `0` and `false` are set. */
export function isUnset(value: Json | undefined): value is undefined | null | '' {
  return value === undefined || value === null || value === '';
}

/** The text of a string, boolean or number, by which scalars compare. */
export function textOf(value: Json | undefined): string | undefined {
  return value === undefined || typeof value === 'object' ? undefined : String(value);
}

/** The text of a set string, boolean or number. */
export function nonEmptyTextOf(value: Json | undefined): string | undefined {
  return textOf(value) || undefined;
}

/** Whether Kubernetes holds an integer exactly. Any other is a double to it. */
export function isInt64(value: bigint): boolean {
  return BigInt.asIntN(64, value) === value;
}

/** Whether Kubernetes would store the two as the same value. No depth can overflow the stack. */
export function deepEqual(left: Json | undefined, right: Json | undefined): boolean {
  const stack: Comparison[] = [];
  if (!compareShallow(left, right, stack)) return false;
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const index = --top.remaining;
    if (index === 0) stack.pop();
    const key = top.keys?.[index];
    const matches =
      key === undefined
        ? compareShallow((top.left as Json[])[index], (top.right as Json[])[index], stack)
        : compareShallow((top.left as JsonMap)[key], getOwn(top.right as JsonMap, key), stack);
    if (!matches) return false;
  }
  return true;
}

/** Two lists, or two maps and their keys, with the number of children that are still to compare. */
interface Comparison {
  left: Json;
  right: Json;
  keys: string[] | undefined;
  remaining: number;
}

/** Compares scalars. Lists and maps of one size are left in `open`. */
function compareShallow(left: Json | undefined, right: Json | undefined, stack: Comparison[]): boolean {
  if (left === right) return true;
  if (Array.isArray(left) && Array.isArray(right)) {
    if (left.length > 0) stack.push({ left, right, keys: undefined, remaining: left.length });
    return left.length === right.length;
  }
  if (isMap(left) && isMap(right)) {
    const keys = Object.keys(left);
    if (keys.length > 0) stack.push({ left, right, keys, remaining: keys.length });
    return keys.length === Object.keys(right).length;
  }
  return isNumber(left) && isNumber(right) && storedText(left) === storedText(right);
}

function isNumber(value: Json | undefined): value is number | bigint {
  return typeof value === 'number' || typeof value === 'bigint';
}

/** Kubernetes stores a double as its shortest decimal, so 2^60 as a double becomes 1152921504606847000. */
function storedText(value: number | bigint): string {
  return String(typeof value === 'bigint' && !isInt64(value) ? Number(value) : value);
}
