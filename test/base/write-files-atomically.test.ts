import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { writeFilesAtomically } from '../../src/base/write-files-atomically.js';
import { scratch } from '../support/processes.js';
import { contents } from './write-files-atomically-fixtures.js';

describe('files', () => {
  test.each([true, false])(
    'a refused rename puts the earlier files back (hard links: %j)',
    async (hasLinks) => {
      const cwd = scratch({ a: 'old', c: 'old' });
      const rename = fs.renameSync;
      onTestFinished(() => vi.restoreAllMocks());
      // Simulates renaming over a mount point, which only root could set up for real.
      vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
        if (to.endsWith('/c')) throw new Error('busy');
        rename(from, to);
      });
      if (!hasLinks)
        vi.spyOn(fs, 'linkSync').mockImplementation(() => {
          throw new Error('not supported');
        });
      await expect(
        writeFilesAtomically(['a', 'new/b', 'c'].map((name) => ({ path: join(cwd, name), text: 'new' }))),
      ).rejects.toThrow(`cannot write ${cwd}/c: busy`);
      expect(contents(cwd)).toEqual({ a: 'old', c: 'old' });
    },
  );

  test.each(['n', 'a longer new text'])(
    'a file with hard links is put back from %j when a later one fails',
    async (text) => {
      const cwd = scratch({ a: 'old', c: 'old' });
      fs.linkSync(join(cwd, 'a'), join(cwd, 'b'));
      onTestFinished(() => vi.restoreAllMocks());
      vi.spyOn(fs, 'renameSync').mockImplementation(() => {
        expect(fs.readFileSync(join(cwd, 'b'), 'utf8')).toBe(text);
        throw new Error('busy');
      });
      await expect(
        writeFilesAtomically(['a', 'c'].map((name) => ({ path: join(cwd, name), text }))),
      ).rejects.toThrow('c: busy');
      expect([contents(cwd), fs.statSync(join(cwd, 'a')).nlink]).toEqual([
        { a: 'old', b: 'old', c: 'old' },
        2,
      ]);
    },
  );

  test('a new private key does not reach a hard link of the old one', async () => {
    const cwd = scratch({ key: 'old' });
    fs.linkSync(join(cwd, 'key'), join(cwd, 'backup'));
    await writeFilesAtomically([{ path: join(cwd, 'key'), text: 'new', mode: 0o600 }]);
    expect(contents(cwd)).toEqual({ key: 'new', backup: 'old' });
  });
});
