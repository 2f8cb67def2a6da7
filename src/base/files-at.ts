import { readdirSync, statSync, type Dirent } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from './errors.js';
import { fileError } from './file-error.js';

/** Which files to take from a folder. */
export interface FileKind {
  wanted: RegExp;
  /** Files and folders to leave out, wanted or not. */
  passedOver?: RegExp;
  /** Ends the error "FOLDER holds no ...". */
  called: string;
}

/** Files of YAML or JSON. */
export const DATA_FILES: FileKind = { wanted: /\.(ya?ml|json)$/i, called: '.yaml, .yml or .json file' };

/** The names that no walk of a folder looks at. */
export const HIDDEN = /^(\.|node_modules$)/;

/**
 * The files of a kind in and below folders, in name order. Each folder must hold one. Any other path, and `-`, stands
 * for itself. A file that is reached twice is given once, spelled as it was named if it was.
 */
export function filesAt(paths: readonly string[], kind: FileKind, warn: (message: string) => void): string[] {
  const found = new Map<string, string>();
  for (const path of paths) {
    const isNamed = path === '-' || !isFolder(path);
    const files = isNamed ? [path] : filesBelow(path, kind, warn);
    if (files.length === 0) throw holdsNone(path, kind);
    for (const file of files) if (isNamed || !found.has(fileKey(file))) found.set(fileKey(file), file);
  }
  return [...found.values()];
}

/** The same for `a.yaml` and `./a.yaml`. A symbolic link is another file, and `-` is not `./-`. */
export function fileKey(path: string): string {
  return path === '-' ? path : resolve(path);
}

function filesBelow(folder: string, kind: FileKind, warn: (message: string) => void): string[] {
  return listFolder(folder).flatMap((entry) => {
    if (kind.passedOver?.test(entry.name)) return [];
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return filesBelow(path, kind, warn);
    if (!kind.wanted.test(entry.name)) return [];
    if (!isSpecialFile(entry, path)) return [path];
    warn(`${path}: passed over: ${SPECIAL_FILE}`);
    return [];
  });
}

/** The reason that is given for an entry of which `isSpecialFile` holds. */
export const SPECIAL_FILE = 'it is not a regular file';

/**
 * Whether a folder's entry is, or links to, something other than a regular file. Reading a FIFO would wait for a
 * writer without end. False for a broken link, since reading it then gives the cause.
 */
export function isSpecialFile(entry: Dirent, path: string): boolean {
  try {
    return !entry.isFile() && !statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The error for a folder with no file of a kind. */
export function holdsNone(folder: string, { called }: FileKind): InputError {
  return new InputError(`${folder} holds no ${called}`);
}

/** False too where that cannot be told, since reading the path then gives the cause. */
export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** A folder's entries that are not `HIDDEN`, in name order, or an `InputError`. */
export function listFolder(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => !HIDDEN.test(name))
      .sort((left, right) => (left.name < right.name ? -1 : 1));
  } catch (error) {
    throw fileError('read', folder, error);
  }
}
