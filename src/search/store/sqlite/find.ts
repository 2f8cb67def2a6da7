import { isMap } from '../../../base/json.js';
import { parseJson } from '../../../base/json-text.js';
import type { Criteria } from '../../query/criteria.js';
import type { Cursor, Sort } from '../../query/cursor.js';
import type { Status } from '../../query/status.js';
import { MARK } from '../../query/tokens.js';
import type { Matches, Row, Selection } from '../store.js';
import type { Parameters, SqliteConnection } from './connection.js';

// The driver can neither run a statement in the background nor interrupt one. So a query goes through the rows in
// slices, each of which takes some milliseconds, and no read stays open to keep the write-ahead log from its end.

const SLICE_ROWS = 20_000;
const CHECKS_PER_PAUSE = 100;
const CHECKED_BYTES_PER_PAUSE = 2 ** 20;

const RANKS: Record<Sort, string> = { name: '0', age: '-o.created_at', changed: '-o.changed_at' };
const LISTED = `json_each(:ids) i CROSS JOIN objects o ON o.id = i.value
  CROSS JOIN places p ON p.id = o.place CROSS JOIN sources s ON s.id = o.source`;

/** One page of the rows that a selection matches, and their counts. */
export async function findRows(connection: SqliteConnection, selection: Selection): Promise<Matches> {
  const filter = filterOf(connection, selection);
  const counts: Matches['counts'] = [];
  let best = '[]';
  for (let from: number | undefined = 0; from !== undefined;) {
    await selection.pause();
    const to = connection.value(
      `SELECT id FROM objects WHERE id >= :from ORDER BY id LIMIT 1 OFFSET ${SLICE_ROWS}`,
      { from },
    ) as number | undefined;
    const found = String(
      connection.value(filter.sql, { ...filter.parameters, from, to: to ?? Number.MAX_SAFE_INTEGER }),
    );
    const ids = selection.criteria.checks.length > 0 ? await checked(connection, found, selection) : found;
    from = to;
    if (ids === '[]') continue;
    if (selection.withCounts) for (const count of countsOf(connection, ids)) counts.push(count);
    best = firstOf(connection, best === '[]' ? ids : `${best.slice(0, -1)},${ids.slice(1)}`, selection);
  }
  return { ...pageOf(connection, best, selection), counts };
}

/** The statement that gives the IDs of a slice's matches, as JSON. */
function filterOf(
  connection: SqliteConnection,
  selection: Selection,
): { sql: string; parameters: Parameters } {
  const { criteria, statuses, isDeleted } = selection;
  const places = grantedPlaces(connection, selection);
  const named = places.filter(([, name]) => name !== null);
  const match = matchExpression(criteria);
  const isVisible = ['o.place IN (SELECT value FROM json_each(:whole))'];
  if (named.length > 0)
    isVisible.push('(o.place, o.name) IN (SELECT value ->> 0, value ->> 1 FROM json_each(:named))');
  const tests = [
    match === ''
      ? 'o.id >= :from AND o.id < :to'
      : 'tokens MATCH :match AND tokens.rowid >= :from AND tokens.rowid < :to',
    `(${isVisible.join(' OR ')})`,
    isDeleted ? '+o.expires_at > :now' : 'o.expires_at IS NULL',
    ...(statuses.length > 0 ? ['o.status IN (SELECT value FROM json_each(:statuses))'] : []),
  ];
  const tables = match === '' ? 'objects o' : 'tokens CROSS JOIN objects o ON o.id = tokens.rowid';
  return {
    sql: `SELECT json_group_array(o.id) FROM ${tables} WHERE ${tests.join(' AND ')}`,
    parameters: {
      match,
      whole: JSON.stringify(places.flatMap(([id, name]) => (name === null ? [id] : []))),
      named: JSON.stringify(named),
      statuses: JSON.stringify(statuses),
      now: Date.now(),
    },
  };
}

/** Each place that a grant reaches, and the one name to which that grant is limited, if any. */
function grantedPlaces(
  connection: SqliteConnection,
  { sources, namespaces }: Selection,
): [number, string | null][] {
  // SQLite's JSON functions may end a text at NUL, and no stored name has one.
  const isSound = (text = ''): boolean => !text.includes('\0');
  const grants = sources.flatMap(({ cluster, resource, grants: own }) =>
    own
      .filter(({ name }) => isSound(name))
      .map(({ name, namespace }) => [cluster, resource, name, namespace?.name, namespace?.tenant]),
  );
  const wanted = namespaces.length > 0 ? JSON.stringify(namespaces.filter(isSound)) : null;
  const reached = (isInOne: boolean): [number, string | null][] =>
    connection.json(
      `SELECT json_group_array(json_array(p.id, g.value ->> 2)) FROM json_each(:grants) g
        CROSS JOIN sources s ON s.cluster = g.value ->> 0 AND s.resource = g.value ->> 1
        CROSS JOIN places p ON p.source = s.id ${isInOne ? 'AND p.namespace = g.value ->> 3 AND p.tenant = g.value ->> 4' : ''}
        WHERE :wanted IS NULL OR p.namespace IN (SELECT value FROM json_each(:wanted))`,
      { grants: JSON.stringify(grants.filter((grant) => (grant[3] !== undefined) === isInOne)), wanted },
    );
  return [...reached(false), ...reached(true)];
}

