import { resolve } from 'node:path';
import { InputError } from '../../base/errors.js';
import { filesAt } from '../../base/files-at.js';

const TEST_FILE = /\.test\.ya?ml$/i;
const PASSED_OVER = /^(\.|node_modules$)/;

/** The named files, and the test files in and below the named folders, each once. A folder must hold one. */
export async function findTestFiles(paths: readonly string[]): Promise<string[]> {
  const found = new Map<string, string>();
  for (const path of paths) {
    const files = await filesAt(path, { wanted: TEST_FILE, passedOver: PASSED_OVER });
    if (files.length === 0) throw new InputError(`${path} holds no *.test.yaml file, so no case to run`);
    for (const file of files) found.set(resolve(file), file);
  }
  return [...found.values()];
}
