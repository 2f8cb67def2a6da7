import { readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { PRESET_NAMES } from '../../../src/engine/presets.js';
import { ruleTestEditorSchema } from '../../../src/operations/test/schema.js';
import { cli, scratch } from '../../support/processes.js';

const recipes = readdirSync('examples', { withFileTypes: true })
  .filter((entry) => entry.isDirectory() && entry.name !== 'reviews')
  .map(({ name }) => `examples/${name}`);
const fitsSchema = new Ajv({ allowUnionTypes: true }).compile(ruleTestEditorSchema);

test.each([...PRESET_NAMES.map((name) => `presets/${name}.test.yaml`), ...recipes])(
  '%s passes, with every rule acting and none skipped for lack of an object',
  async (path) => {
    const { code, stdout, stderr } = await cli(['test', path]);
    expect({ code, stderr }, stdout).toEqual({ code: 0, stderr: '' });
    expect(stdout).not.toMatch(/^idle |warning: .*(objects|metadata\.namespace|no rule matches)/m);
  },
);

test.each(PRESET_NAMES)('the test of the preset %s names it', (name) => {
  expect(parse(readFileSync(`presets/${name}.test.yaml`, 'utf8')).presets).toEqual([name]);
});

test('the schema for editors takes every shipped test', () => {
  const files = ['presets', 'examples'].flatMap((folder) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => name.endsWith('.test.yaml'))
      .map((name) => `${folder}/${name}`),
  );
  expect(files.length).toBeGreaterThanOrEqual(PRESET_NAMES.length + recipes.length);
  expect(files.filter((file) => !fitsSchema(parse(readFileSync(file, 'utf8'))))).toEqual([]);
});

test.each([{}, { fields: {} }, { denied: false }, { unchanged: false }, { denied: true, unchanged: true }])(
  'the schema for editors refuses expect: %j',
  (expectation) => {
    const written = parse(readFileSync('presets/kyma.test.yaml', 'utf8'));
    written.cases[0].expect = expectation;
    expect(fitsSchema(written)).toBe(false);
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
