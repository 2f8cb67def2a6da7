import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { rulesText } from '../../support/kinds.js';
import { run, scratch, succeed } from '../../support/processes.js';
import {
  CONFIG_MAPS,
  configMap,
  ENCRYPTED,
  filesIn,
  mutateIn,
  RENAME,
  TIER,
  withTier,
} from '../../support/repositories.js';

const [kustomize, helm] = [inject('kustomize'), inject('helm')];
const PATCH = configMap('shop', 'colour: blue');
const CHART = 'apiVersion: v2\nname: shop\nversion: 0.1.0\n';
const flux = (spec) =>
  `apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata:\n  name: apps\nspec: ${spec}\n`;

const TREE = {
  'base/kustomization.yaml': 'resources: [shop.yaml, till.yaml]\n',
  'base/shop.yaml': configMap('shop'),
  'base/till.yaml': configMap('till'),
  'component/kustomization.yml':
    'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\npatches: [{path: size.yaml}]\n',
  'component/size.yaml': configMap('shop', 'size: large'),
  'prod/Kustomization': `resources: [../base]
components: [../component]
namePrefix: prod-
patches: [{path: patches/colour.yaml}]
patchesStrategicMerge: [patches/old.yaml]
patchesJson6902: [{path: patches/ops.json, target: {version: v1, kind: ConfigMap, name: till}}]
secretGenerator: [{name: seed, files: [seed=seed.yaml]}]
transformers: [transformer.yaml]
replacements: [{path: replacement.yaml}]
configurations: [fields.yaml]
`,
  'prod/patches/colour.yaml': PATCH,
  'prod/patches/old.yaml': configMap('till', 'age: old'),
  'prod/patches/ops.json': '[{"op": "add", "path": "/data/open", "value": "always"}]',
  'prod/patches/late.yaml': configMap('shop', 'late: always'),
  'prod/seed.yaml': configMap('seed'),
  'prod/transformer.yaml':
    'apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: late}\npath: patches/late.yaml\n',
  'prod/replacement.yaml':
    'source: {name: shop, fieldPath: data.colour}\ntargets: [{select: {name: till}, fieldPaths: [data.age]}]\n',
  'prod/fields.yaml': 'namePrefix: []\n',
  'chart/Chart.yaml': CHART,
  'chart/values.yaml': 'tier: gold\n',
  'chart/templates/shop.yaml': configMap('shop', 'tier: {{ .Values.tier }}'),
  'chart/templates/plain.yaml': configMap('plain'),
  'chart/crds/extra.yaml': configMap('extra'),
  'chart/charts/sub/Chart.yaml': CHART.replace('shop', 'sub'),
  'chart/charts/sub/crds/extra.yaml': configMap('sub'),
  'flux/kustomization.yaml': flux('{path: ./prod}'),
  'flux/variable.yaml': configMap('variable', 'tier: ${TIER}'),
  'flux/vault.yaml': ENCRYPTED,
  'flux/local.yaml': configMap('local\n  annotations: {config.kubernetes.io/local-config: "true"}'),
  '.github/workflows/ci.yaml': 'on: push\n',
  'ci/pipeline.yml': 'steps:\n  - run: {{ script }}\n',
  'package.json': '{"name": "shop"}',
  'tsconfig.json': '{\n  // A comment\n  "a": [}',
  'rules/rules.yaml': rulesText(TIER),
  'rules/rules.test.yaml':
    'apiVersion: kube-usher.dev/v1alpha1\nkind: RuleTest\ncases: [{object: bare.yaml}]\n',
  'rules/bare.yaml': configMap('bare'),
};
const CHANGED = ['base/shop.yaml', 'base/till.yaml', 'chart/crds/extra.yaml'];

test('in a mixed tree only whole objects change, and a second run changes nothing', async () => {
  const cwd = scratch(TREE);
  expect(await mutateIn(cwd, ['--check', '.'])).toMatchObject({ code: 1, stdout: `${CHANGED.join('\n')}\n` });
  const { code, stderr } = await mutateIn(cwd, ['-i', '.']);
  expect([code, stderr.match(/^warning: .*/gm)]).toEqual([
    0,
    [expect.stringMatching(/variable.yaml:1: .*placeholder/), expect.stringMatching(/vault.yaml:1: .*SOPS/)],
  ]);
  expect(filesIn(cwd)).toEqual({
    ...TREE,
    ...Object.fromEntries(CHANGED.map((name) => [name, withTier(TREE[name])])),
  });
  expect(await mutateIn(cwd, ['--check', '.'])).toMatchObject({ code: 0, stdout: '' });
});

