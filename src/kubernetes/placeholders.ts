import { isMap, type Json } from '../base/json.js';
import { childAt, matchingIndexes, isEveryOrFilter, type Path } from '../base/paths.js';

/** Matches the start of `${VAR}`, `${VAR:=x}`, `${#VAR}` and the other forms that Flux and envsubst substitute. */
const PLACEHOLDER = /\$\{#?[A-Za-z_]/;

/** Checks whether a value is a string with an unsubstituted variable, so that the cluster will get another value. */
export function isPlaceholder(value: Json | undefined): boolean {
  return typeof value === 'string' && PLACEHOLDER.test(value);
}

/** Checks whether there is a placeholder anywhere in a value, including its keys. */
export function containsPlaceholder(value: Json | undefined): boolean {
  if (Array.isArray(value)) return value.some(containsPlaceholder);
  if (!isMap(value)) return isPlaceholder(value);
  return Object.keys(value).some((key) => isPlaceholder(key) || containsPlaceholder(value[key]));
}

/**
 * Checks whether the value at a path may depend on a placeholder: a parent of it is one, a key that a `[name=x]` step
 * reads has one, or the value itself passes `test`.
 */
export function hasPlaceholderOnPath(
  value: Json | undefined,
  path: Path,
  test = containsPlaceholder,
): boolean {
  const [step, ...rest] = path;
  if (step === undefined) return test(value);
  if (isPlaceholder(value)) return true;
  if (!isEveryOrFilter(step)) return hasPlaceholderOnPath(childAt(value, step), rest, test);
  if (!Array.isArray(value)) return false;
  if (typeof step === 'object' && value.some((element) => hasPlaceholderOnPath(element, [step.key])))
    return true;
  return matchingIndexes(value, step).some((index) => hasPlaceholderOnPath(value[index], rest, test));
}
