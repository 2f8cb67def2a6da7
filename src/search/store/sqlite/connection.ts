import { pathToFileURL } from 'node:url';
import { StoreError } from '../store.js';
import { loadDriver, type Database, type Statement } from './driver.js';

type Value = string | number | Buffer | null;
/** The values of a statement's named parameters. */
export type NamedParameters = Record<string, Value>;

const EXPLANATIONS: Record<string, string> = {
  FULL: 'the disk is full',
  CORRUPT: 'the file is corrupt; move it away, and index again',
  NOTADB: 'it is not a database of kube-usher',
  BUSY: 'another program holds it locked',
};

/** A connection that prepares each statement once, and reports a failure as a `StoreError`. */
export class SqliteConnection {
  readonly #database: Database;
  readonly #statements = new Map<string, Statement>();

  constructor(
    readonly file: string,
    mode: 'ro' | 'rw',
    busyTimeoutMs = 2000,
  ) {
    const Driver = loadDriver();
    this.#database = this.#withStoreErrors(() => new Driver(`${pathToFileURL(file).href}?mode=${mode}`));
    this.exec(`PRAGMA busy_timeout = ${busyTimeoutMs}`);
  }

  exec(sql: string): void {
    this.#withStoreErrors(() => this.#database.exec(sql));
  }

  /** Returns the ID of the row that it inserted, if any. */
  run(sql: string, parameters: NamedParameters = {}): number {
    return this.#withStoreErrors(() =>
      Number(this.#statementFor(sql).run(toBindings(parameters)).lastInsertRowid),
    );
  }

  /**
   * The one value that a statement selects, which is JSON. Rows travel like that because the driver is slow to
   * make each one, cuts a text at NUL, and frees what `all` takes only at some later garbage collection.
   */
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- only the caller knows its SQL
  json<Result>(sql: string, parameters: NamedParameters = {}): Result {
    return JSON.parse(String(this.value(sql, parameters) ?? null)) as Result;
  }

  /** The first column of the first row. */
  value(sql: string, parameters: NamedParameters = {}): Value | undefined {
    return this.#withStoreErrors(
      () => (this.#statementFor(sql).raw().get(toBindings(parameters)) as Value[] | undefined)?.[0],
    );
  }

  /** `DEFERRED` is for work that only reads. */
  transaction<Result>(work: () => Result, mode: 'IMMEDIATE' | 'DEFERRED' = 'IMMEDIATE'): Result {
    this.exec(`BEGIN ${mode}`);
    try {
      const result = work();
      this.exec('COMMIT');
      return result;
    } finally {
      // After some errors, such as a full disk, SQLite has rolled back already.
      if (this.#database.inTransaction) this.exec('ROLLBACK');
    }
  }

  close(): void {
    this.#statements.clear();
    this.#database.close();
  }

  #statementFor(sql: string): Statement {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  #withStoreErrors<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      // A statement that has failed is not reset, and would hold its lock.
      this.#statements.clear();
      const { code = '', message } = error as Error & { code?: string };
      const kind = /^SQLITE_([A-Z]+)/.exec(code)?.[1] ?? '';
      throw new StoreError(`cannot use ${this.file}: ${EXPLANATIONS[kind] ?? message}`, { cause: kind });
    }
  }
}

/** The driver binds a number as a float, which the full-text index takes for no row ID. */
function toBindings(parameters: NamedParameters): Record<string, Value | bigint> {
  const values: Record<string, Value | bigint> = {};
  for (const [name, value] of Object.entries(parameters))
    values[name] = typeof value === 'number' ? BigInt(value) : value;
  return values;
}
