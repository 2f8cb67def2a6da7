import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { blocksOf } from './docs-fixtures.js';
import { cli, scratchFile, succeed } from './support/processes.js';

test.each(['fill-from-owner', 'normalize-name'])(
  'the rule on the page %s makes the object shown',
  async (page) => {
    const [rules, before, after] = blocksOf(page);
    const result = await succeed(cli(['mutate', `--rules=${scratchFile(rules)}`, scratchFile(before)]));
    expect(parse(result)).toEqual(parse(after));
  },
);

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
