import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { rulesText } from '../../support/kinds.js';
import { cli, rulesFlag } from '../../support/processes.js';
import { CONFIG_MAPS, configMap, ENCRYPTED, TIER } from '../../support/repositories.js';

const annotations = {
  'internal.config.kubernetes.io/path': 'a.yaml',
  'internal.config.kubernetes.io/index': '2',
};
const item = (name, metadata) => ({
  ...parse(configMap(name)),
  metadata: { name, annotations, ...metadata },
});
const config = (...rules) => parse(rulesText(...rules));

async function call(list, ...args) {
  const input = stringify(
    { apiVersion: 'config.kubernetes.io/v1', kind: 'ResourceList', ...list },
    { aliasDuplicateObjects: false },
  );
  const { code, stdout, stderr } = await cli(['mutate', '-', ...args], { input });
  return { code, stderr, output: parse(stdout) };
}

test('the functionConfig supplies the rules, and local and encrypted items are left alone', async () => {
  const kept = [
    item('local', { annotations: { 'config.kubernetes.io/local-config': 'true' } }),
    parse(ENCRYPTED),
  ];
  const { code, output } = await call({ items: [item('a'), ...kept], functionConfig: config(TIER) });
  expect([code, output.kind, output.items]).toEqual([
    0,
    'ResourceList',
    [item('a', { labels: { tier: 'gold' } }), ...kept],
  ]);
  expect(output.results).toMatchObject([{ severity: 'warning', resourceRef: { name: 'vault' } }]);
});

test('a denial is a result and exit 1, and the items come back as they were', async () => {
  const items = [item('a'), item('Bad')];
  const functionConfig = config(TIER, { match: CONFIG_MAPS, normalizeName: { action: 'deny' } });
  const { code, output, stderr } = await call({ items, functionConfig });
  expect([code, output.items, stderr]).toEqual([1, items, expect.stringContaining('denied: ')]);
  expect(output.results).toEqual([
    {
      severity: 'error',
      message: expect.stringContaining('rule-1: the name "Bad" is not allowed'),
      resourceRef: { apiVersion: 'v1', kind: 'ConfigMap', name: 'Bad' },
      file: { path: 'a.yaml', index: 2 },
    },
  ]);
});

test('the rules do not see internal annotations', async () => {
  const when = [{ field: 'metadata.annotations', operator: 'DoesNotExist' }];
  const functionConfig = config({
    match: CONFIG_MAPS,
    setFields: { fields: [{ field: 'data.bare', value: 'x', when }] },
  });
  const { output } = await call({ items: [item('a')], functionConfig });
  expect(output.items).toMatchObject([{ metadata: { annotations }, data: { bare: 'x' } }]);
});

test('without a RuleSet the rules come from the flags', async () => {
  const { output } = await call({ items: [item('a')], functionConfig: item('settings') }, rulesFlag(TIER));
  expect(output.items[0].metadata.labels).toEqual({ tier: 'gold' });
});

test('a list with no items comes back as it is', async () => {
  const list = { items: [], functionConfig: config(TIER) };
  expect(await call(list)).toMatchObject({ code: 0, stderr: '', output: list });
});

test.each([
  [config(TIER), [rulesFlag(TIER)], '--rules cannot be given too'],
  [config(TIER), ['--preset=kyma'], '--preset cannot be given too'],
  [config({ copyToLabels: {} }), [], 'error: functionConfig:'],
])('bad call %# exits 2', async (functionConfig, args, message) => {
  expect(await call({ items: [], functionConfig }, ...args)).toEqual({
    code: 2,
    output: null,
    stderr: expect.stringContaining(message),
  });
});
