import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { parse } from 'yaml';
import { formatPath, parsePath } from '../../../src/base/paths.js';
import { applyEdits } from '../../../src/base/patch.js';
import { BUILT_IN_RESOURCES } from '../../../src/kubernetes/built-in-resources.js';
import { immutableFieldAt } from '../../../src/kubernetes/immutable-fields.js';
import { hasPodResources } from '../../support/awkward-pods.js';
import { describeWithCluster, programs } from '../../support/cluster-suite.js';
import { builtIn, rulesText, widgets } from '../../support/kinds.js';
import { cli, rulesFlag, run, scratch, scratchFile, succeed } from '../../support/processes.js';

const setting = (match, ...fields) => rulesFlag({ match: [match].flat(), setFields: { fields } });
const mutate = (flag, object, ...more) =>
  cli(['mutate', flag, '-', ...more], { input: JSON.stringify(object) });
const NOTE = { field: 'metadata.annotations.note', value: 'a' };

describe('a kind that no rule matches', () => {
  const knative = { group: 'serving.knative.dev', kind: 'Service', resource: 'services' };
  const misspelt = { group: 'batch', kind: 'Cronjob', resource: 'cronjobs' };
  const events = { group: '', kind: 'Event', resource: 'events' };
  const flag = () =>
    setting([builtIn.deployments, builtIn.pods, widgets.match, knative, misspelt, events], NOTE);

  test('draws a warning only if it is nearly that of a rule', async () => {
    const cases = [
      ['apps/v1', 'deployment', 'Deployment.apps'],
      ['apps/v1', 'Deployments', 'Deployment.apps'],
      ['apps/v1', 'Deploymnet', 'Deployment.apps'],
      ['apps/v1', 'Ｄｅｐｌｏｙｍｅｎｔ', 'Deployment.apps'],
      ['apps/v1', 'deploy', 'Deployment.apps'],
      ['v1', 'Deployment', 'Deployment.apps'],
      ['app/v1', 'Deployment', 'Deployment.apps'],
      ['apps', 'Deployment', 'Deployment.apps'],
      ['extensions/v1beta1', 'Deployment', 'Deployment.apps'],
      ['core/v1', 'Pod', 'Pod'],
      ['exmaple.com/v1', 'Widget', 'Widget.example.com'],
      ['batch/v1', 'CronJob', 'Cronjob.batch'],
      ['apps/v1', 'Deployment'],
      ['apps/v1', 'DaemonSet'],
      ['v1', 'Node'],
      ['v1', 'Service'],
      ['events.k8s.io/v1', 'Event'],
      ['other.example.org/v1', 'Deployment'],
      ['example.com/v1', 'Gadget'],
    ];
    const items = cases.map(([apiVersion, kind], index) => ({
      apiVersion,
      kind,
      metadata: { name: `n${index}` },
    }));
    const { code, stderr } = await mutate(flag(), { apiVersion: 'v1', kind: 'List', items });
    expect([code, stderr.trim().split('\n')]).toEqual([
      0,
      cases.flatMap(([apiVersion, kind, meant], index) =>
        meant
          ? `warning: stdin:1: ${kind} "n${index}": no rule matches the kind "${kind}" of "${apiVersion}"; did you mean ${meant}, which rule "rule-0" matches?`
          : [],
      ),
    ]);
  });
});

describe('a FIFO in a folder', () => {
  const object = JSON.stringify(widgets.object('w', {}));
  const rules = rulesText({ setFields: { fields: [NOTE] } });
  const cases = [{ name: 'c', object: widgets.object('w', {}), expect: { fields: { [NOTE.field]: 'a' } } }];
  const ruleTest = JSON.stringify({
    apiVersion: 'kube-usher.dev/v1alpha1',
    kind: 'RuleTest',
    rules: ['../rules.yaml'],
    cases,
  });

  test.each([
    ['mutate --rules=rules.yaml in', 'x.yaml', object],
    ['mutate --rules=rules.yaml -i in', 'kustomization.yaml', object],
    ['mutate --rules=rules.yaml --old=in in/a.test.yaml', 'x.yaml', object],
    ['check --rules=in', 'x.yaml', rules],
    ['test in', 'x.test.yaml', ruleTest],
  ])('is passed over by %s, and so is a link to it', async (line, name, text) => {
    const cwd = scratch({ 'rules.yaml': rules, 'in/a.test.yaml': text });
    await succeed(run('mkfifo', [join(cwd, 'in', name)]));
    symlinkSync(name, join(cwd, 'in/link.test.yaml'));
    const { code, stderr } = await cli(line.split(' '), { cwd });
    expect(code).toBe(0);
    for (const each of [name, 'link.test.yaml'])
      expect(stderr).toContain(`warning: in/${each}: passed over: it is not a regular file`);
  });
});

