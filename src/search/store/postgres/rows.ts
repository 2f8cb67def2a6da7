import { deletionOf, revisedRow, type RevisedRow, type StoredRow } from '../revised-row.js';
import type { Deletion, Sighting } from '../store.js';
import type { RunSql } from './server.js';

// The writes of rows. Each statement is short, since the locks' own statements wait behind it.

const [BATCH_ROWS, BATCH_CHARACTERS] = [100, 2 ** 20];

/** Stores some objects of a source as live, or with a deletion as deleted. What is so already is left alone. */
export async function putRows(
  run: RunSql,
  source: number,
  sightings: Sighting[],
  deletion?: Deletion,
): Promise<void> {
  // One statement may not write a row twice.
  const latest = new Map(sightings.map((sighting) => [sighting.uid, sighting]));
  const found = await run<StoredRow & { uid: string }>(
    `SELECT uid, version, tenant, deleted_at::float8 AS "deletedAt", expires_at::float8 AS "expiresAt"
      FROM objects WHERE source = $1 AND uid = ANY($2)`,
    [source, [...latest.keys()]],
  );
  const stored = new Map(found.map((row) => [row.uid, row]));
  let [batch, characters]: [(RevisedRow & Partial<Deletion>)[], number] = [[], 0];
  for (const [uid, sighting] of latest) {
    const first = deletion && (deletionOf(stored.get(uid)) ?? deletion);
    const row = first && first.expiresAt <= first.at ? undefined : revisedRow(sighting, stored.get(uid));
    if (!row) {
      if (first) await deleteRows(run, source, [uid], first);
      continue;
    }
    batch.push({ ...row, ...first });
    characters += row.json.length + row.tokens.length;
    if (batch.length < BATCH_ROWS && characters < BATCH_CHARACTERS) continue;
    await upsert(run, source, batch);
    [batch, characters] = [[], 0];
  }
  if (batch.length > 0) await upsert(run, source, batch);
}

/** Keeps rows as deleted until their expiry, or removes them if they have no time left. */
export async function deleteRows(
  run: RunSql,
  source: number,
  uids: string[],
  { at, expiresAt }: Deletion,
): Promise<void> {
  for (let start = 0; start < uids.length; start += BATCH_ROWS) {
    const rows = [source, uids.slice(start, start + BATCH_ROWS)];
    await (expiresAt <= at
      ? run('DELETE FROM objects WHERE source = $1 AND uid = ANY($2)', rows)
      : run(
          'UPDATE objects SET deleted_at = $3, changed_at = $3, expires_at = $4 WHERE source = $1 AND uid = ANY($2)',
          [...rows, at, expiresAt],
        ));
  }
}

/** Removes the rows that meet a condition. */
export async function removeRows(run: RunSql, condition: string, values: unknown[]): Promise<void> {
  const sql = `DELETE FROM objects
    WHERE ctid = ANY(ARRAY(SELECT ctid FROM objects WHERE ${condition} LIMIT ${BATCH_ROWS})) RETURNING true`;
  while ((await run(sql, values)).length === BATCH_ROWS);
}

const COLUMNS = [
  ['uid', 'text', 'uid'],
  ['namespace', 'text', 'namespace'],
  ['name', 'text', 'name'],
  ['status', 'text', 'status'],
  ['tenant', 'text', 'tenant'],
  ['version', 'text', 'version'],
  ['tokens', 'text', 'tokens'],
  ['json', 'text', 'json'],
  ['created_at', 'bigint', 'createdAt'],
  ['changed_at', 'bigint', 'changedAt'],
  ['deleted_at', 'bigint', 'at'],
  ['expires_at', 'bigint', 'expiresAt'],
] as const;
const NAMES = COLUMNS.map(([name]) => name);
const UPSERT = `INSERT INTO objects (source, ${NAMES.join()})
  SELECT $1, * FROM unnest(${COLUMNS.map(([, type], index) => `$${index + 2}::${type}[]`).join()})
  ON CONFLICT (source, uid) DO UPDATE SET (${NAMES.join()}) = (${NAMES.map((name) => `excluded.${name}`).join()})`;

function upsert(run: RunSql, source: number, rows: (RevisedRow & Partial<Deletion>)[]): Promise<unknown> {
  const dated = rows.map((row) => ({ ...row, changedAt: row.at ?? row.changedAt }));
  return run(UPSERT, [source, ...COLUMNS.map(([, , key]) => dated.map((row) => row[key]))]);
}
