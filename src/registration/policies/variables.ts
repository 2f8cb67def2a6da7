import type { V1Variable } from '@kubernetes/client-node';
import { costOf, sizeOf } from '../../cel/cost.js';
import { Expr } from '../../cel/expression.js';
import { compileShare, ifFits } from '../../cel/limits.js';
import { print } from '../../cel/print.js';
import { isIdentifier } from '../../cel/syntax.js';

/** Each expression takes the API server some milliseconds to compile, however short it is. */
const MAX_VARIABLES = 200;
/** `kubectl apply` keeps a copy of a policy in an annotation, which holds 256 KiB. */
const MAX_APPLIED_LENGTH = 230_000;

/** The `variables` of one policy. The API server evaluates each at most once for a request, when it is first needed. */
export class Variables {
  readonly #byValue = new Map<string, Expr>();
  readonly #definitions = new Map<string, Expr>();

  /** Returns a variable for a value, named after some words. An equal value that has one already keeps it. */
  define(words: string, value: Expr): Expr {
    const known = value.args.length === 0 ? value : this.#byValue.get(value.fingerprint());
    if (known) return known;
    const text = (words.match(/[a-z0-9]+/gi) ?? []).join('_').slice(0, 80);
    const base = isIdentifier(text) ? text : `rule_${text}`;
    let name = base;
    for (let count = 2; this.#definitions.has(name); count++) name = `${base}_${count}`;
    const shared = new Expr('shared', value.type, name).with({ definition: value, maxSize: sizeOf(value) });
    this.#definitions.set(name, value);
    this.#byValue.set(value.fingerprint(), shared);
    return shared;
  }

  /** Prints those that some expressions use. Returns `undefined` if the policy would pass `maxCost` or another limit. */
  print(roots: readonly Expr[], maxCost: number): V1Variable[] | undefined {
    const reached = new Set(roots);
    for (const expr of reached)
      for (const { definition } of expr.nodes()) if (definition) reached.add(definition);
    const expressions = [...reached];
    const total = (measure: (expr: Expr) => number): number =>
      expressions.reduce((sum, expr) => sum + measure(expr), 0);
    // Go's JSON spells these three characters in six.
    const appliedLength = (expr: Expr): number =>
      JSON.stringify(print(expr)).replace(/[<>&]/g, '\\u0000').length;
    const isCheap = reached.size <= MAX_VARIABLES && total(costOf) <= maxCost && total(compileShare) <= 1;
    if (!isCheap || !expressions.every(ifFits) || total(appliedLength) > MAX_APPLIED_LENGTH) return undefined;
    return [...this.#definitions].flatMap(([name, value]) =>
      reached.has(value) ? [{ name, expression: print(value) }] : [],
    );
  }
}
