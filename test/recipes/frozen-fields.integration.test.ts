import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { describeWithCluster } from '../support/cluster-suite.js';
import { builtIn, customKind } from '../support/kinds.js';
import { cli, rulesFlag, startServer, succeed, until } from '../support/processes.js';

const [RULES, INPUT, DENIED] = ['rules', 'input', 'denied'].map(
  (name) => `examples/frozen-fields/${name}.yaml`,
);
const applications = customKind('argoproj.io', 'Application', { versions: { v1alpha1: {} } });
const ACCOUNT = 'spec.template.spec.serviceAccountName';
const CHANGED = [ACCOUNT, 'spec.template.spec.containers[0].image', 'spec.project'];
const LEAVES = "out of the rule's selector";
const GUARDED = { guarded: 'true' };
const FLAGS = [
  `--rules=${RULES}`,
  rulesFlag(
    {
      match: [builtIn.deployments],
      namespaceSelector: { matchLabels: GUARDED },
      setOnce: { fields: ['spec.template.spec.containers[*].env[name=MODE].value'] },
    },
    {
      match: [builtIn.namespaces],
      namespaceSelector: { matchLabels: GUARDED },
      setOnce: { fields: ['metadata.labels.team'] },
    },
    {
      match: [builtIn.services],
      objectSelector: { matchLabels: GUARDED },
      setOnce: { fields: ['spec.ports[*].port'] },
    },
  ),
];
const inPod = (spec) => ({ spec: { template: { spec } } });
const labelled = (labels) => ({ metadata: { labels } });

test('mutate --old names each forbidden change', async () => {
  const { code, stderr } = await cli(['mutate', FLAGS[0], `--old=${INPUT}`, '--explain', DENIED]);
  expect(code).toBe(1);
  for (const field of CHANGED) expect(stderr).toContain(`${field}: Invalid value`);
  expect(stderr).not.toContain('spec.replicas');
});

