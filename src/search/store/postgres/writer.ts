import { quote } from '../../../base/text.js';
import type { Deletion, Note, Origin, Sighting, SourceKey, StoredList, StoreWriter } from '../store.js';
import { deleteRows, putRows, removeRows, SOURCE } from './rows.js';
import type { RunSql } from './server.js';
import type { Session } from './session.js';

/** Writes the clusters whose locks a session holds, until it is closed. */
export class PostgresWriter implements StoreWriter {
  #isClosed = false;
  #lastChange: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly session: Session,
    private readonly clusters: readonly string[],
    private readonly release: () => Promise<unknown>,
  ) {}

  async origins(): Promise<Origin[]> {
    const sql = 'SELECT origin FROM sources WHERE cluster = ANY($1)';
    const rows = await this.#run<{ origin: string }>(sql, [this.clusters]);
    return rows.map(({ origin }) => JSON.parse(origin) as Origin);
  }

  notes(): Promise<Note[]> {
    return this.#run<Note>('SELECT cluster, name, text FROM notes WHERE cluster = ANY($1)', [this.clusters]);
  }

  async saveNote(cluster: string, name: string, text: string): Promise<void> {
    await this.#run(
      `INSERT INTO notes VALUES ($1, $2, $3)
        ON CONFLICT (cluster, name) DO UPDATE SET text = excluded.text, stamp = excluded.stamp`,
      [this.#held(cluster), name, text],
    );
  }

  /** `ON CONFLICT` would use up an ID each time. */
  async saveOrigin(origin: Origin): Promise<void> {
    await this.#run(
      `WITH updated AS (UPDATE sources SET origin = $3 WHERE cluster = $1 AND resource = $2 RETURNING id)
        INSERT INTO sources (cluster, resource, origin) SELECT $1, $2, $3 WHERE NOT EXISTS (TABLE updated)`,
      [this.#held(origin.cluster), origin.resource, JSON.stringify(origin)],
    );
  }

  beginList(key: SourceKey): StoredList {
    const values = [this.#held(key.cluster), key.resource];
    const seen = new Set<string>();
    return {
      add: async (sightings) => {
        await putRows(this.#run, key, sightings);
        for (const { uid } of sightings) seen.add(uid);
      },
      complete: async (deletion) => {
        const sql = `SELECT uid FROM objects WHERE source = ${SOURCE} AND expires_at IS NULL`;
        const live = (await this.#run<{ uid: string }>(sql, values)).map(({ uid }) => uid);
        const gone = live.filter((uid) => !seen.has(uid));
        await deleteRows(this.#run, key, gone, deletion);
      },
    };
  }

  async change(key: SourceKey, sighting: Sighting, deletion?: Deletion): Promise<void> {
    this.#held(key.cluster);
    // A change takes several statements, which must not mingle with those of the next.
    const change = this.#lastChange.then(() => putRows(this.#run, key, [sighting], deletion));
    this.#lastChange = change.catch(() => undefined);
    await change;
  }

  async purge(now: number, only?: SourceKey): Promise<void> {
    await removeRows(
      this.#run,
      `expires_at <= $1 AND source = ANY(ARRAY(
        SELECT id FROM sources WHERE cluster = ANY($2) AND resource = coalesce($3, resource)))`,
      [now, only ? [this.#held(only.cluster)] : this.clusters, only?.resource],
    );
  }

  async drop(key: SourceKey): Promise<boolean> {
    const values = [this.#held(key.cluster), key.resource];
    await removeRows(this.#run, `source = ${SOURCE} AND expires_at IS NULL`, values);
    const left = await this.#run(`SELECT FROM objects WHERE source = ${SOURCE} ORDER BY uid LIMIT 1`, values);
    if (left.length > 0) return false;
    await this.#run(
      `WITH dropped AS (DELETE FROM sources WHERE id = ${SOURCE})
        DELETE FROM notes WHERE cluster = $1 AND NOT EXISTS (SELECT FROM sources WHERE cluster = $1 AND resource <> $2)`,
      values,
    );
    return true;
  }

  async close(): Promise<void> {
    if (this.#isClosed) return;
    this.#isClosed = true;
    await this.release();
  }

  /** The session keeps their order, so what passes here is written before the locks are let go. */
  readonly #run: RunSql = (sql, values) =>
    this.#isClosed
      ? Promise.reject(this.session.server.failure('the cluster has been handed over'))
      : this.session.run(sql, values);

  #held(cluster: string): string {
    if (this.clusters.includes(cluster)) return cluster;
    throw this.session.server.failure(`the cluster ${quote(cluster)} is not ours to write`);
  }
}
