import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { admit, rules } from './support/admit.js';
import { cli, scratchFile, succeed } from './support/processes.js';

const pages = [
  'README.md',
  'examples/README.md',
  ...readdirSync('docs', { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join('docs', name)),
];
const anchorsOf = (page) =>
  (readFileSync(page, 'utf8').match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(pages)('the links of %s lead somewhere', (page) => {
  const links = [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)];
  const broken = links.filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

const blocksOf = (page) => readFileSync(`docs/rules/${page}.md`, 'utf8').match(/(?<=^```\w+\n)[^`]*/gm);

test.each(['set-fields', 'copy-to-labels'])(
  'the rule in docs/rules/%s.md turns its first object into its second',
  async (name) => {
    const [entries, before, after] = blocksOf(name).map((text) => parse(text));
    expect((await admit(rules(...entries), before)).object).toEqual(after);
  },
);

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
