import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { blocksOf } from './docs-fixtures.js';
import { admit, rules } from './support/admit.js';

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

test.each(['set-fields', 'copy-to-labels'])(
  'the rule in docs/rules/%s.md turns its first object into its second',
  async (name) => {
    const [entries, before, after] = blocksOf(name).map((text) => parse(text));
    expect((await admit(rules(...entries), before)).object).toEqual(after);
  },
);
