import type { Cursor, Sort } from '../../query/cursor.js';
import type { Row, Selection } from '../store.js';
import {
  usesTokens,
  candidatesSql,
  tokenScanSql,
  phraseOrderSql,
  tokenIndexSql,
  SqlParameters,
  type SourceIds,
} from './filter.js';
import { NAME_PREFIX_LENGTH } from './schema.js';
import type { RunSql } from './server.js';

/** A matching row without its JSON. `address` is the row's `ctid`, which is valid only within the transaction. */
export interface RowRef extends Omit<Row, 'json' | 'cursor'> {
  address: string;
  bytes: number;
  rank: number;
  name: string;
  namespace: string;
  uid: string;
}

const RANKS: Record<Sort, string> = { name: '0', age: '-o.created_at', changed: '-o.changed_at' };
const REST_OF_ORDER = 'o.name, o.namespace, s.cluster, s.resource, o.uid';
/** Scanning one object's tokens takes about as long as finding and sorting this many matches with the word index. */
const TOKEN_SCAN_COST = 30;

/** Returns the row references for one page, plus one more if another page follows. */
export async function fetchPageRefs(run: RunSql, selection: Selection, ids: SourceIds): Promise<RowRef[]> {
  const wanted = selection.maxRows + 1;
  const scanLimit = await estimateScanLimit(run, selection);
  if (scanLimit > 0) {
    await declareCursor(run, selection, ids, scanLimit);
    const refs = await run<RowRef>(`FETCH ${wanted} FROM heads`);
    if (refs.length === wanted) return refs;
    await run('CLOSE heads');
  }
  await declareCursor(run, selection, ids);
  return run<RowRef>(`FETCH ${wanted} FROM heads`);
}

/**
 * Returns how many rows to scan in sort order before falling back to the word index, or 0 to use the index at once. For
 * common words, such a scan fills a page sooner than the index does. The limit comes from the planner's statistics, and
 * is low enough that a wrong guess at most doubles the query's time.
 */
async function estimateScanLimit(run: RunSql, { criteria, maxRows }: Selection): Promise<number> {
  if (!usesTokens(criteria)) return 0;
  async function estimate(condition: string, values: unknown[] = []): Promise<number> {
    const sql = `EXPLAIN (FORMAT JSON) SELECT FROM objects WHERE ${condition}`;
    const [explained] = await run<{ 'QUERY PLAN': [{ Plan: { 'Plan Rows': number } }] }>(sql, values);
    return explained?.['QUERY PLAN'][0].Plan['Plan Rows'] ?? 0;
  }
  const values = new SqlParameters();
  const matches = await estimate(tokenIndexSql(criteria, values), values.all);
  const affordable = Math.floor(matches / TOKEN_SCAN_COST);
  if (affordable <= maxRows) return 0;
  const needed = ((maxRows + 1) * (await estimate('true'))) / matches;
  return affordable >= 2 * needed ? affordable : 0;
}

/**
 * Declares the SQL cursor `heads`, which yields row references for the matches in sort order. With `scanLimit`, it
 * skips the word index and considers only that many rows. Tokens are read after the sort, and so only for as many rows
 * as the cursor advances over.
 */
export function declareCursor(
  run: RunSql,
  selection: Selection,
  ids: SourceIds,
  scanLimit?: number,
): Promise<unknown> {
  const { criteria, sort, after, maxRows } = selection;
  const values = new SqlParameters();
  const leadingSortKey = sort === 'name' ? `left(o.name, ${NAME_PREFIX_LENGTH})` : RANKS[sort];
  const postSortFilter = scanLimit ? tokenScanSql(criteria, values) : phraseOrderSql(criteria, values);
  const limit =
    scanLimit ?? (postSortFilter === undefined && criteria.checks.length === 0 ? maxRows + 1 : 'ALL');
  return run(
    `DECLARE heads NO SCROLL CURSOR FOR
      SELECT address, bytes, status, deleted_at::float8 AS "deletedAt", rank::float8, name, namespace, cluster, resource, uid
      FROM (
        SELECT o.ctid AS address, octet_length(o.json) AS bytes, o.status, o.deleted_at, ${RANKS[sort]} AS rank,
          ${REST_OF_ORDER}, o.tokens
        FROM ${candidatesSql(selection, ids, values, !scanLimit)} ${after ? `AND ${afterCursorSql(after, sort, leadingSortKey, values)}` : ''}
        ORDER BY ${leadingSortKey}, ${REST_OF_ORDER} LIMIT ${limit} OFFSET 0) o
      WHERE ${postSortFilter ?? 'true'}`,
    values.all,
  );
}

/** Returns the condition for rows after a cursor. Its first half is redundant, but lets PostgreSQL use an index. */
function afterCursorSql(
  [rank, ...texts]: Cursor,
  sort: Sort,
  leadingSortKey: string,
  values: SqlParameters,
): string {
  const rankPlaceholder = `${values.bind(rank)}::bigint`;
  // PostgreSQL rejects NUL in text. Only a forged cursor contains one.
  const placeholders = texts.map((text) => values.bind(text.replaceAll('\0', '\x01')));
  const prefilterSql =
    sort === 'name'
      ? `(${rankPlaceholder} < 0 OR ${leadingSortKey} >= left(${placeholders[0] ?? ''}, ${NAME_PREFIX_LENGTH}))`
      : `${leadingSortKey} >= ${rankPlaceholder}`;
  return `${prefilterSql} AND (${RANKS[sort]}, ${REST_OF_ORDER}) > (${rankPlaceholder}, ${placeholders.join()})`;
}

/** Returns the leading references whose objects fit in `maxBytes`. The first is always included. */
export function refsWithinBytes(refs: RowRef[], maxBytes: number): RowRef[] {
  let total = 0;
  return refs.filter(({ bytes }, index) => (total += bytes) <= maxBytes || index === 0);
}

/** Fetches the JSON for each row reference. */
export async function fetchRows(run: RunSql, refs: RowRef[]): Promise<(RowRef & Row & { json: string })[]> {
  const bodies = await run<{ address: string; json: string }>(
    'SELECT ctid AS address, json FROM objects WHERE ctid = ANY($1)',
    [refs.map(({ address }) => address)],
  );
  const texts = new Map(bodies.map(({ address, json }) => [address, json]));
  return refs.map((ref) => ({
    ...ref,
    json: texts.get(ref.address) ?? 'null',
    cursor: [ref.rank, ref.name, ref.namespace, ref.cluster, ref.resource, ref.uid],
  }));
}
