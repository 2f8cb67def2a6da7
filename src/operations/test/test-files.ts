import { readdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { InputError } from '../../base/errors.js';
import { fileError } from '../../base/file-error.js';

const TEST_FILE = /\.test\.ya?ml$/i;
const PASSED_OVER = /^(\.|node_modules$)/;

/** The named files, and the test files in and below the named folders, each once. A folder must hold one. */
export async function findTestFiles(paths: readonly string[]): Promise<string[]> {
  const found = new Map<string, string>();
  for (const path of paths) {
    const isFolder = path !== '-' && (await stat(path).catch(() => undefined))?.isDirectory();
    const files = isFolder ? await testFilesBelow(path) : [path];
    if (files.length === 0) throw new InputError(`${path} holds no *.test.yaml file, so no case to run`);
    for (const file of files) found.set(resolve(file), file);
  }
  return [...found.values()];
}

async function testFilesBelow(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
    throw fileError('read', folder, error);
  });
  const files: string[] = [];
  for (const entry of entries.sort((left, right) => (left.name < right.name ? -1 : 1))) {
    if (PASSED_OVER.test(entry.name)) continue;
    if (entry.isDirectory()) files.push(...(await testFilesBelow(join(folder, entry.name))));
    else if (TEST_FILE.test(entry.name)) files.push(join(folder, entry.name));
  }
  return files;
}
