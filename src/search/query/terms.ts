import { InputError } from '../../base/errors.js';
import { textOf, type Json, type JsonMap } from '../../base/json.js';
import { parsePath, splitPathAndValue, valuesAt, type Path } from '../../base/paths.js';
import { containsPhrase, wordsOf, type Phrase } from './words.js';

/** `PATH=VALUE`: some scalar at the path has exactly that text. */
export interface FieldTerm {
  field: Path;
  value: string;
}

/** One `q` of a query. */
export type SearchTerm = Phrase | FieldTerm;

/** Any text is a term. What is not `PATH=VALUE` is a phrase, and one with no word in it matches nothing. */
export function readTerm(text: string): SearchTerm {
  const [path, value = ''] = splitPathAndValue(text) ?? [];
  try {
    if (path !== undefined) return { field: parsePath(path), value };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return { words: wordsOf(text), isPrefix: /[\p{L}\p{N}\p{M}]\*$/u.test(text) };
}

/** One text that words are found in, and where it stands. */
export interface Leaf {
  text: string;
  /** It is the key of a label or an annotation, and not a value. */
  isKey: boolean;
  path: () => Path;
}

/** The way to a value, from its end. */
interface PathNode {
  step: string | number;
  parent?: PathNode;
}

/** Whether the children of a map are labels or annotations: the object's own, or a template's. */
export function isLabelsOrAnnotations(parent: unknown, step: unknown): boolean {
  return parent === 'metadata' && (step === 'labels' || step === 'annotations');
}

/** Every text of an object, in order. No depth can overflow the stack. */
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

/** The first place at which an object meets a term. This is what a term means; the index only finds it sooner. */
export function matchOf(object: JsonMap, term: SearchTerm): Leaf | undefined {
  if ('field' in term) {
    const isFound = valuesAt(object, term.field).some((value) => textOf(value) === term.value);
    return isFound ? { text: term.value, isKey: false, path: () => term.field } : undefined;
  }
  if (term.words.length === 0) return undefined;
  for (const leaf of leavesOf(object)) if (containsPhrase(leaf.text, term)) return leaf;
  return undefined;
}
