import { beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { builtIn, customKind, widgetClasses, widgets } from '../../support/kinds.js';
import { cli, rulesFlag, scratch, scratchFile } from '../../support/processes.js';

const [string, integer] = [{ type: 'string' }, { type: 'integer' }];
const typed = customKind('example.com', 'Typed', {
  versions: {
    v1: {
      spec: {
        size: { ...string, enum: ['small', 'large'] },
        tier: { ...string, default: 'basic' },
        count: integer,
        port: { 'x-kubernetes-int-or-string': true },
        tags: { type: 'array', items: { ...string, enum: ['a', 'b'] } },
        notes: { type: 'object', additionalProperties: string },
        inner: { type: 'object', 'x-kubernetes-embedded-resource': true, properties: { spec: string } },
      },
      subresources: { scale: { specReplicasPath: '.spec.count', statusReplicasPath: '.status.count' } },
    },
    v1alpha1: { spec: { old: string } },
    v2beta1: { spec: { dimension: string } },
    v2: { spec: { dimension: string } },
    v3: {},
  },
});
typed.crd.spec.versions.at(-1).served = false;
typed.crd.metadata.labels = { class: 'typed' };
const kinds = [typed, widgets, widgetClasses];
const crdsFlag = (): string => `--crds=${scratchFile(kinds.map(({ crd }) => stringify(crd)).join('---\n'))}`;

const v1 = [{ ...typed.match, version: 'v1' }];
const freeze = (match, ...fields: string[]): object => ({ match, setOnce: { fields } });
const setting = (...fields: object[]): object => ({ match: v1, setFields: { fields } });
const picking = (selectClass: object): object => ({ match: [widgets.match], selectClass });
const checksOf = ({ stdout }): string[] => JSON.parse(stdout).problems.map(({ check }) => check);

describeWithCluster('check --crds finds what check --cluster does', (plane) => {
  beforeAll(() => plane.define(...kinds));

  test.each([
    [freeze(v1, 'spec.size', 'spec.notes.a', 'metadata.labels.a', 'spec.inner.metadata.name', 'kind'), []],
    [freeze([widgets.match], 'spec.anything', 'metadata.lables'), ['schema']],
    [freeze(v1, 'metadata.zzzzzzzz', 'metadata.ownerReferences[0].zzzzzz'), ['schema', 'schema']],
    [freeze(v1, 'spec.sise', 'spec.tags.a', 'spec.notes[0]', 'spec.inner.zzzzz'), Array(4).fill('schema')],
    [freeze([typed.match], 'spec.size'), ['schema', 'schema', 'schema']],
    [freeze([{ ...typed.match, version: 'v3' }], 'spec.size'), ['version']],
    [freeze([{ ...typed.match, resource: 'typed' }], 'spec.size'), ['resource']],
    [freeze([{ ...typed.match, kind: 'Other' }], 'spec.size'), ['resource']],
    [freeze([{ ...typed.match, group: 'exmaple.com' }], 'spec.size'), ['resource']],
    [{ ...freeze([widgetClasses.match], 'spec.a'), namespaces: ['a'] }, ['scope']],
    [freeze(v1, 'spec.count'), ['scale']],
    [setting({ field: 'spec.size', value: 'small' }, { field: 'spec.port', value: 80 }), []],
    [setting({ field: 'spec.size', value: 1 }, { field: 'spec.notes', value: ['a'] }), ['type', 'type']],
    [setting({ field: 'spec.size', value: 'huge' }, { field: 'spec.tags', append: ['c'] }), ['type', 'type']],
    [
      setting({ field: 'spec.tier', value: 'a' }, { field: 'spec.colour', value: 'a' }),
      ['default', 'pruned'],
    ],
    [picking({ classes: [{ group: 'absent.example.com', kind: 'A', resource: 'as' }] }), ['classes']],
    [
      picking({ classes: [{ ...typed.match, where: [{ field: 'spec.a', operator: 'Exists' }] }] }),
      ['schema'],
    ],
    [picking({ classKinds: { matchLabels: { class: 'typed' } } }), []],
    [picking({ classKinds: { matchLabels: { class: 'other' } } }), ['classes']],
  ])('rule %#', async (rule, expected) => {
    const args = ['check', rulesFlag(rule), '-ojson', '--skip=registration'];
    const findings = ({ code, stdout }): object => ({
      code,
      problems: JSON.parse(stdout).problems.map((problem) => ({
        ...problem,
        message: problem.message.replace(
          /the (cluster|CRDs) (does not |do not )?serves?|; (install|give) its.*/g,
          '',
        ),
      })),
    });
    const offline = await cli([...args, crdsFlag()]);
    expect([offline.code, checksOf(offline)]).toEqual([expected.length > 0 ? 1 : 0, expected]);
    // Schemas are published a moment after a CRD is defined.
    await expect
      .poll(async () => findings(await plane.cli([...args, '--cluster'])))
      .toEqual(findings(offline));
  });

  test('the API server does refuse a value outside an enum', async () => {
    const { status, text } = await plane.send('POST', typed.path(), typed.object('a', { size: 'huge' }));
    expect([status, text]).toEqual([422, expect.stringContaining('Unsupported value')]);
  });
});

test('a built-in kind is checked only against the table, and never looks as if that were its cluster', async () => {
  const args = ['check', crdsFlag(), rulesFlag(freeze([builtIn.deployments], 'spec.typo'))];
  expect(await cli(args)).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/deployments.apps +incomplete +not checked/),
  });
  expect(await cli([...args, '--skip=incomplete'])).toMatchObject({
    code: 0,
    stdout: '',
    stderr: expect.stringMatching(
      /^not checked in full: deployments.apps\nwarning: .*spec has no field typo.*\n1 rule, no problems, 1 warning, 1 skipped\n$/,
    ),
  });
});

