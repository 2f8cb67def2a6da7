import { createRequire } from 'node:module';
import { InputError, messageOf } from '../../../base/errors.js';

// libsql is an optional dependency, since it is not built for every processor. What we use of it is typed here, so that
// the project compiles where it is absent.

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

/** libsql's class of connections. An `InputError` says what to do where it cannot be loaded. */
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
