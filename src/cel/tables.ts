import { groupBy } from '../base/multimap.js';
import { any, list, TRUE, variable, type Expr } from './expression.js';
import type { Node } from './node.js';

// The time that the API server takes to compile an expression grows with the square of its length, and writes wait for
// it. So many terms that differ only in their constants are written once, with a table that has a row for each.

/** Fewer terms are easier to read one by one. */
const MIN_ROWS = 5;

function isCell({ kind, type }: Node): boolean {
  return kind === 'literal' && (type === 'string' || type === 'int');
}

/** Returns the terms, with a loop over a table of at most `maxRows` in place of those that are many and alike. */
export function inTables(terms: readonly Expr[], macro: 'exists' | 'map', maxRows = Infinity): Expr[] {
  return groupBy(terms, (term) => term.fingerprint(isCell))
    .flatMap((same) => groupBy(same, (_term, index) => String(Math.floor(index / maxRows))))
    .flatMap((rows) =>
      rows.length < MIN_ROWS || rows[0].kind === 'literal' ? rows : [tableOf(rows, macro)],
    );
}

/** As `any`, for terms that may be evaluated in any order. */
export function anyInTables(...terms: Expr[]): Expr {
  return any(...inTables(terms, 'exists'));
}

function tableOf(terms: [Expr, ...Expr[]], macro: 'exists' | 'map'): Expr {
  const cells = terms.map((term) => term.nodes().filter(isCell));
  const row = variable('row', 'list');
  /** The columns whose values differ between rows, each once. */
  const columns = new Map<string, string[]>();
  let position = 0;
  const term = terms[0].rewrite((each) => {
    if (!isCell(each)) return each.kind === 'comment' ? (each.args[0] ?? each) : each;
    const column = cells.map((literals) => String(literals[position]?.value));
    position++;
    if (column.every((value) => value === column[0])) return each;
    const key = JSON.stringify(column);
    columns.set(key, column);
    const index = [...columns.keys()].indexOf(key);
    const cell = row.get(index, 'string').atMost(Math.max(...column.map(({ length }) => length)));
    return each.type === 'int' ? cell.passTo('int', 'int') : cell;
  });
  const rows = terms.map(({ kind, name }, index) => {
    const values = list([...columns.values()].map((column) => column[index] ?? ''));
    return kind === 'comment' ? values.commented(name) : values;
  });
  return macro === 'map' ? list(rows).loop(macro, [row], TRUE, term) : list(rows).loop(macro, [row], term);
}
