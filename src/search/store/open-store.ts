import { InputError } from '../../base/errors.js';
import { SqliteReader, SqliteStore } from './sqlite/sqlite-store.js';
import type { Store, StoreReader } from './store.js';

/** The store that `--db` names, for its one collector. A file is made if there is none. */
export function openStore(location: string): Store {
  return SqliteStore.open(fileAt(location));
}

export function openStoreToRead(location: string): StoreReader {
  return SqliteReader.open(fileAt(location));
}

/** A URL may hold a password, so it is not repeated. */
function fileAt(location: string): string {
  if (location === '' || /^[a-z][a-z\d+]*:\/\//i.test(location))
    throw new InputError('--db must be the path of a SQLite file');
  return location;
}
