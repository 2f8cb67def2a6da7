import { readdirSync, statSync, type Dirent } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from './errors.js';
import { fileError } from './file-error.js';

/** Which files to take from a folder. */
export interface FileFilter {
  include: RegExp;
  /** Files and folders to leave out, wanted or not. */
  exclude?: RegExp;
  /** Ends the error "FOLDER holds no ...". */
  description: string;
}

/** Files of YAML or JSON. */
export const DATA_FILES: FileFilter = {
  include: /\.(ya?ml|json)$/i,
  description: '.yaml, .yml or .json file',
};

/** The names that no walk of a folder looks at. */
export const IGNORED_NAMES = /^(\.|node_modules$)/;

/**
 * The files of a kind in and below folders, in name order. Each folder must hold one. Any other path, and `-`, stands
 * for itself. A file that is reached twice is given once, spelled as it was named if it was.
 */
export function collectFiles(
  paths: readonly string[],
  filter: FileFilter,
  warn: (message: string) => void,
): string[] {
  const found = new Map<string, string>();
  for (const path of paths) {
    const isNamed = path === '-' || !isFolder(path);
    const files = isNamed ? [path] : filesBelow(path, filter, warn);
    if (files.length === 0) throw noFilesError(path, filter);
    for (const file of files) if (isNamed || !found.has(fileKey(file))) found.set(fileKey(file), file);
  }
  return [...found.values()];
}

/** The same for `a.yaml` and `./a.yaml`. A symbolic link is another file, and `-` is not `./-`. */
export function fileKey(path: string): string {
  return path === '-' ? path : resolve(path);
}

function filesBelow(folder: string, filter: FileFilter, warn: (message: string) => void): string[] {
  return listFolder(folder).flatMap((entry) => {
    if (filter.exclude?.test(entry.name)) return [];
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return filesBelow(path, filter, warn);
    if (!filter.include.test(entry.name)) return [];
    if (!isSpecialFile(entry, path)) return [path];
    warn(`${path}: passed over: ${SPECIAL_FILE_REASON}`);
    return [];
  });
}

/** The reason that is given for an entry of which `isSpecialFile` holds. */
export const SPECIAL_FILE_REASON = 'it is not a regular file';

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
export function noFilesError(folder: string, { description }: FileFilter): InputError {
  return new InputError(`${folder} holds no ${description}`);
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
      .filter(({ name }) => !IGNORED_NAMES.test(name))
      .sort((left, right) => (left.name < right.name ? -1 : 1));
  } catch (error) {
    throw fileError('read', folder, error);
  }
}
