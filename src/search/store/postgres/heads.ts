import type { Cursor, Sort } from '../../query/cursor.js';
import type { Row, Selection } from '../store.js';
import {
  asksForTokens,
  candidates,
  hasTokens,
  inOrder,
  isIndexedFor,
  Values,
  type SourceIds,
} from './filter.js';
import { NAME_PREFIX } from './schema.js';
import type { RunSql } from './server.js';

/** A match without its object. `address` is where its row lies, which holds within one transaction. */
export interface Head extends Omit<Row, 'json' | 'cursor'> {
  address: string;
  bytes: number;
  rank: number;
  name: string;
  namespace: string;
  uid: string;
}

const RANKS: Record<Sort, string> = { name: '0', age: '-o.created_at', changed: '-o.changed_at' };
const REST_OF_ORDER = 'o.name, o.namespace, s.cluster, s.resource, o.uid';
/** To read one object's tokens takes about as long as to find and sort this many matches by the index. */
const COST_OF_READING = 30;

/** The heads of a page, and one more if there is one. */
export async function firstHeads(run: RunSql, selection: Selection, ids: SourceIds): Promise<Head[]> {
  const wanted = selection.maxRows + 1;
  const worthReading = await rowsWorthReading(run, selection);
  if (worthReading > 0) {
    await declareHeads(run, selection, ids, worthReading);
    const heads = await run<Head>(`FETCH ${wanted} FROM heads`);
    if (heads.length === wanted) return heads;
    await run('CLOSE heads');
  }
  await declareHeads(run, selection, ids);
  return run<Head>(`FETCH ${wanted} FROM heads`);
}

/**
 * Words that many objects have fill a page sooner from the first rows in order than from the index. This gives how many
 * rows to try, by the planner's statistics: so few that a wrong guess at most doubles the time.
 */
async function rowsWorthReading(run: RunSql, { criteria, maxRows }: Selection): Promise<number> {
  if (!asksForTokens(criteria)) return 0;
  async function estimate(condition: string, values: unknown[] = []): Promise<number> {
    const sql = `EXPLAIN (FORMAT JSON) SELECT FROM objects WHERE ${condition}`;
    const [explained] = await run<{ 'QUERY PLAN': [{ Plan: { 'Plan Rows': number } }] }>(sql, values);
    return explained?.['QUERY PLAN'][0].Plan['Plan Rows'] ?? 0;
  }
  const values = new Values();
  const matches = await estimate(isIndexedFor(criteria, values), values.all);
  const affordable = Math.floor(matches / COST_OF_READING);
  if (affordable <= maxRows) return 0;
  const needed = ((maxRows + 1) * (await estimate('true'))) / matches;
  return affordable >= 2 * needed ? affordable : 0;
}

/**
 * Opens the cursor `heads` on the matches in order, or on those among the first so many rows. Tokens are read after the
 * sort, and so only as far as the cursor is.
 */
export function declareHeads(
  run: RunSql,
  selection: Selection,
  ids: SourceIds,
  amongFirst?: number,
): Promise<unknown> {
  const { criteria, sort, after, maxRows } = selection;
  const values = new Values();
  const lead = sort === 'name' ? `left(o.name, ${NAME_PREFIX})` : RANKS[sort];
  const late = amongFirst ? hasTokens(criteria, values) : inOrder(criteria, values);
  const limit = amongFirst ?? (late === undefined && criteria.checks.length === 0 ? maxRows + 1 : 'ALL');
  return run(
    `DECLARE heads NO SCROLL CURSOR FOR
      SELECT address, bytes, status, deleted_at::float8 AS "deletedAt", rank::float8, name, namespace, cluster, resource, uid
      FROM (
        SELECT o.ctid AS address, octet_length(o.json) AS bytes, o.status, o.deleted_at, ${RANKS[sort]} AS rank,
          ${REST_OF_ORDER}, o.tokens
        FROM ${candidates(selection, ids, values, !amongFirst)} ${after ? `AND ${isAfter(after, sort, lead, values)}` : ''}
        ORDER BY ${lead}, ${REST_OF_ORDER} LIMIT ${limit} OFFSET 0) o
      WHERE ${late ?? 'true'}`,
    values.all,
  );
}

/** The first test follows from the second, and is the one that an index can serve. */
function isAfter([rank, ...texts]: Cursor, sort: Sort, lead: string, values: Values): string {
  const rankMark = `${values.mark(rank)}::bigint`;
  // Only a forged cursor holds NUL.
  const marks = texts.map((text) => values.mark(text.replaceAll('\0', '\x01')));
  const isNear =
    sort === 'name'
      ? `(${rankMark} < 0 OR ${lead} >= left(${marks[0] ?? ''}, ${NAME_PREFIX}))`
      : `${lead} >= ${rankMark}`;
  return `${isNear} AND (${RANKS[sort]}, ${REST_OF_ORDER}) > (${rankMark}, ${marks.join()})`;
}

/** The first heads whose objects fit in so many bytes, and at least one. */
export function fitting(heads: Head[], maxBytes: number): Head[] {
  let total = 0;
  return heads.filter(({ bytes }, index) => (total += bytes) <= maxBytes || index === 0);
}

/** Heads with their objects. */
export async function rowsOf(run: RunSql, heads: Head[]): Promise<(Head & Row & { json: string })[]> {
  const bodies = await run<{ address: string; json: string }>(
    'SELECT ctid AS address, json FROM objects WHERE ctid = ANY($1)',
    [heads.map(({ address }) => address)],
  );
  const texts = new Map(bodies.map(({ address, json }) => [address, json]));
  return heads.map((head) => ({
    ...head,
    json: texts.get(head.address) ?? 'null',
    cursor: [head.rank, head.name, head.namespace, head.cluster, head.resource, head.uid],
  }));
}
