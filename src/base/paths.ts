import { InputError } from './errors.js';
import { isMap, own, type Json } from './json.js';
import { quote } from './text.js';

/** The step written `[*]`: every element of a list. */
export const EVERY = Symbol('every element');

/** A key, an index, or every element. */
export type PathStep = string | number | typeof EVERY;
/** The way from the root of an object to a value in it. */
export type Path = readonly PathStep[];

const MAX_STEPS = 20;
const MAX_LENGTH = 1024;
const BARE_KEY = /^[\p{L}\p{N}_/:@$-]+$/u;
const STEP = /\.([^.[\]]+)|\[(\d{1,6})\]|\[("(?:[^"\\]|\\.)*")\]|\[\*\]/y;

/** Reads `spec.ports[0].name`, `metadata.labels["a.b"]` or `spec.parentRefs[*].name`. */
export function parsePath(text: string): Path {
  const refuse = (reason: string): never => {
    throw new InputError(`${quote(text)} is not a path: ${reason}`);
  };
  if (text.length > MAX_LENGTH) refuse(`it is longer than ${MAX_LENGTH} characters`);
  const dotted = text.startsWith('["') ? text : `.${text}`;
  const steps: PathStep[] = [];
  for (STEP.lastIndex = 0; STEP.lastIndex < dotted.length;) {
    const [, key, index, quotedKey] =
      STEP.exec(dotted) ?? refuse('write it as spec.a, spec.a[0] or spec["a.b"]');
    if (key !== undefined) {
      steps.push(BARE_KEY.test(key) ? key : refuse(`write the key ${quote(key)} as [${quote(key)}]`));
    } else if (quotedKey !== undefined) {
      steps.push(unquote(quotedKey) ?? refuse('a key in brackets must be a JSON string'));
    } else steps.push(index === undefined ? EVERY : Number(index));
  }
  return steps.length > MAX_STEPS ? refuse(`it has more than ${MAX_STEPS} steps`) : steps;
}

function unquote(literal: string): string | undefined {
  try {
    return JSON.parse(literal) as string;
  } catch {
    return undefined;
  }
}

/** A path as users write it, and as `parsePath` reads it. */
export function formatPath(path: Path): string {
  let text = '';
  for (const step of path) {
    if (typeof step !== 'string') text += step === EVERY ? '[*]' : `[${step}]`;
    else if (!BARE_KEY.test(step)) text += `[${JSON.stringify(step)}]`;
    else text += text === '' ? step : `.${step}`;
  }
  return text;
}

/** Nothing where the parent is not the map or list that the step needs. */
export function childAt(parent: Json | undefined, step: PathStep): Json | undefined {
  if (typeof step === 'string') return isMap(parent) ? own(parent, step) : undefined;
  return typeof step === 'number' && Array.isArray(parent) ? parent[step] : undefined;
}

/** The value at a path without `[*]`, or nothing. */
export function valueAt(root: Json | undefined, path: Path): Json | undefined {
  let value = root;
  for (const step of path) value = childAt(value, step);
  return value;
}

/** The string at a path, or "". */
export function stringAt(root: Json | undefined, path: Path): string {
  const value = valueAt(root, path);
  return typeof value === 'string' ? value : '';
}

/** The list at a path, or an empty one. */
export function listAt(root: Json | undefined, path: Path): Json[] {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value : [];
}

/** Every value that a path reaches: at most one, unless it holds `[*]`. */
export function valuesAt(root: Json | undefined, path: Path): Json[] {
  const split = path.indexOf(EVERY);
  if (split === -1) {
    const value = valueAt(root, path);
    return value === undefined ? [] : [value];
  }
  const rest = path.slice(split + 1);
  return listAt(root, path.slice(0, split)).flatMap((element) => valuesAt(element, rest));
}

/** Whether two paths can reach the same data, one being at or inside the other. */
export function pathsOverlap(left: Path, right: Path): boolean {
  return left.slice(0, right.length).every((step, index) => {
    const other = right[index];
    return step === other || step === EVERY || other === EVERY;
  });
}
