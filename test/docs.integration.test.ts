import { expect, test } from 'vitest';
import { blocksOf } from './docs-fixtures.js';
import { cli, scratchFile } from './support/processes.js';

test('the rule on the page set-once gives the denial shown', async () => {
  const [rules, stored, denial] = blocksOf('set-once');
  const update = scratchFile(stored.replace('project: shop', 'project: default'));
  expect(
    await cli(['mutate', `--rules=${scratchFile(rules)}`, `--old=${scratchFile(stored)}`, update]),
  ).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(denial.trim()),
  });
});
