import { InputError } from '../../base/errors.js';
import { textOf, type Json, type JsonMap } from '../../base/json.js';
import { parsePath, splitPathAndValue, valuesAt, type Path } from '../../base/paths.js';
import { containsPhrase, wordsOf, type Phrase } from './words.js';

/** A `PATH=VALUE` term. It matches if some scalar at the path, as a string, equals the value. */
export interface FieldTerm {
  field: Path;
  value: string;
}

/** One `q` parameter of a query. */
export type SearchTerm = Phrase | FieldTerm;

/**
 * Parses a term, and accepts any input. Anything other than `PATH=VALUE` is a phrase, and a phrase without words
 * matches nothing.
 */
export function readTerm(text: string): SearchTerm {
  const [path, value = ''] = splitPathAndValue(text) ?? [];
  try {
    if (path !== undefined) return { field: parsePath(path), value };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return { words: wordsOf(text), isPrefix: /[\p{L}\p{N}\p{M}]\*$/u.test(text) };
}

/** A searchable string in an object, and its path. */
export interface Leaf {
  text: string;
  /** True if the text is the key of a label or an annotation, rather than a value. */
  isKey: boolean;
  path: () => Path;
}

/** A path as a linked list, from its last step back to the root. */
interface PathNode {
  step: string | number;
  parent?: PathNode;
}

/** Checks whether two consecutive path steps lead to labels or annotations, the object's own or a template's. */
export function isLabelsOrAnnotations(parent: unknown, step: unknown): boolean {
  return parent === 'metadata' && (step === 'labels' || step === 'annotations');
}

/**
 * Yields every searchable string of an object in document order. It is iterative, so depth cannot overflow the stack.
 */
export function* leavesOf(object: JsonMap): Generator<Leaf> {
  const pending: [Json, PathNode?][] = [[object]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [value, node] = next;
    const path = (): Path => pathOf(node);
    if (typeof node?.step === 'string' && isLabelsOrAnnotations(node.parent?.parent?.step, node.parent?.step))
      yield { text: node.step, isKey: true, path };
    if (typeof value !== 'object') yield { text: String(value), isKey: false, path };
    else {
      const children = Array.isArray(value) ? [...value.entries()] : Object.entries(value ?? {});
      for (const [step, child] of children.reverse()) pending.push([child, { step, parent: node }]);
    }
  }
}

function pathOf(end: PathNode | undefined): Path {
  const steps = [];
  for (let node = end; node; node = node.parent) steps.push(node.step);
  return steps.reverse();
}

/**
 * Returns the first leaf that matches a term, or `undefined` if none does. This function defines what a term means, and
 * the index is only a faster way to the same result.
 */
export function matchOf(object: JsonMap, term: SearchTerm): Leaf | undefined {
  if ('field' in term) {
    const isFound = valuesAt(object, term.field).some((value) => textOf(value) === term.value);
    return isFound ? { text: term.value, isKey: false, path: () => term.field } : undefined;
  }
  if (term.words.length === 0) return undefined;
  for (const leaf of leavesOf(object)) if (containsPhrase(leaf.text, term)) return leaf;
  return undefined;
}
