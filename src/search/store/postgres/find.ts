import { isMap } from '../../../base/json.js';
import { parseJson } from '../../../base/json-text.js';
import { compareCursors, type Cursor, type Sort } from '../../query/cursor.js';
import { sourceId, StoreError, type Matches, type Row, type Selection, type SourceKey } from '../store.js';
import { asksForTokens, candidates, inOrder, Values, type SourceIds } from './filter.js';
import { NAME_PREFIX } from './schema.js';
import type { RunSql } from './server.js';

/** A match without its object. `address` is where its row lies, which holds within one transaction. */
interface Head extends Omit<Row, 'json' | 'cursor'> {
  address: string;
  bytes: number;
  rank: number;
  name: string;
  namespace: string;
  uid: string;
}

const RANKS: Record<Sort, string> = { name: '0', age: '-o.created_at', changed: '-o.changed_at' };
const REST_OF_ORDER = 'o.name, o.namespace, s.cluster, s.resource, o.uid';
/** So much is read at once of objects that must be checked here. */
const [CHECKED_ROWS, CHECKED_BYTES] = [200, 2 ** 20];
const LONGEST_STATEMENT_MS = 60_000;
const CANCELLED = '57014';

/** In a transaction that sees one state: one page of the rows that a selection matches, and their counts. */
export async function findMatches(run: RunSql, selection: Selection): Promise<Matches> {
  const { criteria, facets } = selection;
  const sources = await run<SourceKey & { id: number }>('SELECT id, cluster, resource FROM sources');
  const ids = new Map(sources.map((source) => [sourceId(source), source.id]));
  if (asksForTokens(criteria)) await run('SET LOCAL enable_seqscan = off');
  const step = withinDeadline(run, selection);
  if (criteria.checks.length > 0) return checkedMatches(step, selection, ids);

  await declareHeads(step, selection, ids);
  const heads = await step<Head>(`FETCH ${selection.maxRows + 1} FROM heads`);
  const page = fitting(heads.slice(0, selection.maxRows), selection.maxBytes);
  return {
    rows: await rowsOf(run, page),
    hasMore: page.length < heads.length,
    counts: facets.length > 0 ? await countMatches(step, selection, ids) : [],
  };
}

/** For terms that the tables cannot judge. Unless all are to be counted, it reads no further than the page. */
async function checkedMatches(step: RunSql, selection: Selection, ids: SourceIds): Promise<Matches> {
  const { criteria, facets, after, maxRows, maxBytes } = selection;
  const counts = new Map<string, Matches['counts'][number]>();
  const rows: Row[] = [];
  let [bytes, hasMore] = [0, false];
  await declareHeads(step, facets.length > 0 ? { ...selection, after: undefined } : selection, ids);
  for await (const row of eachRow(step)) {
    const object = parseJson(row.json);
    if (!isMap(object) || !criteria.checks.every((check) => check(object))) continue;
    for (const facet of new Set(facets)) {
      const key = `${facet} ${row[facet]}`;
      counts.set(key, { [facet]: row[facet], count: (counts.get(key)?.count ?? 0) + 1 });
    }
    if (after && compareCursors(row.cursor, after) <= 0) continue;
    hasMore ||= rows.length === maxRows || ((bytes += row.bytes) > maxBytes && rows.length > 0);
    if (!hasMore) rows.push(row);
    else if (facets.length === 0) break;
  }
  return { rows, hasMore, counts: [...counts.values()] };
}

async function* eachRow(step: RunSql): AsyncGenerator<Head & Row> {
  for (;;) {
    const heads = await step<Head>(`FETCH ${CHECKED_ROWS} FROM heads`);
    if (heads.length === 0) return;
    while (heads.length > 0) yield* await rowsOf(step, heads.splice(0, fitting(heads, CHECKED_BYTES).length));
  }
}

/** Opens `heads` on the matches, in order. Phrases are checked after the sort, so only as far as it is read. */
function declareHeads(step: RunSql, selection: Selection, ids: SourceIds): Promise<unknown> {
  const { criteria, sort, after, maxRows } = selection;
  const values = new Values();
  const lead = sort === 'name' ? `left(o.name, ${NAME_PREFIX})` : RANKS[sort];
  const phrases = inOrder(criteria, values);
  const isWhole = phrases === undefined && criteria.checks.length === 0;
  return step(
    `DECLARE heads NO SCROLL CURSOR FOR
      SELECT address, bytes, status, deleted_at::float8 AS "deletedAt", rank::float8, name, namespace, cluster, resource, uid
      FROM (
        SELECT o.ctid AS address, octet_length(o.json) AS bytes, o.status, o.deleted_at, ${RANKS[sort]} AS rank,
          ${REST_OF_ORDER}, o.tokens
        FROM ${candidates(selection, ids, values)} ${after ? `AND ${isAfter(after, sort, lead, values)}` : ''}
        ORDER BY ${lead}, ${REST_OF_ORDER} LIMIT ${isWhole ? maxRows + 1 : 'ALL'} OFFSET 0) o
      WHERE ${phrases ?? 'true'}`,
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

function countMatches(step: RunSql, selection: Selection, ids: SourceIds): Promise<Matches['counts']> {
  const values = new Values();
  const facets = [...new Set(selection.facets)].join();
  const phrases = inOrder(selection.criteria, values) ?? 'true';
  return step(
    `SELECT ${facets}, count(*)::float8 FROM (SELECT * FROM ${candidates(selection, ids, values)} OFFSET 0) o
      WHERE ${phrases} GROUP BY GROUPING SETS (${facets})`,
    values.all,
  );
}

/** The first heads whose objects fit in so many bytes, and at least one. */
function fitting(heads: Head[], maxBytes: number): Head[] {
  let total = 0;
  return heads.filter(({ bytes }, index) => (total += bytes) <= maxBytes || index === 0);
}

async function rowsOf(run: RunSql, heads: Head[]): Promise<(Head & Row)[]> {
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

/** Has PostgreSQL end a statement at the query's deadline. */
function withinDeadline(run: RunSql, { deadline, pause }: Selection): RunSql {
  return async (sql, values) => {
    await pause();
    const leftMs = Math.min(Math.max(deadline - performance.now(), 0), LONGEST_STATEMENT_MS);
    await run(`SET LOCAL statement_timeout = ${Math.ceil(leftMs) + 1}`);
    try {
      return await run(sql, values);
    } catch (error) {
      if (error instanceof StoreError && error.cause === CANCELLED) await pause();
      throw error;
    }
  };
}
