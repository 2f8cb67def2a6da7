import type { Deletion, Sighting } from '../store.js';
import type { SqliteConnection } from './connection.js';

// The writes of single rows. Each must be made in a transaction.

type Stored = [id: number, version: string, tenant: string, isDeleted: number] | null;

/** Stores an object as live, unless it is so already, and returns its row's ID. */
export function putRow(connection: SqliteConnection, source: number, sighting: Sighting): number {
  const { uid, version, namespace } = sighting;
  const stored = connection.json<Stored>(
    `SELECT json_array(o.id, o.version, p.tenant, o.deleted_at IS NOT NULL)
      FROM objects o CROSS JOIN places p ON p.id = o.place WHERE o.source = :source AND o.uid = :uid`,
    { source, uid },
  );
  const [storedId, storedVersion, storedTenant, isDeleted] = stored ?? [];
  const tenant = (sighting.keepsTenant ? storedTenant : undefined) ?? sighting.tenant ?? storedTenant ?? '';
  if (storedId !== undefined && version === storedVersion && tenant === storedTenant && !isDeleted)
    return storedId;

  const { json, tokens, name, status, createdAt, changedAt } = sighting.content();
  const place = placeOf(connection, { source, namespace, tenant });
  const id = connection.run(
    `INSERT OR REPLACE INTO objects (id, place, status, name, created_at, changed_at, source, uid, version)
      VALUES (:id, :place, :status, :name, :createdAt, :changedAt, :source, :uid, :version)`,
    {
      id: storedId ?? null,
      place,
      status,
      name,
      createdAt,
      changedAt: stored ? Date.now() : changedAt,
      source,
      uid,
      version,
    },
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

export function isDeletedRow(connection: SqliteConnection, source: number, uid: string): boolean {
  const sql = 'SELECT 1 FROM objects WHERE source = :source AND uid = :uid AND deleted_at IS NOT NULL';
  return connection.value(sql, { source, uid }) !== undefined;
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

export function removeRow(connection: SqliteConnection, id: number): void {
  for (const table of ['objects', 'bodies', 'tokens'])
    connection.run(`DELETE FROM ${table} WHERE rowid = :id`, { id });
}
