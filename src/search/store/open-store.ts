import { InputError } from '../../base/errors.js';
import type { SharedStore, Store, StoreReader, StoreWriter } from './store.js';

// The stores are imported dynamically, so that only the driver for the chosen database is loaded.

/** Opens the store that `--db` names for writing. Creates the SQLite file or PostgreSQL schema if it is missing. */
export async function openStore(location: string): Promise<Store | SharedStore> {
  if (isPostgres(location))
    return (await import('./postgres/postgres-store.js')).PostgresStore.open(location, 'write');
  return (await import('./sqlite/sqlite-store.js')).SqliteStore.open(location);
}

/** Opens the store that `--db` names, read-only. Throws unless it already holds an index. */
export async function openStoreToRead(location: string): Promise<StoreReader> {
  if (isPostgres(location))
    return (await import('./postgres/postgres-store.js')).PostgresStore.open(location, 'read');
  return (await import('./sqlite/sqlite-store.js')).SqliteReader.open(location);
}

/** Runs `job` with a writer for `clusters`. In a shared store, it holds their locks until the job ends. */
export async function withWriter<Result>(
  store: Store | SharedStore,
  clusters: readonly string[],
  job: (writer: StoreWriter) => Promise<Result>,
): Promise<Result> {
  if (!('claim' in store)) return job(store);
  const writer = await store.claim(clusters);
  return job(writer).finally(() => writer.close());
}

/**
 * Checks whether `--db` is a PostgreSQL URL. Anything else that resembles a connection string may contain a password,
 * so it is rejected without being echoed, and never becomes a file name.
 */
function isPostgres(location: string): boolean {
  if (/^\s*postgres(ql)?:\/\//i.test(location)) return true;
  if (location === '' || /:\/\/|^\W*postg\w*:|:.*@|\b(password|dbname)\s*=/i.test(location))
    throw new InputError('--db must be the path of a SQLite file, or a URL that starts with postgres://');
  return false;
}
