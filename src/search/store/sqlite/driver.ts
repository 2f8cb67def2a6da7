import { createRequire } from 'node:module';
import { InputError, messageOf } from '../../../base/errors.js';

// libsql is an optional dependency, since it is not built for every CPU architecture. The parts that we use are typed
// here, so that the project compiles without it.

/** A prepared statement of libsql. */
export interface Statement {
  run: (parameters: object) => { lastInsertRowid: number | bigint };
  raw: () => { get: (parameters: object) => unknown[] | undefined };
}

/** A connection of libsql. */
export interface Database {
  readonly inTransaction: boolean;
  exec: (sql: string) => unknown;
  prepare: (sql: string) => Statement;
  close: () => unknown;
}

/** Loads libsql's `Database` class. If it does not load, throws an `InputError` that suggests PostgreSQL. */
export function loadDriver(): new (url: string) => Database {
  try {
    return createRequire(import.meta.url)('libsql') as new (url: string) => Database;
  } catch (error) {
    const [cause = ''] = messageOf(error).split('\n');
    throw new InputError(
      `a SQLite file needs the optional package libsql, which does not load on this ${process.platform} ${process.arch} (${cause}); give --db a postgres:// URL instead`,
    );
  }
}
