import { EVERY_ELEMENT, isEveryOrFilter, type ElementFilter, type Path } from '../base/paths.js';

// Pieces of CEL for call conditions and policies. An error in one rejects the request, so each piece has a
// result for any object, whatever lies where a map or list was expected, and a cost that no object can raise.

/** Users' text as a CEL string. */
export function celString(text: string): string {
  const escaped = text.replace(/[^ -~]|["\\]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0;
    // A lone surrogate is no character to CEL; the API server reads it as U+FFFD too.
    return `\\U${(code >= 0xd800 && code <= 0xdfff ? 0xfffd : code).toString(16).padStart(8, '0')}`;
  });
  return `"${escaped}"`;
}

/** Users' texts as a CEL list. */
export function celList(texts: Iterable<string>): string {
  return `[${[...texts].map(celString).join(',')}]`;
}

/** The terms joined by `||`. With none, `false`. */
export function anyOf(terms: readonly string[]): string {
  return join(terms, '||', 'false', 'true');
}

/** The terms joined by `&&`. With none, `true`. */
export function allOf(terms: readonly string[]): string {
  return join(terms, '&&', 'true', 'false');
}

function join(terms: readonly string[], operator: string, neutral: string, decisive: string): string {
  if (terms.includes(decisive)) return decisive;
  const distinct = [...new Set(terms)].filter((term) => term !== neutral);
  return distinct.length > 1 ? `(${distinct.join(` ${operator} `)})` : (distinct[0] ?? neutral);
}

/** `then` where a test holds, and else `otherwise`. */
export function choose(test: string, then: string, otherwise: string): string {
  if (test === 'true' || then === otherwise) return then;
  return test === 'false' ? otherwise : `(${test} ? ${then} : ${otherwise})`;
}

/** `body`, in which `name` stands for a value. Kubernetes has no `cel.bind`. */
export function bind(name: string, value: string, body: string): string {
  return `[${value}].map(${name}, ${body})[0]`;
}

/** As `bind`, for a value that the body may need just once, and not in a loop. It then stands in its name's place. */
export function share(name: string, value: string, body: string): string {
  const parts = body.split(new RegExp(`\\b${name}\\b`));
  return parts.length > 2 ? bind(name, value, body) : parts.join(value);
}

/** The namespace of the request, or "". `request.namespace` is an error when it is empty. */
export const REQUEST_NAMESPACE = '(has(request.namespace) ? request.namespace : "")';

/**
 * A question about a request. Its code holds none of the user's text, but reads it from the row `p`. So tests
 * of one shape can share their code, and it is code that takes the API server long to compile.
 */
export interface CelTest {
  code: string;
  row: readonly string[];
  /** At most this much of CEL's cost for each list element or label that the code walks. */
  costPerElement: number;
  /** What it may cost beyond one pass through its code, whatever the object. */
  extraCost: number;
  /** A test for what this one cannot see, which many may share. Either one holding counts. */
  fallback?: CelTest;
}

/** A `bind` builds three lists. */
const BIND_COST = 35;
/** A search through a list does little for each element, so it may see this many times more of them. */
const SEARCH_FACTOR = 10;
/** CEL's count of its own cost takes time that grows with the square of a loop's length. */
export const MAX_WALKED = 1000;

/** At least what one pass through some code costs: its dearest operations take two characters for each unit. */
export function costOf(code: string): number {
  return Math.ceil(code.length / 2) + 20 + BIND_COST * (code.split(')[0]').length - 1);
}

/** Gives code its limits: it walks at most `elements` in all, however deeply its lists nest. */
export function withWalkLimit(code: string, elements: number): string {
  return code
    .replaceAll('@search', String(Math.floor(Math.min(elements * SEARCH_FACTOR, MAX_WALKED))))
    .replace(/@(\d+)/g, (_mark, nesting) => String(Math.floor(elements ** (1 / Number(nesting)))));
}

const RESERVED_WORDS =
  /^(true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while)$/;

/**
 * Puts texts in the place of some cells of the row. `cell` gives a column's text, or its new position. A key is
 * written as `.key` where CEL allows, which compiles much faster than `["key"]`.
 */
export function withTexts(code: string, cell: (column: number) => string | number): string {
  const pattern = /(?<=[\w\])])\[(\??)p\[(\d+)\]\]|\b(?:int|bool)\(p\[(\d+)\]\)|\bp\[(\d+)\]/g;
  return code.replace(pattern, (whole, optional?: string, key?: string, typed?: string, plain?: string) => {
    const text = cell(Number(key ?? typed ?? plain));
    if (typeof text === 'string') {
      if (key && /^[a-z]\w*$/i.test(text) && !RESERVED_WORDS.test(text)) return `.${optional}${text}`;
      if (typed && /^(true|false|\d+)$/.test(text)) return text;
    }
    return whole.replace(/p\[\d+\]/, () => (typeof text === 'string' ? celString(text) : `p[${text}]`));
  });
}