test.skipIf(!kustomize || !helm)(
  'what kustomize and Helm build differs only by what the rules do',
  async () => {
    const cwd = scratch(TREE);
    const build = async () =>
      parseAllDocuments(await succeed(run(kustomize, ['build', 'prod'], { cwd }))).map((document) =>
        document.toJS(),
      );
    const render = () => succeed(run(helm, ['template', 'chart'], { cwd }));
    const [built, rendered] = [await build(), await render()];
    await succeed(mutateIn(cwd, ['-i', '.']));
    expect(built.map(({ kind }) => kind)).toEqual(['ConfigMap', 'ConfigMap', 'Secret']);
    for (const { metadata } of built.slice(0, 2)) metadata.labels = { tier: 'gold' };
    expect([await build(), await render()]).toEqual([built, rendered]);
  },
);

test('--explain says what was passed over, and why', async () => {
  const { stderr } = await mutateIn(scratch(TREE), ['--check', '--explain', '.']);
  expect(stderr.split('\n')).toEqual(
    expect.arrayContaining([
      "base/kustomization.yaml:1: passed over: kustomize's own configuration",
      'prod/patches/late.yaml: passed over: a patch of prod/Kustomization',
      'prod/seed.yaml: passed over: a generator input of prod/Kustomization',
      'chart/values.yaml: passed over: part of the Helm chart chart',
      'ci/pipeline.yml: passed over: it cannot be parsed, and does not look like a manifest',
      'package.json:1: passed over: not a Kubernetes object: it has no apiVersion and no kind',
      'flux/kustomization.yaml:1: Kustomization "apps" (CREATE)',
    ]),
  );
});

test.each(['prod/patches', 'chart/templates', 'chart/charts/sub'])(
  'from inside %s nothing changes',
  async (folder) => {
    expect(await mutateIn(join(scratch(TREE), folder), ['--check', '.'])).toEqual({
      code: 0,
      stdout: '',
      stderr: '',
    });
  },
);

