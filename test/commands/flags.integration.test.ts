import { expect, test } from 'vitest';
import { reviewOf, rulesText, widgets } from '../support/kinds.js';
import { cli, rulesFlag, scratch } from '../support/processes.js';

test.each([
  [['check', '--context=prod'], 'the cluster options need --cluster'],
  [['serve', '--kubeconfig=prod.yaml'], 'the cluster options need --cluster'],
  [['manifests', '--image='], 'Give an image'],
  [['mutate', '--rules=-', '--check', '-'], '"-" is given twice'],
])('%j would do less than it says, and is refused', async (args, message) => {
  const result = await cli(args, { input: rulesText({ normalizeName: {} }) });
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test.each([
  ['check'],
  ['manifests'],
  ['mutate', 'examples/classes.yaml'],
  ['review', 'examples/reviews/plan-create.json'],
])('%s says when it falls back on the presets', async (...args) => {
  expect((await cli(args)).stderr).toContain(
    'no --rules or --preset given, so using the default presets: service-catalog, kyma, crossplane, cluster-api\n',
  );
  expect((await cli([...args, '--preset=kyma'])).stderr).not.toContain('presets');
});

test.each([
  ['rules', './rules/a.yaml'],
  ['./rules/a.yaml', 'rules'],
  ['rules', 'rules/'],
])('a rules file that both %s and %s reach is loaded once', async (...paths) => {
  const cwd = scratch({ 'rules/a.yaml': rulesText({ normalizeName: {} }) });
  expect(await cli(['check', ...paths.map((path) => `--rules=${path}`)], { cwd })).toMatchObject({
    code: 0,
    stderr: '1 rule, no problems\n',
  });
});

test('a warning about the rules goes to standard error, and is no failure', async () => {
  expect(await cli(['check', rulesFlag({ normalizeName: {}, namespaces: ['kube-usher'] })])).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/^warning: .*no rule applies in kube-usher.*\n1 rule, 1 warning\n$/),
  });
});

test.each([
  ['kube-usher', [], false],
  ['ours', ['--install-namespace=ours'], false],
  ['kube-usher', ['--install-namespace=ours'], true],
])('review and mutate agree in the namespace %s with %j', async (namespace, flags, acts) => {
  const object = widgets.object('w', { size: 's' }, { namespace });
  const answer = async (command, input) =>
    (
      await cli([command, '-', rulesFlag({ copyToLabels: { fields: ['spec.size'] } }), ...flags], {
        input: JSON.stringify(input),
      })
    ).stdout;
  expect([
    (await answer('review', reviewOf(object))).includes('JSONPatch'),
    (await answer('mutate', object)).includes('labels'),
  ]).toEqual([acts, acts]);
});

test.each([
  ['backfill', '--context'],
  ['backfill', '--namespace'],
  ['backfill', '--as'],
  ['check --cluster', '--context'],
  ['check --cluster', '--install-namespace'],
  ['init pods', '--context'],
  ['serve --cluster', '--context'],
  ['find pods spec.a=b', '--kubeconfig'],
  ['search --aggregated', '--context'],
])('%s says that it uses only the last %s', async (line, flag) => {
  const warningsOf = async (...values) =>
    (await cli([...line.split(' '), ...values.flatMap((value) => [flag, value])])).stderr.match(
      /^warning: .*/gm,
    );
  expect(await warningsOf('one', 'two')).toEqual([
    `warning: ${flag} is given 2 times, but ${line.split(' ')[0]} takes one, and uses only the last: two`,
  ]);
  expect(await warningsOf('one', 'one')).toBeNull();
});

test('a flag that takes several values draws no warning', async () => {
  const { stderr } = await cli(['find', 'pods', 'spec.a=b', '--context=one', '--context=two']);
  expect(stderr).toMatch(/^error: /);
});
