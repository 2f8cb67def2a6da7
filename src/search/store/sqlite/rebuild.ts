import { chmodSync, closeSync, fsyncSync, openSync, renameSync, rmSync, statSync } from 'node:fs';
import { SqliteConnection } from './connection.js';

/**
 * Settings that SQLite fixes when it creates a file. Pages are small because every change rewrites a few whole pages.
 * `auto_vacuum` lets the file shrink while it is in use.
 */
export const PAGE_SETTINGS = 'PRAGMA page_size = 4096; PRAGMA auto_vacuum = INCREMENTAL';

/**
 * Raises FTS5's `deletemerge` threshold to 50%. By default it rewrites part of the word index once 10% of that part is
 * deleted, which doubles the bytes written per change.
 */
export const WORD_INDEX_SETTINGS = "INSERT INTO tokens (tokens, rank) VALUES ('deletemerge', 50)";

/** Checks whether a file was created with `PAGE_SETTINGS`. Files from earlier releases were not. */
export function hasPageSettings(connection: SqliteConnection): boolean {
  return connection.value('PRAGMA auto_vacuum') !== 0;
}

/**
 * Replaces a file that lacks `PAGE_SETTINGS` with a copy that has them. The tables stay the same, so earlier releases
 * can still open it. The replacement is atomic, and if copying fails, as on a full disk, the original stays in use.
 */
export function rebuildIfOld(file: string): void {
  const copy = `${file}-rebuilt`;
  const removeCopy = (): void => ['', '-journal'].forEach((suffix) => rmSync(copy + suffix, { force: true }));
  const reader = new SqliteConnection(file, 'ro');
  try {
    if (hasPageSettings(reader) || !prepareForCopy(file)) return;
    removeCopy();
    closeSync(openSync(copy, 'wx', 0o600));
    reader.exec(PAGE_SETTINGS);
    reader.run('VACUUM INTO :copy', { copy });
    const descriptor = openSync(copy, 'r+');
    fsyncSync(descriptor);
    closeSync(descriptor);
    chmodSync(copy, statSync(file).mode);
    for (const suffix of ['-wal', '-shm']) rmSync(file + suffix, { force: true });
    renameSync(copy, file);
  } catch {
    // The scrubber reports that the file was not rebuilt.
    if (statSync(copy, { throwIfNoEntry: false })?.isFile()) removeCopy();
  } finally {
    reader.close();
  }
}

/**
 * Applies `WORD_INDEX_SETTINGS`, checkpoints the WAL, and returns whether the WAL is empty. It must be: the old WAL
 * would corrupt the copy if left next to it, and removing a WAL that has content would lose data.
 */
function prepareForCopy(file: string): boolean {
  const writer = new SqliteConnection(file, 'rw');
  try {
    // Use only `exec` here: libsql closes a connection immediately only if it has prepared no statement.
    writer.exec(`${WORD_INDEX_SETTINGS}; PRAGMA wal_checkpoint(TRUNCATE)`);
  } finally {
    writer.close();
  }
  return !statSync(`${file}-wal`, { throwIfNoEntry: false })?.size;
}
