import fs from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { writeFilesAtomically } from '../../src/base/write-files-atomically.js';
import { scratch } from '../support/processes.js';
import { filesIn } from '../support/repositories.js';

const names = Array.from({ length: 150 }, (_, index) => `${index}.yaml`);
const allWith = (text) => Object.fromEntries(names.map((name) => [name, text]));
const rewrite = (folder) =>
  writeFilesAtomically(names.map((name) => ({ path: join(folder, name), text: 'new' })));

afterEach(() => vi.restoreAllMocks());

test('many files are all written, and no temporary file is left', async () => {
  const folder = scratch(allWith('old'));
  await rewrite(folder);
  expect(filesIn(folder)).toEqual(allWith('new'));
});

test.each([3, 149])(
  'when the flush of file %i fails, the error names it and none changes',
  async (failing) => {
    const folder = scratch(allWith('old'));
    let calls = 0;
    vi.spyOn(fs, 'fsync').mockImplementation((_descriptor, done) =>
      done(calls++ === failing ? new Error('disk gone') : null),
    );
    await expect(rewrite(folder)).rejects.toThrow(`${failing}.yaml: disk gone`);
    expect(filesIn(folder)).toEqual(allWith('old'));
  },
);
