import type { Criteria } from '../../query/criteria.js';
import type { SqliteConnection } from './connection.js';

// A statement cannot be interrupted. So a query goes through the rows in slices of IDs, between which it can end, and
// no read stays open for long to keep the write-ahead log from being emptied.

/** The most rows in a slice. */
export const SLICE_ROWS = 20_000;
/** Each word of a phrase may be compared with every token of an object. So many comparisons take about a third of a second. */
const SLICE_COMPARISONS = 20_000_000;
const LARGE_ROWS_TTL_MS = 10_000;

/** The ID of a row, and its number of tokens. */
type RowSize = [id: number, tokens: number];
const largeRowsCache = new WeakMap<SqliteConnection, { rows: RowSize[]; readAt: number }>();

/** Gives a function from the ID at which a slice starts to that of the next, if there is one. */
export function slicer(
  connection: SqliteConnection,
  { phrases }: Criteria,
): (from: number) => number | undefined {
  // To count a slice's rows takes longer than most queries do, and pays only once many IDs are unused.
  const nextSliceSql = connection.value(
    'SELECT (SELECT max(id) FROM objects) > 2 * (SELECT count(*) FROM objects)',
  )
    ? `SELECT id FROM objects WHERE id >= :from ORDER BY id LIMIT 1 OFFSET ${SLICE_ROWS}`
    : `SELECT id FROM objects WHERE id > :from + ${SLICE_ROWS} ORDER BY id LIMIT 1`;
  const comparedWords = phrases.reduce((sum, { words: { length } }) => sum + (length > 1 ? length : 0), 0);
  const large = comparedWords > 0 ? largeRows(connection) : [];
  return (from) => {
    const next = connection.value(nextSliceSql, { from }) as number | undefined;
    let comparisons = 0;
    const [full] =
      large.find(
        ([id, tokens]) => id >= from && (comparisons += tokens * comparedWords) > SLICE_COMPARISONS,
      ) ?? [];
    return full === undefined ? next : Math.min(full + 1, next ?? Infinity);
  };
}

/** The rows of 16,384 tokens or more, by ID. They only size the slices, so a list that is a little old will do. */
function largeRows(connection: SqliteConnection): RowSize[] {
  const known = largeRowsCache.get(connection);
  if (known && performance.now() - known.readAt < LARGE_ROWS_TTL_MS) return known.rows;
  const rows = connection
    .json<[number, string][]>(
      'SELECT json_group_array(json_array(id, hex(sz))) FROM tokens_docsize WHERE length(sz) > 2',
    )
    // FTS5 stores the number in seven bits of each byte.
    .map(([id, hex]): RowSize => [
      id,
      Buffer.from(hex, 'hex').reduce((sum, byte) => sum * 128 + (byte % 128), 0),
    ]);
  largeRowsCache.set(connection, { rows, readAt: performance.now() });
  return rows;
}
