import { revisedRow, type StoredRow } from '../revised-row.js';
import type { Deletion, Sighting } from '../store.js';
import type { SqliteConnection } from './connection.js';

// The writes of single rows. Each must be made in a transaction.

/** Stores an object as live, unless it is so already, and returns its row's ID. */
export function putRow(connection: SqliteConnection, source: number, sighting: Sighting): number {
  const stored = storedRow(connection, source, sighting.uid);
  const row = revisedRow(sighting, stored);
  if (!row) return stored?.id ?? -1;

  const { uid, version, namespace, tenant, json, tokens, name, status, createdAt, changedAt } = row;
  const place = placeOf(connection, { source, namespace, tenant });
  const id = connection.run(
    `INSERT OR REPLACE INTO objects (id, place, status, name, created_at, changed_at, source, uid, version)
      VALUES (:id, :place, :status, :name, :createdAt, :changedAt, :source, :uid, :version)`,
    { id: stored?.id ?? null, place, status, name, createdAt, changedAt, source, uid, version },
  );
  connection.run('INSERT OR REPLACE INTO bodies VALUES (:id, :json)', { id, json });
  if (stored) connection.run('DELETE FROM tokens WHERE rowid = :id', { id });
  connection.run('INSERT INTO tokens (rowid, text) VALUES (:id, :tokens)', { id, tokens });
  return id;
}

function placeOf(
  connection: SqliteConnection,
  place: { source: number; namespace: string; tenant: string },
): number {
  const found = connection.value(
    'SELECT id FROM places WHERE source = :source AND namespace = :namespace AND tenant = :tenant',
    place,
  );
  return Number(
    found ??
      connection.run(
        'INSERT INTO places (source, namespace, tenant) VALUES (:source, :namespace, :tenant)',
        place,
      ),
  );
}

/** The row of an object, if it has one. */
export function storedRow(
  connection: SqliteConnection,
  source: number,
  uid: string,
): (StoredRow & { id: number }) | undefined {
  const sql = `SELECT json_object(
      'id', o.id, 'version', o.version, 'tenant', p.tenant, 'deletedAt', o.deleted_at, 'expiresAt', o.expires_at)
    FROM objects o CROSS JOIN places p ON p.id = o.place WHERE o.source = :source AND o.uid = :uid`;
  return connection.json<(StoredRow & { id: number }) | null>(sql, { source, uid }) ?? undefined;
}

/** Keeps a row as deleted until its expiry, or removes it if it has no time left. */
export function deleteRow(connection: SqliteConnection, id: number, { at, expiresAt }: Deletion): void {
  if (expiresAt <= at) removeRow(connection, id);
  else
    connection.run(
      'UPDATE objects SET deleted_at = :at, changed_at = :at, expires_at = :expiresAt WHERE id = :id',
      { id, at, expiresAt },
    );
}

/** Removes a row from every table. */
export function removeRow(connection: SqliteConnection, id: number): void {
  for (const table of ['objects', 'bodies', 'tokens'])
    connection.run(`DELETE FROM ${table} WHERE rowid = :id`, { id });
}
