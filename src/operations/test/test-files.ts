import { resolve } from 'node:path';
import { filesAt, type FileKind } from '../../base/files-at.js';

const TEST_FILES: FileKind = { wanted: /\.test\.ya?ml$/i, called: '*.test.yaml file, so no case to run' };

/** The named files, and the test files in and below the named folders, each once. A folder must hold one. */
export function findTestFiles(paths: readonly string[]): string[] {
  const files = paths.flatMap((path) => filesAt(path, TEST_FILES));
  return [...new Map(files.map((file) => [resolve(file), file])).values()];
}