test('--skip silences only the checks that it names', async () => {
  const args = ['check', crdsFlag(), '-ojson', rulesFlag(freeze(v1, 'spec.count', 'spec.typo'))];
  const one = await cli([...args, '--skip=scale']);
  expect([one.code, checksOf(one)]).toEqual([1, ['schema']]);
  expect(JSON.parse(one.stdout).skipped).toMatchObject([{ check: 'scale' }]);
  expect((await cli([...args, '--skip=scale', '--skip=schema'])).code).toBe(0);
});

test('CRDs are found in folders and Lists, among other files', async () => {
  const folder = scratch({
    'list.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items: [widgets.object('a'), typed.crd] }),
    'patch.yaml': stringify({ ...typed.crd, spec: { conversion: { strategy: 'None' } } }),
    'template.yaml': '{{- if .Values.x }}\n: [',
    'values.yaml': '# CustomResourceDefinition\n- 1\n',
  });
  const items = [{ spec: widgets.crd.spec }, { spec: typed.crd.spec }];
  const list = scratchFile(stringify({ kind: 'CustomResourceDefinitionList', items }));
  const rules = rulesFlag(freeze(v1, 'spec.typo'), freeze([widgets.match], 'spec.a'));
  expect(checksOf(await cli(['check', `--crds=${folder}`, `--crds=${list}`, rules, '-ojson']))).toEqual([
    'schema',
  ]);
});

test.each([
  [[], ['--skip=scale'], '--skip needs --cluster or --crds'],
  [[typed.crd], ['--skip=scales'], 'did you mean "scale"?'],
  [[typed.crd], ['--cluster'], 'cannot be used with'],
  [[typed.crd], ['--context=prod'], 'the cluster options need --cluster'],
  [[widgets.object('a')], [], 'no file that holds a CustomResourceDefinition'],
  [[{ ...typed.crd, apiVersion: 'apiextensions.k8s.io/v1beta1' }], [], 'file.yaml:1: the CRD'],
  [[{ ...typed.crd, spec: { ...typed.crd.spec, versions: [] } }], [], 'needs spec.versions'],
  [
    [typed.crd, { ...typed.crd, spec: { ...typed.crd.spec, scope: 'Cluster' } }],
    [],
    'differs from the one at',
  ],
])('bad call %# is refused', async (documents, args, message) => {
  const text = documents.map((document) => stringify(document)).join('---\n');
  const crds = text === '' ? [] : [`--crds=${scratchFile(text)}`];
  expect(await cli(['check', ...crds, ...args])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});
