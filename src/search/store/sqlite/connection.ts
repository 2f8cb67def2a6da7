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

  /** Runs a statement. After an INSERT, the result is the new row's ID. */
  run(sql: string, parameters: NamedParameters = {}): number {
    return this.#withStoreErrors(() =>
      Number(this.#statementFor(sql).run(toBindings(parameters)).lastInsertRowid),
    );
  }

  /**
   * Runs a statement that selects one JSON value, and parses it. Rows are fetched this way because libsql is slow to
   * build each row, truncates text at NUL, and frees the memory of `all()` only at some later garbage collection.
   */
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- only the caller knows its SQL
  json<Result>(sql: string, parameters: NamedParameters = {}): Result {
    return JSON.parse(String(this.value(sql, parameters) ?? null)) as Result;
  }

  /** Returns the first column of the first row, or `undefined` if there is no row. */
  value(sql: string, parameters: NamedParameters = {}): Value | undefined {
    return this.#withStoreErrors(
      () => (this.#statementFor(sql).raw().get(toBindings(parameters)) as Value[] | undefined)?.[0],
    );
  }

  /** Runs `work` in a transaction, and rolls back if it throws. Use `DEFERRED` for work that only reads. */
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
      // libsql does not reset a failed statement, which would keep its lock, so the cached statements are dropped.
      this.#statements.clear();
      const { code = '', message } = error as Error & { code?: string };
      const kind = /^SQLITE_([A-Z]+)/.exec(code)?.[1] ?? '';
      throw new StoreError(`cannot use ${this.file}: ${EXPLANATIONS[kind] ?? message}`, { cause: kind });
    }
  }
}

/** Converts numbers to bigints. libsql binds a number as a float, which FTS5 does not accept as a row ID. */
function toBindings(parameters: NamedParameters): Record<string, Value | bigint> {
  const values: Record<string, Value | bigint> = {};
  for (const [name, value] of Object.entries(parameters))
    values[name] = typeof value === 'number' ? BigInt(value) : value;
  return values;
}