describe('a final block of text', () => {
  const hasReaders = programs && inject('kustomize');
  const HEAD = 'apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: w\n';
  /** kubectl ends a last line that has no line break with a newline, and kustomize does not. */
  async function readings(text) {
    const cwd = scratch({ 'w.yaml': text, 'kustomization.yaml': 'resources: [w.yaml]' });
    const outputs = await Promise.all([
      succeed(run(programs.kubectl, ['label', '--local', '-f', 'w.yaml', 'a=b', '-oyaml'], { cwd })),
      succeed(run(inject('kustomize'), ['build'], { cwd })),
    ]);
    return outputs.map((output) => parse(output).spec.text);
  }
  const adding = () =>
    setting(widgets.match, { field: 'spec.size', value: 's' }, { field: 'extra.a', value: 1 });

  test
    .runIf(hasReaders)
    .each([
      'spec:\n  text: |\n    a\n    b',
      'spec:\n  # why\n  first: 1\n  text: >\n    a\n    b',
      'spec:\n  text: |+\n    a',
      'spec:\n  text: |-\n    a',
      'spec:\n  text:\n  - |\n    a',
      'spec:\r\n  text: |\r\n    a',
      'spec:\n  text: |\n    a\n',
    ])('reads as before when keys are added to %j', async (body) => {
    const { stdout, stderr } = await cli(['mutate', adding(), scratchFile(HEAD + body)]);
    expect([parse(stdout), stderr]).toMatchObject([{ spec: { size: 's' }, extra: { a: 1 } }, '']);
    expect(await readings(stdout)).toEqual(await readings(HEAD + body));
  });

  test('gains no line break as the last of several files', async () => {
    const text = `${HEAD}spec:\n  text: |\n    a`;
    const cwd = scratch({ 'a.yaml': HEAD, 'b.yaml': text });
    expect(await succeed(cli(['mutate', setting(builtIn.pods, NOTE), '.'], { cwd }))).toBe(
      `${HEAD}---\n${text}`,
    );
  });

  test.runIf(hasReaders)('draws a warning when an element has to follow it', async () => {
    const file = scratchFile(`${HEAD}spec:\n  text:\n  - |\n    a`);
    const { stderr } = await cli([
      'mutate',
      '-i',
      setting(widgets.match, { field: 'spec.text', append: ['b'] }),
      file,
    ]);
    expect(stderr).toMatch(/^warning: .*file.yaml:1: .*kustomize now ends it with a newline; write \|-/);
    expect(await readings(readFileSync(file, 'utf8'))).toEqual(Array(2).fill(['a\n', 'b']));
  });
});