/** Writes the code of one test, and collects its row and cost. */
export class CelWriter {
  readonly row: string[] = [];
  costPerElement = 0;
  extraCost = 0;

  /** An expression for a user's text. */
  text(value: string): string {
    if (!this.row.includes(value)) this.row.push(value);
    return `p[${this.row.indexOf(value)}]`;
  }

  integer(value: number): string {
    return `int(${this.text(String(value))})`;
  }

  /** Charges for a loop, and tells when its collection is too long to walk. */
  isTooLong(collection: string, costPerElement: number, nesting = 1): string {
    this.costPerElement += costPerElement;
    return `size(${collection})>@${nesting}`;
  }

  /**
   * Writes and charges for the body of a loop. Its `limit` is for the count of all passes through the body,
   * those of the loops around it included. A `search` is a loop with a short body, and has a higher limit.
   */
  loop(kind: 'walk' | 'search', write: () => string): { body: string; limit: string } {
    const outside = this.extraCost;
    const body = write();
    this.costPerElement += (costOf(body) + this.extraCost - outside) * (kind === 'walk' ? 1 : SEARCH_FACTOR);
    this.extraCost = outside;
    return { body, limit: kind === 'walk' ? '@1' : '@search' };
  }

  /** The list at a path with no `[*]` or `[name=x]`, or an empty one. */
  list(root: string, path: Path): string {
    const { guards, value } = this.#descend(root, path);
    return `(${[...guards, `type(${value})==list`].join(' && ')} ? ${value} : dyn([]))`;
  }

  /** The value at a path, or null; with `[*]` or `[name=x]`, the list of them. A list too long to walk is just "long". */
  value(root: string, path: Path, nesting = path.filter(isEveryOrFilter).length): string {
    const split = path.findIndex(isEveryOrFilter);
    const descent = this.#descend(root, split === -1 ? path : path.slice(0, split));
    const { guards } = descent;
    let { value } = descent;
    const step = path[split];
    if (step !== undefined && isEveryOrFilter(step)) {
      const rest = path.slice(split + 1);
      const element = `e${rest.length}`;
      const each = this.#ifPicked(element, step, this.value(element, rest, nesting));
      const cost = costOf(each) + (typeof step === 'object' ? step.text.length / 10 : 0);
      guards.push(`type(${value})==list`);
      value = `(${this.isTooLong(value, cost, nesting)} ? dyn("long") : dyn(${value}.map(${element}, ${each})))`;
    }
    return guards.length === 0 ? value : `(${guards.join(' && ')} ? ${value} : dyn(null))`;
  }

  /** The code that follows keys and indexes, and what must hold for it to be no error. */
  #descend(root: string, path: Path): { guards: string[]; value: string } {
    const guards: string[] = [];
    let [value, found, there] = [root, root, root];
    for (const step of path) {
      const index = typeof step === 'string' ? this.text(step) : this.integer(Number(step));
      // A request's objects are always maps.
      if (value !== 'object' && value !== 'oldObject')
        guards.push(`type(${found})==${typeof step === 'string' ? 'map' : 'list'}`);
      // With a plain null, CEL would take the whole to be of that type.
      value = `${there}[?${index}].orValue(dyn(null))`;
      found = `${there}[?${index}].orValue(0)`;
      there = `${there}[${index}]`;
    }
    return { guards, value };
  }

  /** Whether a list along a path is too long to walk. */
  hasLongList(root: string, path: Path, nesting = path.filter(isEveryOrFilter).length): string {
    const split = path.findIndex(isEveryOrFilter);
    if (split === -1) return 'false';
    const [list, element] = [
      `l${path.filter(isEveryOrFilter).length}`,
      `e${path.filter(isEveryOrFilter).length}`,
    ];
    const value = this.value(root, path.slice(0, split));
    const within = this.hasLongList(element, path.slice(split + 1), nesting);
    const isLong = this.isTooLong(list, within === 'false' ? 0 : costOf(within), nesting);
    const test = within === 'false' ? isLong : `(${isLong} || ${list}.exists(${element}, ${within}))`;
    return `[${value}].exists(${list}, type(${list})==list && ${test})`;
  }

  /** CEL spells numbers in its own way, so any key that is no string may be the one, and goes with the value. */
  #ifPicked(element: string, step: typeof EVERY_ELEMENT | ElementFilter, value: string): string {
    if (step === EVERY_ELEMENT) return value;
    const key = `${element}[${this.text(step.key)}]`;
    const mayBe = `type(${element})==map && ${this.text(step.key)} in ${element} && (type(${key})!=string || ${key}==${this.text(step.text)})`;
    return `${mayBe}, [${key}, ${value}]`;
  }
}

/** The test that a function writes. */
export function celTest(write: (cel: CelWriter) => string): CelTest {
  const cel = new CelWriter();
  const code = write(cel);
  return { code, row: cel.row, costPerElement: cel.costPerElement, extraCost: cel.extraCost };
}
