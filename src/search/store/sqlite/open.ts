import { chmodSync, closeSync, existsSync, openSync, realpathSync, statSync } from 'node:fs';
import { InputError } from '../../../base/errors.js';
import { fileError } from '../../../base/file-error.js';
import { StoreError } from '../store.js';
import { SqliteConnection } from './connection.js';
import { loadDriver } from './driver.js';
import { PAGE_SETTINGS, rebuildIfOld, WORD_INDEX_SETTINGS } from './rebuild.js';

/** "kush", in the file's header. */
const APPLICATION_ID = 0x6b757368;
/** Retained objects exist nowhere else, so a later format needs a migration from this one. */
const FORMAT_VERSION = 1;

// A place is a namespace of a source, in one of its lives. Most of what decides who sees a row is its place.
const SCHEMA = `
  CREATE TABLE notes (cluster TEXT, name TEXT, text TEXT NOT NULL, PRIMARY KEY (cluster, name)) STRICT;
  CREATE TABLE sources (
    id INTEGER PRIMARY KEY, cluster TEXT NOT NULL, resource TEXT NOT NULL, origin TEXT NOT NULL,
    UNIQUE (cluster, resource)) STRICT;
  CREATE TABLE places (
    id INTEGER PRIMARY KEY AUTOINCREMENT, source INTEGER NOT NULL, namespace TEXT NOT NULL, tenant TEXT NOT NULL,
    UNIQUE (source, namespace, tenant)) STRICT;
  CREATE TABLE objects (
    id INTEGER PRIMARY KEY AUTOINCREMENT, place INTEGER NOT NULL, expires_at INTEGER, status TEXT NOT NULL,
    name TEXT NOT NULL, created_at INTEGER NOT NULL, changed_at INTEGER NOT NULL, deleted_at INTEGER,
    source INTEGER NOT NULL, uid TEXT NOT NULL, version TEXT NOT NULL,
    UNIQUE (source, uid)) STRICT;
  CREATE INDEX expiring ON objects (expires_at) WHERE expires_at IS NOT NULL;
  CREATE TABLE bodies (id INTEGER PRIMARY KEY, json TEXT NOT NULL) STRICT;
  CREATE VIRTUAL TABLE tokens USING fts5 (text, content = '', contentless_delete = 1, tokenize = 'ascii');
  ${WORD_INDEX_SETTINGS};
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${FORMAT_VERSION};`;

// Readers never wait for a writer, and a writer waits only to empty the log, which `Transactions` does without blocking.
const WRITER_SETTINGS = `
  PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 4000; PRAGMA busy_timeout = 0;
  PRAGMA cache_size = -16000; PRAGMA temp_store = MEMORY; PRAGMA secure_delete = ON;`;

/** A connection that writes nothing. A file that is not ours, or is newer, is refused. */
export function openToRead(file: string): SqliteConnection {
  if (!existsSync(file))
    throw new InputError(
      `there is no database at ${file}; make one with "kube-usher index", or pass --db or --server`,
    );
  refuseUnusableFile(file);
  const connection = new SqliteConnection(file, 'ro');
  if (isEmpty(connection)) throw new InputError(`${file} holds no index yet`);
  return connection;
}

/** The one connection that may write, until `release`. A file that it refuses is left as it is. */
export function openToWrite(file: string): { connection: SqliteConnection; release: () => void } {
  // Before any file is made.
  loadDriver();
  const holdsIndex = existsSync(file) && checkExistingFile(file);
  const lock = takeLock(`${createPrivateFile(file)}-lock`, file);
  try {
    if (holdsIndex) rebuildIfOld(realpathSync(file));
    return { connection: openAndInitialize(file), release: () => lock.close() };
  } catch (error) {
    lock.close();
    throw error;
  }
}

function openAndInitialize(file: string): SqliteConnection {
  const connection = new SqliteConnection(file, 'rw');
  if (isEmpty(connection)) {
    makePrivate(file);
    connection.exec(PAGE_SETTINGS);
  }
  connection.exec(WRITER_SETTINGS);
  if (isEmpty(connection)) connection.transaction(() => connection.exec(SCHEMA));
  return connection;
}

/** SQLite would write to a device, wait on a pipe, and take a file of one byte for an empty one. */
function refuseUnusableFile(file: string): void {
  const stats = statSync(file);
  if (!stats.isFile()) throw new InputError(`cannot use ${file}: it is not a file`);
  if (stats.size === 1) throw new StoreError(`cannot use ${file}: it is not a database of kube-usher`);
}

/** Throws unless the file is empty or a sound index, and says whether it is an index. */
function checkExistingFile(file: string): boolean {
  refuseUnusableFile(file);
  const reader = new SqliteConnection(file, 'ro');
  try {
    if (isEmpty(reader)) return false;
    if (endsWithinPage(reader) || reader.value('PRAGMA quick_check(1)') !== 'ok')
      throw new StoreError(`cannot use ${file}: the file is corrupt; move it away, and index again`);
    return true;
  } finally {
    reader.close();
  }
}

/** SQLite reads the rest of such a page as zeros. A full disk may leave one too, but then the log still has it. */
function endsWithinPage(reader: SqliteConnection): boolean {
  const file = realpathSync(reader.file);
  const isCut = statSync(file).size % Number(reader.value('PRAGMA page_size')) !== 0;
  return isCut && !statSync(`${file}-wal`, { throwIfNoEntry: false })?.size;
}

/** Throws unless the file is empty, or an index in our format. */
function isEmpty(connection: SqliteConnection): boolean {
  const [id, version] = ['application_id', 'user_version'].map((name) =>
    Number(connection.value(`PRAGMA ${name}`)),
  );
  if (id === 0 && version === 0 && connection.value('SELECT count(*) FROM sqlite_schema') === 0) return true;
  if (id !== APPLICATION_ID)
    throw new StoreError(`cannot use ${connection.file}: it is not a database of kube-usher`);
  if (version === FORMAT_VERSION) return false;
  throw new StoreError(
    `cannot use ${connection.file}: it has format ${version}, from a newer kube-usher, and this one reads ${FORMAT_VERSION}`,
  );
}

/** Makes a file that only its owner can read, unless it exists. SQLite gives its other files the same mode. */
function createPrivateFile(file: string): string {
  try {
    // To close a file drops all of this process's locks on it, so one that exists is not opened.
    if (!existsSync(file)) closeSync(openSync(file, 'a', 0o600));
    return realpathSync(file);
  } catch (error) {
    throw fileError('write', file, error);
  }
}

/** For an empty file that someone made for us. The mode of an index is its owner's to change. */
function makePrivate(file: string): void {
  try {
    if (statSync(file).mode & 0o077) chmodSync(file, 0o600);
  } catch (error) {
    throw fileError('write', file, error);
  }
}

/** The system drops it when the process ends, however that happens. */
function takeLock(lockFile: string, file: string): SqliteConnection {
  const lock = new SqliteConnection(createPrivateFile(lockFile), 'rw', 0);
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return lock;
  } catch (error) {
    lock.close();
    if (!(error instanceof StoreError) || error.cause !== 'BUSY') throw error;
    throw new InputError(
      `another "kube-usher index" is collecting into ${file}; stop it, or pass another --db`,
    );
  }
}
