import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setImmediate as nextLoopIteration } from 'node:timers/promises';
import { InputError } from './errors.js';
import { fileError } from './file-error.js';

/** A file's path and its complete new content. */
export interface FileToWrite {
  path: string;
  text: string;
  /** If set, as for a private key, a new file with this mode is created. Otherwise mode and hard links are kept. */
  mode?: number;
}

/** A file ready to commit. Its new content and a backup of any existing file are in the target's folder. */
interface StagedFile {
  path: string;
  target: string;
  tempPath: string;
  backupPath?: string;
  /**
   * Whether the target has other hard links, which a rename would leave with the old content. If so, it is overwritten
   * in place and `backupPath` is a copy.
   */
  hasHardLinks?: boolean;
}

type Undo = () => void;

/** A pending fsync of a temporary file. It never rejects, and resolves to the failure if there is one. */
type Flush = Promise<{ path: string; error: Error } | undefined>;

/** With many files, serial fsyncs dominate the run time. The file system batches fsyncs that overlap. */
const MAX_CONCURRENT_FLUSHES = 64;

const TERMINATION_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Writes all the files, or throws `InputError` and leaves them all unchanged. Owners, symbolic links and hard links are
 * preserved, and missing folders are created.
 */
export async function writeFilesAtomically(files: readonly FileToWrite[]): Promise<void> {
  // Defer termination signals until all files are written or rolled back, and no temporary file is left.
  let received: NodeJS.Signals | undefined;
  const deferSignal = (signal: NodeJS.Signals): void => void (received = signal);
  for (const signal of TERMINATION_SIGNALS) process.on(signal, deferSignal);
  try {
    await replaceAll(files);
  } finally {
    // Signals are delivered between event-loop iterations, so wait for two to catch a pending one.
    await nextLoopIteration();
    await nextLoopIteration();
    for (const signal of TERMINATION_SIGNALS) process.off(signal, deferSignal);
    if (received && process.listenerCount(received) === 0) process.kill(process.pid, received);
  }
}

async function replaceAll(files: readonly FileToWrite[]): Promise<void> {
  const undo: Undo[] = [];
  const staged: StagedFile[] = [];
  // A small set of files, such as a server's certificates, is written synchronously, in one event-loop iteration.
  const flushes: Flush[] | undefined = files.length > MAX_CONCURRENT_FLUSHES ? [] : undefined;
  let current = '';
  async function awaitFlushes(pending: Flush[]): Promise<void> {
    const failure = (await Promise.all(pending.splice(0))).find(Boolean);
    if (!failure) return;
    current = failure.path;
    throw failure.error;
  }
  try {
    for (const file of files) {
      current = file.path;
      staged.push(stage(file, undo, flushes));
      if (flushes && flushes.length >= MAX_CONCURRENT_FLUSHES) await awaitFlushes(flushes);
    }
    if (flushes) await awaitFlushes(flushes);
    for (const file of staged) {
      current = file.path;
      commit(file, undo);
    }
  } catch (error) {
    await Promise.all(flushes ?? []);
    undo.reverse().forEach(tryIgnoringErrors);
    throw fileError('write', current, error);
  }
  for (const { backupPath } of staged) if (backupPath) tryIgnoringErrors(() => fs.rmSync(backupPath));
}

function commit({ target, tempPath, backupPath, hasHardLinks }: StagedFile, undo: Undo[]): void {
  if (hasHardLinks && backupPath) {
    const text = fs.readFileSync(tempPath);
    // Removing the temporary file first frees the disk space that the target may need to grow.
    fs.rmSync(tempPath);
    undo.push(() => overwrite(target, fs.readFileSync(backupPath)));
    overwrite(target, text);
  } else {
    fs.renameSync(tempPath, target);
    undo.push(() => (backupPath ? fs.renameSync(backupPath, target) : fs.rmSync(target)));
  }
}

/**
 * Overwrites a file in place, so that all its hard links see the new content. It is truncated only afterwards, so that
 * the old content still has its disk space for a rollback.
 */
function overwrite(path: string, bytes: Buffer): void {
  const descriptor = fs.openSync(path, 'r+');
  try {
    fs.writeFileSync(descriptor, bytes);
    fs.ftruncateSync(descriptor, bytes.length);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function stage({ path, text, mode }: FileToWrite, undo: Undo[], flushes?: Flush[]): StagedFile {
  const before = fs.statSync(path, { throwIfNoEntry: false });
  if (before && !before.isFile()) throw new InputError('not a regular file');
  const target = before ? fs.realpathSync.native(path) : resolve(path);
  makeFolder(dirname(target), undo);
  const newTempPath = (): string => {
    const name = join(dirname(target), `.kube-usher-${randomUUID()}`);
    undo.push(() => fs.rmSync(name));
    return name;
  };

  const tempPath = newTempPath();
  const wantedMode = mode ?? before?.mode;
  const descriptor = fs.openSync(tempPath, 'wx', wantedMode);
  try {
    // Unlike writeSync, writeFileSync continues after a short write, and so reports the error behind it.
    fs.writeFileSync(descriptor, Buffer.from(text));
    // Best effort: only root may change a file's owner, and some file systems have no owners or modes.
    if (before) tryIgnoringErrors(() => fs.fchownSync(descriptor, before.uid, before.gid));
    if (wantedMode !== undefined) tryIgnoringErrors(() => fs.fchmodSync(descriptor, wantedMode));
    if (!flushes) fs.fsyncSync(descriptor);
  } catch (error) {
    fs.closeSync(descriptor);
    throw error;
  }
  if (flushes) flushes.push(flushAndClose(descriptor, path));
  else fs.closeSync(descriptor);
  if (!before) return { path, target, tempPath };

  const backupPath = newTempPath();
  const hasHardLinks = before.nlink > 1 && mode === undefined;
  if (hasHardLinks) fs.copyFileSync(target, backupPath);
  else linkOrCopy(target, backupPath);
  return { path, target, tempPath, backupPath, hasHardLinks };
}

function linkOrCopy(target: string, name: string): void {
  // In a folder with the sticky bit, we could not remove a hard link to another user's file, so copy instead.
  const isSticky = (fs.statSync(dirname(target)).mode & 0o1000) !== 0;
  if (isSticky || !tryIgnoringErrors(() => fs.linkSync(target, name))) fs.copyFileSync(target, name);
}

function flushAndClose(descriptor: number, path: string): Flush {
  return new Promise((done) => {
    fs.fsync(descriptor, (flushError) => {
      fs.close(descriptor, (closeError) => {
        const error = flushError ?? closeError;
        done(error ? { path, error } : undefined);
      });
    });
  });
}

function makeFolder(folder: string, undo: Undo[]): void {
  if (fs.existsSync(folder)) return;
  makeFolder(dirname(folder), undo);
  fs.mkdirSync(folder, { recursive: true });
  undo.push(() => fs.rmdirSync(folder));
}

function tryIgnoringErrors(action: () => void): boolean {
  try {
    action();
    return true;
  } catch {
    return false;
  }
}