describeWithCluster('the recipe frozen-fields', (plane) => {
  let server;
  let count = 0;
  beforeAll(async () => {
    await plane.define(applications);
    server = await plane.serve(FLAGS);
    await plane.startControllers();
  });
  afterAll(() => server?.stop());

  /** The recipe's objects, in a namespace of their own. */
  async function install(labels) {
    const namespace = `team-${count++}`;
    await plane.create('/api/v1/namespaces', { metadata: { name: namespace, labels } });
    await plane.apply(readFileSync(INPUT, 'utf8'), '-n', namespace);
    const apps = `/apis/apps/v1/namespaces/${namespace}`;
    const [web, ledger] = ['web', 'ledger'].map((name) => `${apps}/deployments/${name}`);
    return { namespace, apps, web, ledger, shop: applications.path('shop', namespace) };
  }
  const jsonPatch = (path, ...operations) => plane.send('PATCH', path, operations, 'json');
  /** With no resourceVersion, since the controllers write too. */
  async function put(path, change) {
    const object = await plane.get(path.replace(/\/(status|finalize)$/, ''));
    change(object);
    delete object.metadata.resourceVersion;
    return plane.send('PUT', path, object);
  }
  async function expectDenied(pending, text) {
    const { status, json } = await pending;
    expect([status, json.message]).toEqual([422, expect.stringContaining(text)]);
  }
  const expectAllowed = async (pending) => expect(await pending).toMatchObject({ status: 200 });

  test.each([[[]], [['--server-side', '--force-conflicts']]])(
    'apply %j is denied, but for one user',
    async (flags) => {
      const { namespace } = await install();
      const apply = (...more) => plane.kubectl(['apply', '-f', DENIED, '-n', namespace, ...flags, ...more]);
      const { stderr } = await apply();
      for (const field of CHANGED) expect(stderr).toContain(`${field}: Invalid value`);
      expect(await apply('--as=platform-admin', '--as-group=system:masters')).toMatchObject({
        code: 0,
        stderr: expect.stringContaining('which the user "platform-admin" may do'),
      });
    },
  );

  test('the account cannot be changed by its old alias, nor by unsetting it first', async () => {
    const { web, ledger } = await install();
    for (const serviceAccountName of [null, ''])
      for (const serviceAccount of [null, '', 'admin'])
        await expectDenied(plane.merge(web, inPod({ serviceAccountName, serviceAccount })), ACCOUNT);
    await expectDenied(
      put(web, ({ spec }) => (spec.template.spec.serviceAccountName = 'admin')),
      ACCOUNT,
    );
    await expectDenied(plane.merge(ledger, inPod({ serviceAccount: 'admin' })), ACCOUNT);
    // The API server syncs serviceAccount and serviceAccountName before it calls any webhook.
    await expectAllowed(plane.merge(web, inPod({ serviceAccount: 'admin' })));
    await expectAllowed(jsonPatch(web, { op: 'remove', path: '/spec/template/spec/serviceAccountName' }));
    await expectAllowed(
      put(`${web}/status`, ({ spec }) => (spec.template.spec.serviceAccountName = 'admin')),
    );
    expect((await plane.get(web)).spec.template.spec).toMatchObject({
      serviceAccountName: 'web',
      serviceAccount: 'web',
    });
  });

  test('the project cannot be unset, lose its parent or be set late', async () => {
    const { namespace, shop } = await install();
    for (const spec of [{ project: null }, { project: '' }, null, 'text', []])
      await expectDenied(plane.merge(shop, { spec }), 'spec.project');
    await expectDenied(jsonPatch(shop, { op: 'move', from: '/spec', path: '/old' }), 'spec.project');
    await plane.create(applications.path('', namespace), applications.object('bare'));
    const bare = applications.path('bare', namespace);
    await expectAllowed(plane.merge(bare, { spec: { project: '' } }));
    await expectDenied(plane.merge(bare, { spec: { project: 'default' } }), 'spec.project');
  });

  test('a pinned Deployment scales with the webhook down, and its controller follows', async () => {
    const { apps, ledger } = await install();
    const dead = await startServer(FLAGS);
    await dead.stop();
    await plane.register(dead, FLAGS);
    onTestFinished(() => plane.register(server, FLAGS));
    await expectAllowed(plane.merge(ledger, { spec: { replicas: 3 } }));
    expect((await plane.merge(ledger, { spec: { replicas: 4, paused: true } })).text).toContain(
      'connection refused',
    );
    await expect
      .poll(async () =>
        (await plane.get(`${apps}/replicasets?labelSelector=app=ledger`)).items.map(
          ({ spec }) => spec.replicas,
        ),
      )
      .toEqual([3]);
    await expect.poll(async () => (await plane.get(ledger)).status.observedGeneration).toBe(2);
  });

  test('a Deployment can enter the selector, and cannot leave it', async () => {
    const { web } = await install();
    const pinned = (value) => labelled({ 'example.com/pinned': value });
    await expectDenied(plane.merge(web, { ...pinned('true'), spec: { paused: true } }), 'spec.paused');
    await expectAllowed(plane.merge(web, pinned('true')));
    for (const patch of [pinned(null), pinned('false'), labelled(null)])
      await expectDenied(plane.merge(web, patch), LEAVES);
    await plane.merge(`${web}/status`, pinned(null));
    await expectDenied(plane.merge(web, { spec: { paused: true } }), 'spec.paused');
  });

  test('a Service or Namespace cannot leave its selector through a subresource', async () => {
    const { namespace } = await install(GUARDED);
    const path = `/api/v1/namespaces/${namespace}`;
    await plane.create(`${path}/services`, {
      metadata: { name: 's', labels: GUARDED },
      spec: { ports: [{ port: 80 }] },
    });
    for (const way of ['', '/status', '/finalize', '/services/s', '/services/s/status'])
      await expectDenied(
        put(path + way, ({ metadata }) => delete metadata.labels),
        LEAVES,
      );
  });

  test('an element cannot be renamed, doubled or removed, and can move', async () => {
    const [guarded, other] = [await install(GUARDED), await install()];
    const [safe, unsafe] = ['safe', 'unsafe'].map((value) => ({ name: 'MODE', value }));
    const container = (name, ...env) => ({ name, image: 'i', env });
    const run = ({ web }, ...containers) => plane.merge(web, inPod({ containers }));
    for (const place of [guarded, other]) await expectAllowed(run(place, container('web', safe)));
    for (const containers of [
      [container('web', unsafe)],
      [container('web', safe, unsafe)],
      [container('web', unsafe, safe)],
      [container('web', { ...safe, name: 'OLD' })],
      [container('web')],
      [container('renamed', safe)],
      [container('first', safe), container('web', unsafe)],
    ])
      await expectDenied(run(guarded, ...containers), 'value: Invalid value');
    await expectAllowed(run(guarded, container('first'), container('web', { name: 'A' }, safe)));
    await expectAllowed(run(other, container('web', unsafe)));
  });

  test('what stays open: /scale, and deleting and recreating', async () => {
    const { namespace, ledger, shop } = await install();
    const frozen = rulesFlag({ match: [builtIn.deployments], setOnce: { fields: ['spec.replicas'] } });
    const strict = await plane.serve([frozen]);
    onTestFinished(() => plane.register(server, FLAGS).finally(() => strict.stop()));
    await expectDenied(plane.merge(ledger, { spec: { replicas: 2 } }), 'spec.replicas');
    await expectAllowed(plane.merge(`${ledger}/scale`, { spec: { replicas: 2 } }));
    await plane.register(server, FLAGS);
    await succeed(plane.kubectl(['replace', '--force', '-f', DENIED, '-n', namespace]));
    expect((await plane.get(shop)).spec.project).toBe('default');
  });

  test('check --cluster heeds except for /scale, and holds it against the schema', async () => {
    const check = async (except) => {
      const flag = rulesFlag({
        match: [builtIn.deployments],
        setOnce: { fields: ['spec'], except: [except] },
      });
      return (await plane.cli(['check', '--cluster', '-ojson', flag])).stdout;
    };
    await until(async () => (await plane.send('GET', '/openapi/v3/apis/apps/v1')).status === 200);
    expect(await check('spec.replicas')).not.toMatch(/\/scale|never stored/);
    const misspelt = await check('spec.replica');
    expect(misspelt).toContain('/scale changes spec');
    expect(misspelt).toContain('spec has no field replica');
  });
});