describeWithCluster('a field that no update can change', (plane) => {
  const labels = { app: 'a' };
  const podSpec = { containers: [{ name: 'a', image: 'a' }] };
  const workload = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: podSpec } };
  const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  const statefulSet = {
    apiVersion: 'apps/v1',
    kind: 'StatefulSet',
    metadata: { name: 'db' },
    spec: {
      serviceName: 'db',
      ...workload,
      volumeClaimTemplates: ['a', 'b'].map((name) => ({ metadata: { name }, spec: claim })),
    },
  };

  test('draws one warning, unless --old shows what is stored', async () => {
    const match = { group: 'apps', kind: 'StatefulSet', resource: 'statefulsets' };
    const flag = setting(match, NOTE, {
      field: 'spec.volumeClaimTemplates[*].spec.storageClassName',
      value: 'fast',
    });
    await plane.apply(statefulSet, '--server-side');
    const blind = await mutate(flag, statefulSet);
    expect(blind).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(
        /^warning: stdin:1: StatefulSet "db": rule-0: an update cannot change spec.volumeClaimTemplates, .*--old\n$/,
      ),
    });
    await expect(plane.apply(blind.stdout, '--server-side')).rejects.toThrow('are forbidden');
    expect((await mutate(flag, JSON.parse(blind.stdout))).stderr).toBe('');

    const stored = scratchFile(await succeed(plane.kubectl(['get', 'statefulset/db', '-oyaml'])));
    const informed = await mutate(flag, statefulSet, `--old=${stored}`);
    expect(informed.stderr).toBe('');
    await plane.apply(informed.stdout, '--server-side');
  });

  const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'view' };
  const job = { template: { spec: { ...podSpec, restartPolicy: 'Never' } } };
  const devices = { devices: { requests: [{ name: 'a', exactly: { deviceClassName: 'a' } }] } };
  const volume = { capacity: { storage: '1Gi' }, accessModes: ['ReadWriteOnce'] };
  const exitCodes = { action: 'Ignore', onExitCodes: { operator: 'In', values: [1] } };

  /** A valid object of each kind, and valid values for some of its fields. */
  const KINDS = [
    [
      'Pod',
      { spec: podSpec },
      { 'spec.containers[0].image': 'b', 'spec.activeDeadlineSeconds': 5, 'spec.hostname': 'b' },
    ],
    ['Secret', {}, { type: 'example.com/a' }],
    ['ConfigMap', { immutable: true }, { 'data.a': 'b' }],
    ['Service', { spec: { ports: [{ port: 80 }] } }, { 'spec.clusterIP': 'None', 'spec.selector': labels }],
    [
      'Service',
      {
        spec: {
          type: 'LoadBalancer',
          externalTrafficPolicy: 'Local',
          healthCheckNodePort: 30001,
          ports: [{ port: 80 }],
        },
      },
      { 'spec.loadBalancerClass': 'example.com/a', 'spec.healthCheckNodePort': 30002 },
    ],
    [
      'ResourceQuota',
      { spec: { hard: { pods: '9' } } },
      { 'spec.scopes': ['BestEffort'], 'spec.hard.pods': '8' },
    ],
    ['PersistentVolumeClaim', { spec: claim }, { 'spec.volumeMode': 'Block' }],
    [
      'PersistentVolume',
      { spec: { ...volume, csi: { driver: 'a', volumeHandle: 'a' } } },
      { 'spec.csi.fsType': 'xfs', 'spec.volumeMode': 'Block', 'spec.mountOptions': ['ro'] },
    ],
    [
      'StatefulSet',
      { spec: statefulSet.spec },
      { 'spec.podManagementPolicy': 'Parallel', 'spec.serviceName': 'b', 'spec.replicas': 2 },
    ],
    [
      'Job',
      { spec: job },
      {
        'spec.completions': 3,
        'spec.completionMode': 'Indexed',
        'spec.podFailurePolicy': { rules: [exitCodes] },
        'spec.template.spec.hostname': 'b',
        'spec.backoffLimit': 1,
      },
    ],
    [
      'Job',
      { spec: { ...job, completionMode: 'Indexed', completions: 2 } },
      {
        'spec.backoffLimitPerIndex': 1,
        'spec.successPolicy': { rules: [{ succeededCount: 1 }] },
        'spec.managedBy': 'example.com/a',
      },
    ],
    [
      'StorageClass',
      { provisioner: 'a' },
      {
        provisioner: 'b',
        reclaimPolicy: 'Retain',
        volumeBindingMode: 'WaitForFirstConsumer',
        allowVolumeExpansion: true,
      },
    ],
    [
      'VolumeAttributesClass',
      { driverName: 'a', parameters: { a: 'a' } },
      { driverName: 'b', 'parameters.a': 'b' },
    ],
    ['CSIDriver', { spec: {} }, { 'spec.attachRequired': false, 'spec.volumeLifecycleModes': ['Ephemeral'] }],
    ['PriorityClass', { value: 1 }, { value: 2, preemptionPolicy: 'Never', description: 'b' }],
    ['RuntimeClass', { handler: 'a' }, { handler: 'b' }],
    ['IngressClass', { spec: { controller: 'example.com/a' } }, { 'spec.controller': 'example.com/b' }],
    ['EndpointSlice', { addressType: 'IPv4' }, { addressType: 'IPv6' }],
    ['RoleBinding', { roleRef }, { 'roleRef.name': 'edit' }],
    ['ClusterRoleBinding', { roleRef }, { 'roleRef.name': 'edit' }],
    ['ResourceClaim', { spec: devices }, { 'spec.devices.requests[0].name': 'b' }],
    ['ResourceClaimTemplate', { spec: { spec: devices } }, { 'spec.spec.devices.requests[0].name': 'b' }],
  ];

  // Older releases lack some of these kinds and fields.
  test.runIf(hasPodResources).each(KINDS.map((each, index) => [...each, index]))(
    'of a %s is one that the API server refuses to change',
    async (kind, body, changes, index) => {
      const { group, resource } = BUILT_IN_RESOURCES.find((each) => each.kind === kind);
      const base = group === '' ? '/api/v1' : `/apis/${group}/v1`;
      const { namespaced } = (await plane.get(base)).resources.find(({ name }) => name === resource);
      const path = `${base}${namespaced ? '/namespaces/default' : ''}/${resource}`;
      await plane.send('POST', '/api/v1/namespaces/default/serviceaccounts', {
        metadata: { name: 'default' },
      });
      const stored = await plane.create(path, { metadata: { name: `n${index}` }, ...body });
      for (const [field, value] of Object.entries(changes)) {
        const { object } = applyEdits(stored, [{ path: parsePath(field), value }]);
        const { status, text } = await plane.send('PUT', `${path}/n${index}?dryRun=All`, object);
        const known = immutableFieldAt(stored, parsePath(field));
        expect(status, `${field} in ${formatPath(known ?? [])}: ${text}`).toBe(known ? 422 : 200);
        if (known) expect(text).toMatch(/immutable|forbidden|may not (be )?change|cannot change/i);
      }
    },
  );
});
