import { InputError } from './errors.js';
import { isMap, getOwn, textOf, type Json, type JsonMap } from './json.js';
import { quote } from './text.js';

/** The step written `[*]`: every element of a list. */
export const EVERY_ELEMENT = Symbol('every element');

/** The step written `[name=web]`: the list elements whose field `key` equals `text`. */
export interface ElementFilter {
  key: string;
  text: string;
}

/** One step of a path: a map key, a list index, `[*]` or `[name=x]`. */
export type PathStep = string | number | typeof EVERY_ELEMENT | ElementFilter;
/** A field path: the steps from the root of an object to a value in it. */
export type Path = readonly PathStep[];

const MAX_STEPS = 20;
const MAX_LENGTH = 1024;
const BARE_KEY = /^[\p{L}\p{N}_/:@$-]+$/u;
const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const BARE_TEXT = /^[^\s"[\]=]+$/;
const STEP = new RegExp(
  String.raw`\.([^.[\]]+)|\[(\d{1,6})\]|\[(${STRING})\]|\[([\p{L}\p{N}_/:@$-]+)=([^\s"[\]=]+|${STRING})\]|\[\*\]`,
  'yu',
);

/**
 * Parses a field path such as `spec.ports[0].name`, `metadata.labels["a.b"]`, `spec.parentRefs[*].name` or
 * `spec.ports[name=web]`. Throws `InputError` if it is invalid.
 */
export function parsePath(text: string): Path {
  const refuse = (reason: string): never => {
    throw new InputError(`${quote(text)} is not a path: ${reason}`);
  };
  if (text.length > MAX_LENGTH) refuse(`it is longer than ${MAX_LENGTH} characters`);
  const dotted = text.startsWith('["') ? text : `.${text}`;
  const steps: PathStep[] = [];
  for (STEP.lastIndex = 0; STEP.lastIndex < dotted.length;) {
    const [, key, index, quotedKey, filterKey, filterText = ''] =
      STEP.exec(dotted) ?? refuse('write it as spec.a, spec.a[0] or spec["a.b"]');
    if (key !== undefined) {
      steps.push(BARE_KEY.test(key) ? key : refuse(`write the key ${quote(key)} as [${quote(key)}]`));
    } else if (quotedKey !== undefined) {
      steps.push(unquote(quotedKey) ?? refuse('a key in brackets must be a JSON string'));
    } else if (filterKey !== undefined) {
      const unquoted = filterText.startsWith('"') ? unquote(filterText) : filterText;
      steps.push({ key: filterKey, text: unquoted ?? refuse('a value in quotes must be a JSON string') });
    } else steps.push(index === undefined ? EVERY_ELEMENT : Number(index));
  }
  return steps.length > MAX_STEPS ? refuse(`it has more than ${MAX_STEPS} steps`) : steps;
}

/** Matches a path, the first `=` or `==` outside its brackets, and the value. */
const PATH_AND_VALUE = /^((?:[^=[]|\[(?:[^"\]]|"(?:[^"\\]|\\.)*")*\])+)==?(.*)$/s;

/** Splits `PATH=VALUE` into its two unparsed sides. Returns `undefined` if no `=` follows a path. */
export function splitPathAndValue(text: string): [path: string, value: string] | undefined {
  const [, path, value] = PATH_AND_VALUE.exec(text) ?? [];
  return path === undefined || value === undefined ? undefined : [path, value];
}

function unquote(literal: string): string | undefined {
  try {
    return JSON.parse(literal) as string;
  } catch {
    return undefined;
  }
}

/** Formats a path in the syntax that `parsePath` reads. */
export function formatPath(path: Path): string {
  let text = '';
  for (const step of path) {
    if (typeof step === 'object')
      text += `[${step.key}=${BARE_TEXT.test(step.text) ? step.text : JSON.stringify(step.text)}]`;
    else if (typeof step !== 'string') text += step === EVERY_ELEMENT ? '[*]' : `[${step}]`;
    else if (!BARE_KEY.test(step)) text += `[${JSON.stringify(step)}]`;
    else text += text === '' ? step : `.${step}`;
  }
  return text;
}

/** Returns the child that one step selects, or `undefined` if it is absent or the parent has the wrong type. */
export function childAt(parent: Json | undefined, step: PathStep): Json | undefined {
  if (typeof step === 'string') return isMap(parent) ? getOwn(parent, step) : undefined;
  if (step === EVERY_ELEMENT || !Array.isArray(parent)) return undefined;
  return typeof step === 'number' ? parent[step] : parent.find((element) => matchesFilter(element, step));
}

function matchesFilter(element: Json, { key, text }: ElementFilter): boolean {
  return textOf(childAt(element, key)) === text;
}

/** Checks whether a step is `[*]` or `[name=x]`, and so can select any number of elements. */
export function isEveryOrFilter(step: PathStep): step is typeof EVERY_ELEMENT | ElementFilter {
  return step === EVERY_ELEMENT || typeof step === 'object';
}

/** Returns the indexes of the elements that `[*]` or `[name=x]` selects. */
export function matchingIndexes(list: readonly Json[], step: PathStep): number[] {
  const indexes = list.map((_, index) => index);
  return typeof step === 'object'
    ? indexes.filter((index) => matchesFilter(list[index] ?? null, step))
    : indexes;
}

/** Checks whether two steps are identical. `[*]` equals only `[*]`. */
export function sameStep(left: PathStep, right: PathStep | undefined): boolean {
  if (typeof left !== 'object' || typeof right !== 'object') return left === right;
  return left.key === right.key && left.text === right.text;
}

/** Returns the value at a path, or `undefined` if it is absent. `[name=x]` takes its first match, and `[*]` none. */
export function valueAt(root: Json | undefined, path: Path): Json | undefined {
  let value = root;
  for (const step of path) value = childAt(value, step);
  return value;
}

/** Returns the string at a path, or "" if there is no string. */
export function stringAt(root: Json | undefined, path: Path): string {
  const value = valueAt(root, path);
  return typeof value === 'string' ? value : '';
}

/** Returns the list at a path, or an empty list if there is none. */
export function listAt(root: Json | undefined, path: Path): Json[] {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value : [];
}

/** Returns the map at a path, or an empty map if there is none. */
export function mapAt(root: Json | undefined, path: Path): JsonMap {
  const value = valueAt(root, path);
  return isMap(value) ? value : {};
}

/** Returns every value that a path selects. There is at most one, unless the path has `[*]` or `[name=x]`. */
export function valuesAt(root: Json | undefined, path: Path): Json[] {
  const split = path.findIndex(isEveryOrFilter);
  // Avoid `path[-1]`, which V8 handles as a slow property lookup.
  const step = split === -1 ? undefined : path[split];
  if (step === undefined) {
    const value = valueAt(root, path);
    return value === undefined ? [] : [value];
  }
  const rest = path.slice(split + 1);
  return listAt(root, path.slice(0, split)).flatMap((element) =>
    typeof step === 'object' && !matchesFilter(element, step) ? [] : valuesAt(element, rest),
  );
}

/** Checks whether two paths can select the same value, or one a value inside the other's. */
export function pathsOverlap(left: Path, right: Path): boolean {
  return left.every((step, index) => {
    const other = right[index];
    if (other === undefined || step === other || step === EVERY_ELEMENT || other === EVERY_ELEMENT)
      return true;
    if (typeof step === 'object' && typeof other === 'object')
      return step.key !== other.key || step.text === other.text;
    return typeof step === 'object'
      ? typeof other === 'number'
      : typeof step === 'number' && typeof other === 'object';
  });
}

/** Checks whether everything that `inner` can select is at or inside what `outer` selects. */
export function pathCovers(outer: Path, inner: Path): boolean {
  return (
    outer.length <= inner.length &&
    outer.every((step, index) =>
      step === EVERY_ELEMENT ? typeof inner[index] !== 'string' : sameStep(step, inner[index]),
    )
  );
}
