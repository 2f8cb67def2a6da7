import { readdirSync, readFileSync } from 'node:fs';
import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import { expect, test } from 'vitest';

const eslint = new ESLint({ overrideConfig: tseslint.configs.disableTypeChecked });

test.each([
  ['search/store', '../cluster/client', true],
  ['search/sql/store', '../../install/app', true],
  ['webhook/serve', '../server/serve', true],
  ['commands/index', '../search/store', true],
  ...['webhook', 'engine', 'rules', 'operations'].flatMap((folder) => [
    ['search/sql/store', `../../${folder}/a`, false],
    [`${folder}/a`, '../search/store', false],
    ...['cluster', 'server', 'certificates', 'install'].map((floor) => [
      `${floor}/a`,
      `../${folder}/a`,
      false,
    ]),
  ]),
  ['base/text', '../kubernetes/names', false],
  ['engine/a', '../index', false],
])('src/%s may import %s: %j', async (file, target, allowed) => {
  for (const code of [`import '${target}.js';`, `await import('${target}.js');`]) {
    const [{ messages }] = await eslint.lintText(code, { filePath: `src/${file}.ts` });
    expect(messages.map(({ message }) => message)).toEqual(
      allowed ? [] : [expect.stringContaining('may not import')],
    );
  }
});

test('no name is exported by two files', () => {
  const names = readdirSync('src', { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .flatMap(
      (file) => readFileSync(`src/${file}`, 'utf8').match(/(?<=^export (async )?[a-z]+\*? )\w+/gm) ?? [],
    )
    .filter((name) => name !== 'function');
  expect(names.length).toBeGreaterThan(100);
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});