test.each([
  ['prod/patches/colour.yaml', 'not a whole object: it is a patch of prod/Kustomization'],
  ['chart/values.yaml', 'not a Kubernetes object'],
  ['chart/templates/shop.yaml', 'unrendered template'],
])('%s is an error when it is named', async (file, message) => {
  expect(await mutateIn(scratch(TREE), ['-i', file])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test.each([
  ['b.yaml', configMap('b', 'tier: [')],
  ['b.json', '{"apiVersion": "v1", "kind": "ConfigMap", "data": [}'],
  ['kustomization.yaml', 'patches: ['],
])('a broken %s in a folder stops the run', async (name, text) => {
  const files = { 'a.yaml': configMap('a'), [name]: text };
  const cwd = scratch(files);
  expect(await mutateIn(cwd, ['-i', '.'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`error: ${name}:`),
  });
  expect(filesIn(cwd)).toEqual(files);
});

test('a document that lacks only its apiVersion draws a warning, and the rest of its file is rewritten', async () => {
  const rest = `---\n${configMap('b').replace('apiVersion: v1\n', '')}`;
  const cwd = scratch({ 'a.yaml': configMap('a') + rest });
  expect((await mutateIn(cwd, ['-i', '.'])).stderr).toContain('warning: a.yaml:8: passed over');
  expect(filesIn(cwd)['a.yaml']).toBe(withTier(configMap('a')) + rest);
});

test.each([
  [['till.yaml', 'chart/'], 'base/shop.yaml\n'],
  [['base/*.yaml'], 'chart/crds/extra.yaml\n'],
  [['./base', '**/crds/**'], ''],
  [['kustomization.y*ml', 'chart'], 'base/shop.yaml\nbase/till.yaml\n'],
])('--exclude %j', async (globs, stdout) => {
  const flags = globs.map((glob) => `--exclude=${glob}`);
  expect(await mutateIn(scratch(TREE), ['--check', '.', ...flags])).toMatchObject({
    code: stdout ? 1 : 0,
    stdout,
  });
});

const byTarget = (name) => `patches: [{patch: "[]", target: {kind: ConfigMap, name: "${name}"}}]`;
test.each([
  ['a patch file', true, { 'kustomization.yaml': 'patches: [{path: p.yaml}]', 'p.yaml': configMap('Shop') }],
  [
    'an inline patch',
    true,
    { 'kustomization.yaml': `patchesStrategicMerge: [${JSON.stringify(configMap('Shop'))}]` },
  ],
  ['a target', true, { 'kustomization.yaml': byTarget('Sh.*') }],
  [
    'a prefixed name',
    true,
    { 'kustomization.yaml': 'namePrefix: a-', 'top/kustomization.yaml': byTarget('a-Shop') },
  ],
  ['an excluded overlay', true, { 'skipped/deep/kustomization.yaml': byTarget('Shop') }],
  ['a replacement', true, { 'kustomization.yaml': 'replacements: [{source: {name: Shop}}]' }],
  ["Flux's target", true, { 'flux.yaml': flux(`{${byTarget('Shop')}}`) }],
  [
    "Flux's inline patch",
    true,
    { 'flux.yaml': flux(`{patches: [{patch: ${JSON.stringify(configMap('Shop'))}}]}`) },
  ],
  ['a target that fits any name', false, { 'kustomization.yaml': byTarget('.*') }],
  [
    'a target of another kind',
    false,
    { 'kustomization.yaml': byTarget('Shop').replace('ConfigMap', 'Secret') },
  ],
])('with %s, keeping the name is %s', async (_name, isKept, files) => {
  const cwd = scratch({ 'shop.yaml': configMap('Shop'), ...files });
  const { code, stderr } = await mutateIn(cwd, ['-i', '--exclude=skipped', '.'], [TIER, RENAME]);
  const { name, labels } = parse(filesIn(cwd)['shop.yaml']).metadata;
  expect([code, name === 'Shop', stderr.includes('not renamed'), labels]).toEqual([
    0,
    isKept,
    isKept,
    { tier: 'gold' },
  ]);
});

test('the items of a typed list have its type, here and in --old, and their text gains none', async () => {
  const list =
    'apiVersion: v1\nkind: ConfigMapList\nitems:\n  - metadata:\n      name: a\n    data:\n      tier: gold\n';
  const cwd = scratch({ 'list.yaml': list, 'new.yaml': configMap('a', 'tier: tin') });
  expect(await succeed(mutateIn(cwd, ['list.yaml']))).toBe(
    list.replace('    data', '      labels:\n        tier: gold\n    data'),
  );
  const frozen = { match: CONFIG_MAPS, setOnce: { fields: ['data.tier'] } };
  expect(await mutateIn(cwd, ['--old=list.yaml', 'new.yaml'], [frozen])).toMatchObject({ code: 1 });
});

test('Namespaces count from a typed list in --objects, and from later in the input as the rules leave them', async () => {
  const cwd = scratch({
    'list.yaml': '{apiVersion: v1, kind: NamespaceList, items: [{metadata: {name: a, labels: {team: red}}}]}',
    'in.yaml': `${configMap('x\n  namespace: a')}---\n${configMap('z\n  namespace: b')}---\n{apiVersion: v1, kind: Namespace, metadata: {name: b}}`,
  });
  const field = 'metadata.labels.team';
  const rules = [
    { match: CONFIG_MAPS, setFields: { fields: [{ field, fromNamespace: field }] } },
    {
      match: [{ group: '', kind: 'Namespace', resource: 'namespaces' }],
      setFields: { fields: [{ field, value: 'blue' }] },
    },
  ];
  const { items } = JSON.parse(
    await succeed(mutateIn(cwd, ['--objects=list.yaml', '-ojson', 'in.yaml'], rules)),
  );
  expect(items.map(({ metadata }) => metadata.labels.team)).toEqual(['red', 'blue', 'blue']);
});

test('a byte order mark stays in its file, and out of the middle of a stream', async () => {
  const cwd = scratch({ 'a.yaml': configMap('a'), 'b.yaml': `\uFEFF${configMap('b')}` });
  expect(await succeed(mutateIn(cwd, ['.']))).not.toContain('\uFEFF');
  await succeed(mutateIn(cwd, ['-i', '.']));
  expect(filesIn(cwd)).toEqual({
    'a.yaml': withTier(configMap('a')),
    'b.yaml': `\uFEFF${withTier(configMap('b'))}`,
  });
});

test('a controlled Pod keeps the label that its controller may select by', async () => {
  const pod = `apiVersion: v1
kind: Pod
metadata:
  generateName: shop-
  labels: {tier: web}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: shop, uid: a, controller: true}]
`;
  const cwd = scratch({ 'pod.yaml': pod });
  const rule = {
    match: [{ group: '', kind: 'Pod', resource: 'pods' }],
    copyToLabels: { fields: [{ field: 'spec.priorityClassName', label: 'tier' }] },
  };
  expect((await mutateIn(cwd, ['-i', '.'], [rule])).stderr).toContain('label "tier" is left as it is');
  expect(parse(filesIn(cwd)['pod.yaml']).metadata.labels).toEqual({ tier: 'web' });
});
