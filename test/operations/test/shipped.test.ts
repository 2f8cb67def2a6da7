import { readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { PRESET_NAMES } from '../../../src/engine/presets.js';
import { ruleTestEditorSchema } from '../../../src/operations/test/schema.js';
import { recipes } from './shipped-fixtures.js';

const fitsSchema = new Ajv({ allowUnionTypes: true }).compile(ruleTestEditorSchema);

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
