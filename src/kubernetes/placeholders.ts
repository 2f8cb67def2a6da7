import { isMap, type Json } from '../base/json.js';
import { childAt, matchingIndexes, isEveryOrFilter, type Path } from '../base/paths.js';

/** The start of `${VAR}`, `${VAR:=x}`, `${#VAR}` and the other forms that Flux and envsubst fill in. */
const PLACEHOLDER = /\$\{#?[A-Za-z_]/;

/** Whether a value is text with a variable in it, and so is not what the cluster will get. */
export function isPlaceholder(value: Json | undefined): boolean {
  return typeof value === 'string' && PLACEHOLDER.test(value);
}

/** Whether there is a placeholder anywhere in a value, keys included. */
export function containsPlaceholder(value: Json | undefined): boolean {
  if (Array.isArray(value)) return value.some(containsPlaceholder);
  if (!isMap(value)) return isPlaceholder(value);
  return Object.keys(value).some((key) => isPlaceholder(key) || containsPlaceholder(value[key]));
}

/** Whether a placeholder stands on the way of a path, or what the path reaches passes `test`. */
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
