import { InputError } from '../../base/errors.js';
import type { SharedStore, Store, StoreReader, StoreWriter } from './store.js';

// Each driver is loaded only for its own kind of database.

/** The store that `--db` names, to collect into. The file, or the schema, is made if there is none. */
export async function openStore(location: string): Promise<Store | SharedStore> {
  if (isPostgres(location))
    return (await import('./postgres/postgres-store.js')).PostgresStore.open(location, 'write');
  return (await import('./sqlite/sqlite-store.js')).SqliteStore.open(location);
}

/** The store that `--db` names, which must hold an index. Nothing is written. */
export async function openStoreToRead(location: string): Promise<StoreReader> {
  if (isPostgres(location))
    return (await import('./postgres/postgres-store.js')).PostgresStore.open(location, 'read');
  return (await import('./sqlite/sqlite-store.js')).SqliteReader.open(location);
}

/** Lends one job the right to write some clusters. */
export async function withWriter<Result>(
  store: Store | SharedStore,
  clusters: readonly string[],
  job: (writer: StoreWriter) => Promise<Result>,
): Promise<Result> {
  if (!('claim' in store)) return job(store);
  const writer = await store.claim(clusters);
  return job(writer).finally(() => writer.close());
}

/** What is meant for a server may hold a password, so it never becomes a file's name, and is not repeated. */
function isPostgres(location: string): boolean {
  if (/^\s*postgres(ql)?:\/\//i.test(location)) return true;
  if (location === '' || /:\/\/|^\W*postg\w*:|:.*@|\b(password|dbname)\s*=/i.test(location))
    throw new InputError('--db must be the path of a SQLite file, or a URL that starts with postgres://');
  return false;
}
