import { EVERY, type Path } from './paths.js';

// Pieces of CEL for matchConditions. An error in a condition rejects the request, so each piece has a
// result for any object, whatever lies where a map or list was expected.

/** Elements that a condition walks at most. A longer list is compared whole, within CEL's cost limit. */
const MAX_WALKED = 1000;

/** Users' text as a CEL string. */
export function celString(text: string): string {
  const escaped = text.replace(/[^ -~]|["\\]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0;
    // A lone surrogate is no character to CEL; the API server reads it as U+FFFD too.
    return `\\U${(code >= 0xd800 && code <= 0xdfff ? 0xfffd : code).toString(16).padStart(8, '0')}`;
  });
  return `"${escaped}"`;
}

export function celList(texts: readonly string[]): string {
  return `[${texts.map(celString).join(',')}]`;
}

export function anyOf(terms: readonly string[]): string {
  return join(terms, '||', 'false');
}

export function allOf(terms: readonly string[]): string {
  return join(terms, '&&', 'true');
}

function join(terms: readonly string[], operator: string, whenEmpty: string): string {
  const distinct = [...new Set(terms)].filter((term) => term !== whenEmpty);
  return distinct.length > 1 ? `(${distinct.join(` ${operator} `)})` : (distinct[0] ?? whenEmpty);
}

/**
 * The value at a path, or null; with `[*]`, the list of them. `key` gives the expression for the
 * path's nth key, so that one expression can serve a table of paths.
 */
export function celValue(
  root: string,
  path: Path,
  key: (text: string, nth: number) => string = celString,
): string {
  const walked = Math.floor(MAX_WALKED ** (1 / path.filter((step) => step === EVERY).length));
  let keys = 0;

  function from(start: string, position: number): string {
    const guards: string[] = [];
    let value = start;
    for (const [offset, step] of path.slice(position).entries()) {
      if (step === EVERY) {
        const element = `e${position}`;
        guards.push(`type(${value})==list`);
        value = `(size(${value})>${walked} ? ${value} : dyn(${value}.map(${element}, ${from(element, position + offset + 1)})))`;
        break;
      }
      const index = typeof step === 'string' ? key(step, keys++) : String(step);
      guards.push(
        typeof step === 'string'
          ? `type(${value})==map && ${index} in ${value}`
          : `type(${value})==list && size(${value})>${index}`,
      );
      value = `${value}[${index}]`;
    }
    return guards.length === 0 ? value : `(${guards.join(' && ')} ? ${value} : dyn(null))`;
  }

  return from(root, 0);
}

/** Whether the string at a path of the new object is not empty, and passes a test of the variable `s`. */
export function celStringSatisfies(path: Path, test: string): string {
  return `[${celValue('object', path)}].exists(s, type(s)==string && s!="" && ${test})`;
}

/**
 * Whether `test` holds for the new and old value of any of the paths. Paths of one shape share a table of
 * keys: an expression for each path takes the API server seconds to compile.
 */
export function celAnyPath(
  paths: readonly Path[],
  test: (value: string, oldValue: string) => string,
): string {
  const column = (_text: string, nth: number): string => `p[${nth}]`;
  const tables = new Map<string, Set<string>>();
  for (const path of paths) {
    const shape = test(celValue('object', path, column), celValue('oldObject', path, column));
    const row = celList(path.filter((step) => typeof step === 'string'));
    tables.set(shape, (tables.get(shape) ?? new Set<string>()).add(row));
  }
  return anyOf([...tables].map(([shape, rows]) => `[${[...rows].join(',')}].exists(p, ${shape})`));
}

/** Whether a label under one of the prefixes was added, changed or removed. */
export function celLabelsChanged(prefixes: readonly string[]): string {
  if (prefixes.length === 0) return 'false';
  const labels = (root: string): string =>
    `[${celValue(root, ['metadata', 'labels'])}].map(l, type(l)==map ? l : dyn({}))[0]`;
  const owned = anyOf(prefixes.map((prefix) => `k.startsWith(${celString(prefix)})`));
  const differs = (from: string, to: string): string =>
    `size(${from})>${MAX_WALKED} || ${from}.exists(k, ${owned} && !(k in ${to} && ${to}[k]==${from}[k]))`;
  return `[${labels('object')}].exists(a, [${labels('oldObject')}].exists(b, a!=b && (${differs('a', 'b')} || ${differs('b', 'a')})))`;
}
