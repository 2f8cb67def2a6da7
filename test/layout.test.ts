import { relative } from 'node:path';
import { cruise } from 'dependency-cruiser';
import { beforeAll, expect, test } from 'vitest';
import config from '../.dependency-cruiser.js';
import { scratch } from './support/processes.js';

/** A file of src, the one that it imports, and whether it may. */
const CASES = [
  ['search/store', 'cluster/client', true],
  ['search/sql/store', 'install/app', true],
  ['webhook/serve', 'server/serve', true],
  ['commands/index/run', 'search/store', true],
  ['commands/search/run', 'commands/index/flags', true],
  ['webhook/serve', 'registration/names', true],
  ['rules/registry', 'rules/set-once/set-once', true],
  ['rules/set-once/a', 'rules/set-once/b', true],
  ['rules/set-once/a', 'rules/framework/b', true],
  ['engine/a', 'rules/framework/b', true],
  ...['webhook', 'registration', 'engine', 'rules', 'operations', 'controller'].flatMap((folder) => [
    ['search/sql/store', `${folder}/a`, false],
    [`${folder}/a`, 'search/store', false],
    ...['cluster', 'server', 'certificates', 'install'].map((layer) => [`${layer}/a`, `${folder}/a`, false]),
  ]),
  ['base/text', 'kubernetes/names', false],
  ['kubernetes/names', 'cel/print', false],
  ['registration/app', 'webhook/serve', false],
  ['webhook/a', 'controller/serve', false],
  ['engine/a', 'index', false],
  ['engine/a', 'rules/set-once/b', false],
  ['rules/framework/a', 'rules/set-once/b', false],
  ['rules/set-fields/a', 'rules/set-once/b', false],
];
const FORMS = [
  (path) => `import '${path}';`,
  (path) => `await import('${path}');`,
  (path) => `import type { A } from '${path}';`,
];

/** Each case imports its target in each form, from a file of its own. */
const importersOf = (file, target) =>
  FORMS.map((form, index) => [
    `src/${file}-${target.replaceAll('/', '-')}-${index}.ts`,
    form(`./${relative(`${file}/..`, target)}.js`),
  ]);

let violations;
beforeAll(async () => {
  const baseDir = scratch({
    ...Object.fromEntries(
      CASES.flatMap(([file, target]) => [[`src/${target}.ts`, ''], ...importersOf(file, target)]),
    ),
    'src/base/left.ts': "import type { Right } from './right.js';",
    'src/base/right.ts': "import './left.js';",
  });
  const { output } = await cruise(['src'], { ...config.options, baseDir, validate: true, ruleSet: config });
  violations = output.summary.violations;
});

const rulesBrokenBy = (name) => violations.filter(({ from }) => from === name).map(({ rule }) => rule.name);

test.each(CASES)('src/%s may import %s: %j', (file, target, allowed) => {
  for (const [name, code] of importersOf(file, target))
    expect(rulesBrokenBy(name), code).toHaveLength(allowed ? 0 : 1);
});

test('two files may not import each other, not even for types', () => {
  expect(rulesBrokenBy('src/base/left.ts')).toEqual(['no-cycles']);
});
