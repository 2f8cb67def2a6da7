import { expect, test } from 'vitest';
import { cli, rulesFlag, scratch } from '../support/processes.js';
import { gold, MARK, namespace, widget } from './scope-fixtures.js';

test.each([
  ['in a later file of the input', { namespace: 'default' }, ['namespace.json'], ''],
  ['in --objects', { namespace: 'default' }, ['--objects=namespace.json'], ''],
  ['named by -n', {}, ['-ndefault', '--objects=namespace.json'], ''],
  ['not given', { namespace: 'other' }, ['namespace.json'], 'the Namespace "other" is not known'],
  ['not named', {}, ['--objects=namespace.json'], 'the object names no namespace; pass -n'],
])('mutate, with the Namespace %s', async (_how, metadata, args, warning) => {
  const cwd = scratch({
    'widget.json': JSON.stringify(widget(undefined, metadata)),
    'namespace.json': JSON.stringify(namespace('gold')),
  });
  const flag = rulesFlag(
    { ...MARK, namespaceSelector: gold },
    {
      setFields: {
        fields: [{ field: 'spec.copied', fromNamespace: 'metadata.labels.tier', value: 'fallback' }],
      },
    },
  );
  const { stdout, stderr } = await cli(['mutate', flag, '-oyaml', 'widget.json', ...args], { cwd });
  expect(stdout.match(/marked: \w+|copied: \w+/g)).toEqual(warning ? null : ['marked: true', 'copied: gold']);
  expect(stderr.split('\n').slice(0, -1)).toEqual(
    warning ? [0, 1].map(() => expect.stringContaining(warning)) : [],
  );
});

test('mutate takes the default class selector from a Namespace in the input', async () => {
  const annotations = { 'kube-usher.dev/default-class-selector': 'from=namespace' };
  const cwd = scratch({
    'widget.json': JSON.stringify(widget(undefined, { namespace: 'default' })),
    'namespace.json': JSON.stringify({ ...namespace('gold'), metadata: { name: 'default', annotations } }),
  });
  const flag = rulesFlag({ selectClass: { defaultSelector: { matchLabels: { from: 'rule' } } } });
  const { stdout, stderr } = await cli(['mutate', flag, '-oyaml', 'widget.json', 'namespace.json'], { cwd });
  expect(stdout).toContain('from: namespace');
  expect(stderr).not.toContain('may differ');
});
