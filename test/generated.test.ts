import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { PRESET_NAMES } from '../src/engine/presets.js';
import { editorSchema } from '../src/engine/rules-schema.js';
import { loadRules } from '../src/index.js';
import { ruleTestEditorSchema } from '../src/operations/test/schema.js';
import { registrationObjects } from '../src/registration/registration.js';
import { toYaml } from '../src/yaml/output.js';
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

const SHIPPED = [
  ...readdirSync('presets').flatMap((file) =>
    file.endsWith('.test.yaml') ? [] : [[file.slice(0, -5), `presets/${file}`]],
  ),
  ...readdirSync('examples').map((name) => [name, `examples/${name}/rules.yaml`]),
  ['platform-rules', 'bench/platform-rules.yaml'],
].filter(([, path]) => existsSync(path));

test.each(SHIPPED)('the registration of %s is as in its golden files', async (name, path) => {
  const ruleSet = loadRules([{ name: path, text: readFileSync(path, 'utf8') }]);
  // The policies of pod-security are too long to review, and have the same shape as those of best-practices.
  const modes = {
    webhook: undefined,
    ...(name !== 'pod-security' && { all: { mode: 'all', mutatingVersion: 'v1' } }),
  };
  for (const [mode, inProcess] of Object.entries(modes))
    await expect(
      toYaml(...registrationObjects(ruleSet, { namespace: 'kube-usher', inProcess })),
    ).toMatchFileSnapshot(`registration/golden/${name}.${mode}.yaml`);
});
