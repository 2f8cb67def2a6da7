import { readdirSync, statSync, type Dirent } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from './errors.js';
import { fileError } from './file-error.js';

/** Selects the files to collect from a folder, by their base names. */
export interface FileFilter {
  include: RegExp;
  /** Files and folders to skip, even if they match `include`. */
  exclude?: RegExp;
  /** Describes the wanted files, to complete the error message "FOLDER holds no ...". */
  description: string;
}

/** Selects YAML and JSON files. */
export const DATA_FILES: FileFilter = {
  include: /\.(ya?ml|json)$/i,
  description: '.yaml, .yml or .json file',
};

/** Names that are skipped when walking a folder: dotfiles and `node_modules`. */
export const IGNORED_NAMES = /^(\.|node_modules$)/;

/**
 * Expands each folder in `paths` to the matching files below it, in name order, and throws if a folder has none. Any
 * other path, including `-`, is returned unfiltered. A file that is reached twice is returned once, with the user's
 * spelling if the user named it directly.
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

/**
 * Returns a key for deduplicating paths, so that `a.yaml` equals `./a.yaml`. Symbolic links are not resolved, and `-`
 * (standard input) differs from `./-`.
 */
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

/** The reason shown to the user when `isSpecialFile` rejects an entry. */
export const SPECIAL_FILE_REASON = 'it is not a regular file';

/**
 * Checks whether a folder entry is, or links to, something other than a regular file. Reading a FIFO would block
 * forever if it has no writer. Returns false for a broken link, so that the later read reports the real cause.
 */
export function isSpecialFile(entry: Dirent, path: string): boolean {
  try {
    return !entry.isFile() && !statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Builds the error for a folder in which no file matches the filter. */
export function noFilesError(folder: string, { description }: FileFilter): InputError {
  return new InputError(`${folder} holds no ${description}`);
}

/** Checks whether a path is a folder. Returns false if `stat` fails, so that the later read reports the real cause. */
export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/** Lists a folder's entries in name order, without `IGNORED_NAMES`. Throws `InputError` if it cannot be read. */
export function listFolder(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => !IGNORED_NAMES.test(name))
      .sort((left, right) => (left.name < right.name ? -1 : 1));
  } catch (error) {
    throw fileError('read', folder, error);
  }
}
