import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { PRESET_NAMES } from '../src/engine/presets.js';
import { editorSchema } from '../src/engine/rules-schema.js';
import { ruleTestEditorSchema } from '../src/operations/test/schema.js';
import { rulesText } from './support/kinds.js';

// `npm run generate` rewrites these files.

test('rules.schema.json is current', async () => {
  await expect(`${JSON.stringify(editorSchema, null, 2)}\n`).toMatchFileSnapshot('../rules.schema.json');
});

test('rule-test.schema.json is current', async () => {
  await expect(`${JSON.stringify(ruleTestEditorSchema, null, 2)}\n`).toMatchFileSnapshot(
    '../rule-test.schema.json',
  );
});

test('the schema is valid JSON Schema, and tells the presets from a rule of two types', () => {
  const isValid = new Ajv({ allowUnionTypes: true }).compile(editorSchema);
  for (const name of PRESET_NAMES)
    expect(isValid(parse(readFileSync(`presets/${name}.yaml`, 'utf8')))).toBe(true);
  expect(isValid(JSON.parse(rulesText({ normalizeName: {}, selectClass: {} })))).toBe(false);
});
