import { chmodSync, closeSync, fsyncSync, openSync, renameSync, rmSync, statSync } from 'node:fs';
import { SqliteConnection } from './connection.js';

/**
 * What SQLite fixes when it makes a file. Every change rewrites a few whole pages, so they are small. And only with
 * `auto_vacuum` can the file shrink while it is in use.
 */
export const PAGE_SETTINGS = 'PRAGMA page_size = 4096; PRAGMA auto_vacuum = INCREMENTAL';

/** By default FTS5 rewrites a part of the word index once a tenth of it is outdated, which doubles what a change writes. */
export const WORD_INDEX_SETTINGS = "INSERT INTO tokens (tokens, rank) VALUES ('deletemerge', 50)";

/** Whether a file was made with `PAGE_SETTINGS`. Earlier releases made theirs without. */
export function hasPageSettings(connection: SqliteConnection): boolean {
  return connection.value('PRAGMA auto_vacuum') !== 0;
}

/**
 * Replaces a file that lacks `PAGE_SETTINGS` with a copy that has them. The tables stay the same, so earlier releases
 * can still open it. The file is whole at every moment, and if the copy fails, as on a full disk, it stays as it is.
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

/** Says whether the log is empty. One that is left beside the copy would corrupt it, and one that is removed must hold nothing. */
function prepareForCopy(file: string): boolean {
  const writer = new SqliteConnection(file, 'rw');
  try {
    // Only a connection that has prepared no statement is closed at once.
    writer.exec(`${WORD_INDEX_SETTINGS}; PRAGMA wal_checkpoint(TRUNCATE)`);
  } finally {
    writer.close();
  }
  return !statSync(`${file}-wal`, { throwIfNoEntry: false })?.size;
}
