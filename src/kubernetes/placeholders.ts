import { isMap, type Json } from '../base/json.js';
import { childAt, indexesOf, isFanOut, type Path } from '../base/paths.js';

/** The start of `${VAR}`, `${VAR:=x}`, `${#VAR}` and the other forms that Flux and envsubst fill in. */
const PLACEHOLDER = /\$\{#?[A-Za-z_]/;

/** Whether a value is text with a variable in it, and so is not what the cluster will get. */
export function isPlaceholder(value: Json | undefined): boolean {
  return typeof value === 'string' && PLACEHOLDER.test(value);
}

/** Whether there is a placeholder anywhere in a value, keys included. */
export function holdsPlaceholder(value: Json | undefined): boolean {
  if (Array.isArray(value)) return value.some(holdsPlaceholder);
  if (!isMap(value)) return isPlaceholder(value);
  return Object.keys(value).some((key) => isPlaceholder(key) || holdsPlaceholder(value[key]));
}

/** Whether a placeholder stands on the way of a path, or what the path reaches passes `test`. */
export function meetsPlaceholder(value: Json | undefined, path: Path, test = holdsPlaceholder): boolean {
  const [step, ...rest] = path;
  if (step === undefined) return test(value);
  if (isPlaceholder(value)) return true;
  if (!isFanOut(step)) return meetsPlaceholder(childAt(value, step), rest, test);
  if (!Array.isArray(value)) return false;
  if (typeof step === 'object' && value.some((element) => meetsPlaceholder(element, [step.key]))) return true;
  return indexesOf(value, step).some((index) => meetsPlaceholder(value[index], rest, test));
}
