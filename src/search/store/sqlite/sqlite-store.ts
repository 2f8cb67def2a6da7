import { realpathSync, statSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { deletionOf } from '../revised-row.js';
import {
  StoreError,
  type Deletion,
  type Matches,
  type Note,
  type Origin,
  type Selection,
  type Sighting,
  type SourceKey,
  type Store,
  type StoredList,
  type StoreReader,
} from '../store.js';
import type { SqliteConnection } from './connection.js';
import { findRows } from './find.js';
import { openToRead, openToWrite } from './open.js';
import { deleteRow, putRow, removeRow, storedRow } from './rows.js';

/** Queries and probes wait for a transaction, so each ends after about this long. */
const TRANSACTION_MS = 40;
/** Past the first size the log is emptied. If another program's open read prevents that, writes stop at the second. */
const [LARGE_LOG_BYTES, MAX_LOG_BYTES] = [32 * 2 ** 20, 96 * 2 ** 20];
const CHECKPOINT_GAP_MS = 1000;

/** An index in a SQLite file, for queries alone. */
export class SqliteReader implements StoreReader {
  protected constructor(protected readonly connection: SqliteConnection) {}

  static open(file: string): StoreReader {
    return new SqliteReader(openToRead(file));
  }

  get place(): string {
    return this.connection.file;
  }

  origins(): Promise<Origin[]> {
    return settled(() => this.connection.json('SELECT json_group_array(json(origin)) FROM sources'));
  }

  find(selection: Selection): Promise<Matches> {
    return findRows(this.connection, selection);
  }

  close(): Promise<void> {
    return settled(() => this.connection.close());
  }
}

/** An index in a SQLite file, which only this process may write. */
export class SqliteStore extends SqliteReader implements Store {
  #checkpointAt = -Infinity;
  /** Rows have gone since empty places were last removed. */
  #mayHaveEmptyPlaces = false;
  readonly #logFile: string;

  private constructor(
    connection: SqliteConnection,
    private readonly release: () => void,
  ) {
    super(connection);
    // SQLite keeps the log beside the file itself, and not beside a link to it.
    this.#logFile = `${realpathSync(connection.file)}-wal`;
  }

  static override open(file: string): Store {
    const { connection, release } = openToWrite(file);
    return new SqliteStore(connection, release);
  }

  notes(): Promise<Note[]> {
    const sql = `SELECT json_group_array(json_object('cluster', cluster, 'name', name, 'text', text)) FROM notes`;
    return settled(() => this.connection.json(sql));
  }

  saveNote(cluster: string, name: string, text: string): Promise<void> {
    return this.#write(() =>
      this.connection.run('INSERT OR REPLACE INTO notes VALUES (:cluster, :name, :text)', {
        cluster,
        name,
        text,
      }),
    );
  }

  saveOrigin(origin: Origin): Promise<void> {
    const sql = `INSERT INTO sources (cluster, resource, origin) VALUES (:cluster, :resource, :origin)
      ON CONFLICT DO UPDATE SET origin = excluded.origin`;
    const { cluster, resource } = origin;
    return this.#write(() => this.connection.run(sql, { cluster, resource, origin: JSON.stringify(origin) }));
  }

  beginList(key: SourceKey): StoredList {
    const seen = new Set<number>();
    return {
      add: async (sightings) => {
        const source = this.#savedIdOf(key);
        await this.#writeEach(sightings, (sighting) => seen.add(putRow(this.connection, source, sighting)));
      },
      complete: async (deletion) => {
        const gone = this.#liveRows(key).filter((id) => !seen.has(id));
        await this.#writeEach(gone, (id) => this.#delete(id, deletion));
      },
    };
  }

  change(key: SourceKey, sighting: Sighting, deletion?: Deletion): Promise<void> {
    return this.#write(() => {
      const source = this.#savedIdOf(key);
      const first = deletion && (deletionOf(storedRow(this.connection, source, sighting.uid)) ?? deletion);
      const id = putRow(this.connection, source, sighting);
      if (first) this.#delete(id, first);
    });
  }

  async purge(now: number, only?: SourceKey): Promise<void> {
    const expired = this.connection.json<number[]>(
      'SELECT json_group_array(id) FROM objects WHERE expires_at <= :now AND (:source IS NULL OR source = :source)',
      { now, source: only ? this.#idOf(only) : null },
    );
    const isStillExpired = 'SELECT 1 FROM objects WHERE id = :id AND expires_at <= :now';
    await this.#writeEach(expired, (id) => {
      if (this.connection.value(isStillExpired, { id, now })) removeRow(this.connection, id);
    });
    if (expired.length === 0 && !this.#mayHaveEmptyPlaces) return;
    this.#mayHaveEmptyPlaces = false;
    await this.#write(() =>
      this.connection.run('DELETE FROM places WHERE id NOT IN (SELECT place FROM objects)'),
    );
  }

  async drop(key: SourceKey): Promise<boolean> {
    const { connection } = this;
    const source = this.#idOf(key);
    await this.#writeEach(this.#liveRows(key), (id) => removeRow(connection, id));
    if (connection.value('SELECT 1 FROM objects WHERE source = :source LIMIT 1', { source })) return false;
    await this.#write(() => {
      connection.run('DELETE FROM places WHERE source = :source', { source });
      connection.run('DELETE FROM sources WHERE id = :source', { source });
      connection.run(
        'DELETE FROM notes WHERE cluster = :cluster AND cluster NOT IN (SELECT cluster FROM sources)',
        { cluster: key.cluster },
      );
    });
    return true;
  }

  /** The file is then whole without its log, so that it can be copied. */
  override async close(): Promise<void> {
    await settled(() => this.#emptyLog()).catch(() => undefined);
    await super.close();
    this.release();
  }

  #delete(id: number, deletion: Deletion): void {
    deleteRow(this.connection, id, deletion);
    this.#mayHaveEmptyPlaces ||= deletion.expiresAt <= deletion.at;
  }

  /** Rows of a source that is not stored could never be found, nor removed. */
  #savedIdOf(key: SourceKey): number {
    const id = this.#idOf(key);
    if (id === -1)
      throw new StoreError(`cannot write ${this.connection.file}: it has no source ${key.resource} yet`);
    return id;
  }

  #idOf({ cluster, resource }: SourceKey): number {
    return Number(
      this.connection.value('SELECT id FROM sources WHERE cluster = :cluster AND resource = :resource', {
        cluster,
        resource,
      }) ?? -1,
    );
  }

  #liveRows(key: SourceKey): number[] {
    return this.connection.json(
      'SELECT json_group_array(id) FROM objects WHERE source = :source AND deleted_at IS NULL',
      { source: this.#idOf(key) },
    );
  }

  #write(work: () => unknown): Promise<void> {
    return this.#writeEach([undefined], work);
  }

  async #writeEach<Item>(items: readonly Item[], write: (item: Item) => unknown): Promise<void> {
    const queue = items[Symbol.iterator]();
    for (let next = queue.next(); !next.done;) {
      this.#boundLog();
      const end = performance.now() + TRANSACTION_MS;
      this.connection.transaction(() => {
        for (; !next.done && performance.now() < end; next = queue.next()) write(next.value);
      });
      await nextTurn();
    }
  }

  #boundLog(): void {
    const size = (): number => statSync(this.#logFile, { throwIfNoEntry: false })?.size ?? 0;
    if (size() < LARGE_LOG_BYTES) return;
    if (performance.now() - this.#checkpointAt > CHECKPOINT_GAP_MS) this.#emptyLog();
    if (size() > MAX_LOG_BYTES)
      throw new StoreError(
        `cannot write ${this.connection.file}: another program keeps a read of it open, so its log cannot be emptied`,
      );
  }

  #emptyLog(): void {
    const isBusy = this.connection.value('PRAGMA wal_checkpoint(TRUNCATE)') === 1;
    if (isBusy) this.#checkpointAt = performance.now();
  }
}

/** The driver's work is done at once; other stores' is not. */
function settled<Result>(work: () => Result): Promise<Result> {
  return new Promise((resolve) => resolve(work()));
}
