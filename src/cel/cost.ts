import type { Node } from './node.js';

// The API server counts what an expression costs as it runs, and rejects the write if that passes a limit. These
// functions give an upper bound of that count, after cel-go's interpreter/runtimecost.go and Kubernetes'
// apiserver/pkg/cel/library/cost.go. It is `Infinity` if an object could make it as large as it likes.

/** The longest text of a number or boolean. */
const SCALAR_SIZE = 25;
const CREATION_COSTS: Partial<Record<string, number>> = { list: 10, map: 30, struct: 40, bind: 40, loop: 15 };
/** What a loop spends on each element beside its body: it tests whether to go on, and adds to its result. */
const [SEARCH_STEP_COST, BUILD_STEP_COST] = [5, 15];
/** Functions that go through a text cost this much for each character, twice over if they also build one. */
const CHARACTER_COST = 0.1;
const TEXT_FUNCTIONS = /^(\+|split|substring|quantity|jsonpatch.escapeKey)$/;

const patternCost = (text: number, pattern: number): number =>
  Math.ceil((text + 1) * CHARACTER_COST) * Math.ceil(pattern / 4);
const affixCost = (text: number, affix: number): number => Math.max(text, affix) * CHARACTER_COST;
/** The cost of each function that searches a text, from the lengths of the text and of what it looks for. */
const SEARCH_COSTS: Partial<Record<string, (text: number, wanted: number) => number>> = {
  matches: patternCost,
  findAll: patternCost,
  startsWith: affixCost,
  endsWith: affixCost,
  contains: (text, part) => Math.ceil(text * CHARACTER_COST) * Math.ceil(part * CHARACTER_COST),
};

/** Returns the most characters, elements or keys that a value can have. */
export function sizeOf(expr: Node): number {
  const { kind, name, type, args, value, maxSize } = expr;
  if (['bool', 'int', 'double', 'null', 'type'].includes(type)) return 1;
  if (maxSize !== undefined) return maxSize;
  if (kind === 'literal') return String(value).length;
  if (kind === 'list') return args.length;
  if (kind === 'map') return args.length / 2;
  const [first, last] = [args[0], args.at(-1)];
  if (!first || !last) return Infinity;
  if (kind === 'bind' || kind === 'comment') return sizeOf(last);
  if (kind === 'loop') return sizeOf(first);
  if (name === '+') return args.reduce((sum, arg) => sum + sizeOf(arg), 0);
  if (kind === 'operator') return Math.max(...args.slice(1).map(sizeOf));
  if (name === 'string') return Math.max(SCALAR_SIZE, sizeOf(first));
  return ['dyn', 'optional.of', 'substring', 'split'].includes(name) ? sizeOf(first) : Infinity;
}

/** Returns the most that one evaluation of an expression can cost. A policy's variables have limits of their own. */
export function costOf(expr: Node): number {
  const { kind, name, args } = expr;
  const [first = 0, ...rest] = args.map(costOf);
  const restCost =
    name === '?' && kind === 'operator' ? Math.max(...rest) : rest.reduce((sum, cost) => sum + cost, 0);
  const own = (CREATION_COSTS[kind] ?? 1) + first;
  if (kind !== 'loop' || !args[0]) return own + restCost + costBySize(expr);
  return own + sizeOf(args[0]) * (restCost + (name === 'exists' ? SEARCH_STEP_COST : BUILD_STEP_COST));
}

/** The part of an operation's cost that grows with its operands. */
function costBySize(expr: Node): number {
  const { kind, name, type, args } = expr;
  if (!['operator', 'function', 'method'].includes(kind)) return 0;
  const [left = 0, right = 0] = args.map(sizeOf);
  if (name === 'in') return args[1]?.type === 'map' ? 0 : right;
  if (/^(==|!=|[<>]=?)$/.test(name)) return Math.min(left, right) * CHARACTER_COST;
  const search = SEARCH_COSTS[name];
  if (search) return search(left, right);
  if (name === 'join') return 2 * sizeOf(expr) * CHARACTER_COST;
  if (!TEXT_FUNCTIONS.test(name) || (name === '+' && type === 'list')) return 0;
  const characters = args.reduce((sum, arg) => sum + sizeOf(arg), 0);
  return Math.max(2, args.length) * characters * CHARACTER_COST;
}
