import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { fileError } from './file-error.js';

export interface NameFilter {
  /** The files to take from a folder. */
  wanted: RegExp;
  /** Files and folders to leave out, wanted or not. */
  passedOver: RegExp;
}

/** The wanted files in and below a folder, in name order. Any other path, and `-`, stands for itself. */
export async function filesAt(path: string, filter: NameFilter): Promise<string[]> {
  const isFolder = path !== '-' && (await stat(path).catch(() => undefined))?.isDirectory();
  return isFolder ? filesBelow(path, filter) : [path];
}

async function filesBelow(folder: string, filter: NameFilter): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
    throw fileError('read', folder, error);
  });
  const files: string[] = [];
  for (const entry of entries.sort((left, right) => (left.name < right.name ? -1 : 1))) {
    if (filter.passedOver.test(entry.name)) continue;
    if (entry.isDirectory()) files.push(...(await filesBelow(join(folder, entry.name), filter)));
    else if (filter.wanted.test(entry.name)) files.push(join(folder, entry.name));
  }
  return files;
}
