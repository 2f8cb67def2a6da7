import { revisedRow, type StoredRow } from '../revised-row.js';
import type { Deletion, ObservedObject } from '../store.js';
import type { SqliteConnection } from './connection.js';

/** Hears that some text is no longer in any row. */
export interface RowListener {
  onRowRemoved: () => void;
  onRowOverwritten: () => void;
}

/** The writes of single rows, within one transaction. */
export class RowWriter {
  /** By ID, what the word index is to have of a row: its tokens, or nothing. */
  readonly #tokens = new Map<number, string | undefined>();
  /** The rows that the word index has already, and must forget first. */
  readonly #indexed: number[] = [];

  constructor(
    private readonly connection: SqliteConnection,
    private readonly listener: RowListener,
  ) {}

  /** The row of an object, if it has one. */
  stored(source: number, uid: string): (StoredRow & { id: number }) | undefined {
    const sql = `SELECT json_object(
        'id', o.id, 'version', o.version, 'tenant', p.tenant, 'deletedAt', o.deleted_at, 'expiresAt', o.expires_at)
      FROM objects o CROSS JOIN places p ON p.id = o.place WHERE o.source = :source AND o.uid = :uid`;
    return this.connection.json<(StoredRow & { id: number }) | null>(sql, { source, uid }) ?? undefined;
  }

  /** Stores an object as live, unless it is so already, and returns its row's ID. */
  put(source: number, observed: ObservedObject): number {
    const { connection } = this;
    const stored = this.stored(source, observed.uid);
    const row = revisedRow(observed, stored);
    if (!row) return stored?.id ?? -1;

    const { uid, version, namespace, tenant, json, tokens, name, status, createdAt, changedAt } = row;
    const values = {
      place: this.#ensurePlace({ source, namespace, tenant }),
      status,
      name,
      createdAt,
      changedAt,
      version,
    };
    // INSERT OR REPLACE would serve for both, but also rewrites a page of each index of the table.
    if (stored) {
      connection.run(
        `UPDATE objects SET place = :place, status = :status, name = :name, created_at = :createdAt,
          changed_at = :changedAt, version = :version, deleted_at = NULL, expires_at = NULL WHERE id = :id`,
        { ...values, id: stored.id },
      );
      this.#forgetTokens(stored.id);
      this.listener.onRowOverwritten();
    }
    const id =
      stored?.id ??
      connection.run(
        `INSERT INTO objects (place, status, name, created_at, changed_at, source, uid, version)
          VALUES (:place, :status, :name, :createdAt, :changedAt, :source, :uid, :version)`,
        { ...values, source, uid },
      );
    connection.run('INSERT INTO bodies VALUES (:id, :json) ON CONFLICT DO UPDATE SET json = excluded.json', {
      id,
      json,
    });
    this.#tokens.set(id, tokens);
    return id;
  }

  /** Keeps a row as deleted until its expiry, or removes it if it has no time left. */
  softDelete(id: number, { at, expiresAt }: Deletion): void {
    if (expiresAt <= at) this.remove(id);
    else
      this.connection.run(
        'UPDATE objects SET deleted_at = :at, changed_at = :at, expires_at = :expiresAt WHERE id = :id',
        { id, at, expiresAt },
      );
  }

  /** Removes a row from every table. */
  remove(id: number): void {
    for (const table of ['objects', 'bodies'])
      this.connection.run(`DELETE FROM ${table} WHERE id = :id`, { id });
    this.#forgetTokens(id);
    this.listener.onRowRemoved();
  }

  /**
   * Writes the word index, as the last step of the transaction. FTS5 starts a new segment whenever an ID is lower than
   * the one before, and each segment is later rewritten several times. In this order they all make one.
   */
  flushTokens(): void {
    for (const id of this.#indexed.sort((left, right) => left - right))
      this.connection.run('DELETE FROM tokens WHERE rowid = :id', { id });
    for (const [id, tokens] of [...this.#tokens].sort(([left], [right]) => left - right))
      if (tokens !== undefined)
        this.connection.run('INSERT INTO tokens (rowid, text) VALUES (:id, :tokens)', { id, tokens });
  }

  #forgetTokens(id: number): void {
    if (!this.#tokens.has(id)) this.#indexed.push(id);
    this.#tokens.set(id, undefined);
  }

  #ensurePlace(place: { source: number; namespace: string; tenant: string }): number {
    const found = this.connection.value(
      'SELECT id FROM places WHERE source = :source AND namespace = :namespace AND tenant = :tenant',
      place,
    );
    return Number(
      found ??
        this.connection.run(
          'INSERT INTO places (source, namespace, tenant) VALUES (:source, :namespace, :tenant)',
          place,
        ),
    );
  }
}