/** FTS5's syntax. Words and tokens hold no quote, so each stays one string. */
function matchExpression({ phrases, oneOf, noneOf }: Criteria): string {
  const anyOf = (tokens: string[]): string => `(${tokens.map((token) => `"${token}"`).join(' OR ')})`;
  const wanted = [
    ...phrases.map(({ words, isPrefix }) => `"${words.join(' ')}"${isPrefix ? '*' : ''}`),
    ...oneOf.map(anyOf),
  ].join(' AND ');
  return noneOf.length === 0 ? wanted : `(${wanted || `"${MARK}"`}) NOT ${anyOf(noneOf)}`;
}

function bodyOf(connection: SqliteConnection, id: number): string {
  return String(connection.value('SELECT json FROM bodies WHERE id = :id', { id }) ?? null);
}

async function checked(
  connection: SqliteConnection,
  ids: string,
  { criteria, pause }: Selection,
): Promise<string> {
  const kept: number[] = [];
  let work = 0;
  for (const id of JSON.parse(ids) as number[]) {
    const body = bodyOf(connection, id);
    const object = parseJson(body);
    if (isMap(object) && criteria.checks.every((check) => check(object))) kept.push(id);
    work += 1 / CHECKS_PER_PAUSE + body.length / CHECKED_BYTES_PER_PAUSE;
    if (work < 1) continue;
    work = 0;
    await pause();
  }
  return JSON.stringify(kept);
}

function countsOf(connection: SqliteConnection, ids: string): Matches['counts'] {
  return connection.json(
    `SELECT json_group_array(json_object(
        'cluster', s.cluster, 'resource', s.resource, 'namespace', p.namespace, 'status', c.status, 'count', c.count))
      FROM (SELECT o.place, o.status, count(*) AS count FROM json_each(:ids) i CROSS JOIN objects o ON o.id = i.value GROUP BY 1, 2) c
      CROSS JOIN places p ON p.id = c.place CROSS JOIN sources s ON s.id = p.source`,
    { ids },
  );
}

function orderOf(sort: Sort): string {
  return `${RANKS[sort]} + 0, o.name, p.namespace, s.cluster, s.resource, o.uid`;
}

/** Of some IDs, those of the page and of one row more. */
function firstOf(connection: SqliteConnection, ids: string, { sort, after, maxRows }: Selection): string {
  const [rank = 0, name = '', namespace = '', cluster = '', resource = '', uid = ''] = after ?? [];
  const isAfter = after
    ? `WHERE (${orderOf(sort)}) > (:rank, :name, :namespace, :cluster, :resource, :uid)`
    : '';
  const sql = `SELECT json_group_array(id) FROM (SELECT o.id FROM ${LISTED} ${isAfter} ORDER BY ${orderOf(sort)} LIMIT :rows)`;
  return String(
    connection.value(sql, { ids, rank, name, namespace, cluster, resource, uid, rows: maxRows + 1 }),
  );
}

function pageOf(
  connection: SqliteConnection,
  ids: string,
  { sort, maxRows, maxBytes }: Selection,
): Omit<Matches, 'counts'> {
  const heads = connection.json<[number, Status, number | null, ...Cursor][]>(
    `SELECT json_group_array(json_array(o.id, o.status, o.deleted_at, ${orderOf(sort)}) ORDER BY ${orderOf(sort)}) FROM ${LISTED}`,
    { ids },
  );
  const rows: Row[] = [];
  let bytes = 0;
  for (const [id, status, deletedAt, ...cursor] of heads) {
    const json = rows.length < maxRows ? bodyOf(connection, id) : undefined;
    if (json === undefined || ((bytes += Buffer.byteLength(json)) > maxBytes && rows.length > 0))
      return { rows, hasMore: true };
    rows.push({ cluster: cursor[3], resource: cursor[4], status, deletedAt, json, cursor });
  }
  // Rows that went while the slices were read may have stood for more.
  return { rows, hasMore: rows.length > 0 && (JSON.parse(ids) as number[]).length > maxRows };
}
