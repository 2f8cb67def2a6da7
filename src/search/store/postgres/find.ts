import { isMap } from '../../../base/json.js';
import { parseJson } from '../../../base/json-text.js';
import { createYielder } from '../../../base/yielder.js';
import { predicateFor } from '../../query/criteria.js';
import { compareCursors } from '../../query/cursor.js';
import { checkDeadline, yieldAndCheckDeadline } from '../../query/timeout.js';
import { addCounts } from '../facet-counts.js';
import { sourceId, StoreError, type Matches, type Row, type Selection, type SourceKey } from '../store.js';
import { usesTokens, candidatesSql, phraseOrderSql, SqlParameters, type SourceIds } from './filter.js';
import { declareCursor, fetchPageRefs, refsWithinBytes, fetchRows, type RowRef } from './row-refs.js';
import type { RunSql } from './server.js';

/** How many row references are fetched at a time when objects must be checked in this process. */
const CHECK_BATCH_ROWS = 200;
/** Objects are read in batches of this size, because `pg` blocks the event loop while it decodes what has arrived. */
const BATCH_BYTES = 2 ** 19;
const MAX_STATEMENT_TIMEOUT_MS = 60_000;
/** How far a statement may overrun the deadline. This saves most statements a round trip to set the timeout. */
const DEADLINE_SLACK_MS = 100;
const QUERY_CANCELED = '57014';

/** Returns one page of matches and the facet counts. It must run in a REPEATABLE READ transaction. */
export async function findMatches(run: RunSql, selection: Selection): Promise<Matches> {
  const { criteria, facets } = selection;
  const sources = await run<SourceKey & { id: number }>('SELECT id, cluster, resource FROM sources');
  const ids = new Map(sources.map((source) => [sourceId(source), source.id]));
  const runWithDeadline = withinDeadline(run, selection);
  if (criteria.checks.length > 0) return findCheckedMatches(runWithDeadline, selection, ids);

  const refs = await fetchPageRefs(runWithDeadline, selection, ids);
  const page = refsWithinBytes(refs.slice(0, selection.maxRows), selection.maxBytes);
  const rows: Row[] = [];
  for await (const row of fetchObjects(run, page)) rows.push({ ...row, json: Buffer.from(row.json) });
  return {
    rows,
    hasMore: page.length < refs.length,
    counts: facets.length > 0 ? await countMatches(runWithDeadline, selection, ids) : [],
  };
}

/**
 * Finds the matches of a query with checks, which SQL cannot evaluate, by testing each candidate object here. It stops
 * once the page is full, unless facet counts are wanted.
 */
async function findCheckedMatches(
  runWithDeadline: RunSql,
  selection: Selection,
  ids: SourceIds,
): Promise<Matches> {
  const { facets, after, maxRows, maxBytes } = selection;
  const counts = new Map<string, Matches['counts'][number]>();
  const rows: Row[] = [];
  const passes = checker(selection);
  let [bytes, hasMore] = [0, false];
  await declareCursor(
    runWithDeadline,
    facets.length > 0 ? { ...selection, after: undefined } : selection,
    ids,
  );
  for await (const row of eachRow(runWithDeadline)) {
    if (!(await passes(row.json))) continue;
    addCounts(counts, facets, row, 1);
    if (after && compareCursors(row.cursor, after) <= 0) continue;
    hasMore ||= rows.length === maxRows || ((bytes += row.bytes) > maxBytes && rows.length > 0);
    if (!hasMore) rows.push(row);
    else if (facets.length === 0) break;
  }
  return { rows, hasMore, counts: [...counts.values()] };
}

/**
 * Returns a function that tests an object's JSON against all checks. One check of a large object is slow, so the
 * function yields to the event loop between checks.
 */
function checker(selection: Selection): (json: string) => Promise<boolean> {
  const tests = selection.criteria.checks.map(predicateFor);
  const yieldIfDue = createYielder(() => yieldAndCheckDeadline(selection));
  return async (json) => {
    const object = parseJson(json);
    for (const test of tests) {
      await yieldIfDue();
      if (!isMap(object) || !test(object)) return false;
    }
    return true;
  };
}

async function* eachRow(runWithDeadline: RunSql): AsyncGenerator<RowRef & Row & { json: string }> {
  for (;;) {
    const refs = await runWithDeadline<RowRef>(`FETCH ${CHECK_BATCH_ROWS} FROM heads`);
    if (refs.length === 0) return;
    yield* fetchObjects(runWithDeadline, refs);
  }
}

async function* fetchObjects(run: RunSql, refs: RowRef[]): AsyncGenerator<RowRef & Row & { json: string }> {
  const rest = [...refs];
  while (rest.length > 0)
    yield* await fetchRows(run, rest.splice(0, refsWithinBytes(rest, BATCH_BYTES).length));
}

function countMatches(
  runWithDeadline: RunSql,
  selection: Selection,
  ids: SourceIds,
): Promise<Matches['counts']> {
  const values = new SqlParameters();
  const facets = [...new Set(selection.facets)].join();
  const phrases = phraseOrderSql(selection.criteria, values) ?? 'true';
  return runWithDeadline(
    `SELECT ${facets}, count(*)::float8 FROM (SELECT * FROM ${candidatesSql(selection, ids, values)} OFFSET 0) o
      WHERE ${phrases} GROUP BY GROUPING SETS (${facets})`,
    values.all,
  );
}

/**
 * Wraps `run` so that `statement_timeout` cancels a statement at the query's deadline. For a query with tokens, the
 * same round trip turns off `enable_seqscan`, so that the planner prefers the word index.
 */
function withinDeadline(run: RunSql, selection: Selection): RunSql {
  const preferIndex = usesTokens(selection.criteria) ? ", set_config('enable_seqscan', 'off', true)" : '';
  let setAt = -Infinity;
  return async (sql, values) => {
    checkDeadline(selection);
    if (performance.now() - setAt > DEADLINE_SLACK_MS) {
      setAt = performance.now();
      const leftMs = Math.min(Math.max(selection.deadline - setAt, 0), MAX_STATEMENT_TIMEOUT_MS);
      await run(`SELECT set_config('statement_timeout', '${Math.ceil(leftMs) + 1}', true)${preferIndex}`);
    }
    try {
      return await run(sql, values);
    } catch (error) {
      if (error instanceof StoreError && error.cause === QUERY_CANCELED)
        await yieldAndCheckDeadline(selection);
      throw error;
    }
  };
}
