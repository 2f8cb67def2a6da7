import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PRESET_NAMES } from '../../../src/engine/presets.js';
import { cli, scratch } from '../../support/processes.js';
import { recipes } from './shipped-fixtures.js';

test.each([...PRESET_NAMES.map((name) => `presets/${name}.test.yaml`), ...recipes])(
  '%s passes, with every rule acting and none skipped for lack of an object',
  async (path) => {
    const { code, stdout, stderr } = await cli(['test', path]);
    expect({ code, stderr }, stdout).toEqual({ code: 0, stderr: '' });
    expect(stdout).not.toMatch(/^idle |warning: .*(objects|metadata\.namespace|no rule matches)/m);
  },
);

test('the page on rule tests shows what the command prints', async () => {
  const [rules, cases, passed, failed] = readFileSync('docs/rule-tests.md', 'utf8').match(
    /(?<=^```\w+\n)[^`]*/gm,
  );
  const runWith = (text) =>
    cli(['test', '.'], { cwd: scratch({ 'rules.yaml': rules, 'rules.test.yaml': text }) });
  expect(await runWith(cases)).toMatchObject({ code: 0, stdout: passed });
  expect(await runWith(cases.replace('labels.size: large', 'labels.size: small'))).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(failed),
  });
});
