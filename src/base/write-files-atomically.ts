import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { InputError } from './errors.js';
import { fileError } from './file-error.js';

/** The whole new text of a file. */
export interface FileToWrite {
  path: string;
  text: string;
  /** Without it, a file keeps its mode and its hard links. With it, as for a private key, the file is always a new one. */
  mode?: number;
}

/** A new text and, if there is an original, a second name for that. Both lie beside the target. */
interface StagedFile {
  path: string;
  target: string;
  tempPath: string;
  backupPath?: string;
  /** The target has other hard links, which a rename would leave with the old text. `original` is then a copy. */
  hasHardLinks?: boolean;
}

type Undo = () => void;

/** A draft on its way to the disk. It gives the failure, if there is one. */
type Flush = Promise<{ path: string; error: Error } | undefined>;

/** Waiting for the disk after each of many files takes longer than all else, and a file system joins flushes that overlap. */
const MAX_CONCURRENT_FLUSHES = 64;

const TERMINATION_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Writes every file in full, or throws an InputError and leaves all as they were. Owners, symbolic links and
 * hard links are kept, and missing folders are made.
 */
export async function writeFilesAtomically(files: readonly FileToWrite[]): Promise<void> {
  // A signal waits until the files agree with each other and no draft is left.
  let received: NodeJS.Signals | undefined;
  const deferSignal = (signal: NodeJS.Signals): void => void (received = signal);
  for (const signal of TERMINATION_SIGNALS) process.on(signal, deferSignal);
  try {
    await replaceAll(files);
  } finally {
    // Signals are delivered between two turns.
    await nextTurn();
    await nextTurn();
    for (const signal of TERMINATION_SIGNALS) process.off(signal, deferSignal);
    if (received && process.listenerCount(received) === 0) process.kill(process.pid, received);
  }
}

async function replaceAll(files: readonly FileToWrite[]): Promise<void> {
  const undo: Undo[] = [];
  const staged: StagedFile[] = [];
  // A few files, such as a server's certificates, are written within one turn.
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
    // This frees the space that the target may need to grow.
    fs.rmSync(tempPath);
    undo.push(() => overwrite(target, fs.readFileSync(backupPath)));
    overwrite(target, text);
  } else {
    fs.renameSync(tempPath, target);
    undo.push(() => (backupPath ? fs.renameSync(backupPath, target) : fs.rmSync(target)));
  }
}

/** Changes the file itself, and so all its names. It is not emptied first, so that the old text always fits again. */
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
    // Unlike a single write, this goes on after a short one, and so meets the error.
    fs.writeFileSync(descriptor, Buffer.from(text));
    // Only root may give a file away, and some file systems have no owners or modes.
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
  // In a sticky folder, a link to someone else's file could not be removed again.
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
