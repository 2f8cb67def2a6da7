import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import tls from 'node:tls';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { describeWithCluster } from '../support/cluster-suite.js';
import { rulesText, widgetClasses, widgets } from '../support/kinds.js';
import { runInstall } from '../support/local-install.js';
import { cli, scratchFile, succeed, until } from '../support/processes.js';
import { SHORT_LIFETIMES, SIZE_RULE, writeThroughRestartsAndRotation } from '../support/rolling-writes.js';

const SECRET = '/api/v1/namespaces/kube-usher/secrets/kube-usher-tls';
const CONFIGURATIONS = [
  'mutatingwebhookconfigurations/zz-kube-usher',
  'validatingwebhookconfigurations/kube-usher',
].map((path) => `/apis/admissionregistration.k8s.io/v1/${path}`);

async function servedCertificate({ ip, port }) {
  const socket = tls.connect({ host: ip, port, rejectUnauthorized: false });
  await once(socket, 'secureConnect');
  const pem = socket.getPeerX509Certificate().toString();
  socket.destroy();
  return pem;
}

describeWithCluster('the rendered install', (plane) => {
  let install;
  let manifests;
  const secretFile = async (name) => Buffer.from((await plane.get(SECRET)).data[name], 'base64').toString();
  const bundles = async () =>
    (await Promise.all(CONFIGURATIONS.map(plane.get))).map(({ webhooks }) =>
      Buffer.from(webhooks[0].clientConfig.caBundle ?? '', 'base64').toString(),
    );
  const write = async () =>
    (await plane.send('POST', `${widgets.path()}?dryRun=All`, widgets.object('w', { size: 's' }))).json
      .metadata?.labels?.size;
  const everyReplicaServes = async (pem) =>
    (await Promise.all([...install.replicas].map(servedCertificate))).every((served) => served === pem);
  async function restartAll(args) {
    await install?.stop();
    install = await runInstall(plane, args);
    await Promise.all([install.startReplica(), install.startReplica()]);
    await until(async () => (await write()) === 's');
  }

  beforeAll(async () => {
    const rules = scratchFile(
      rulesText(
        SIZE_RULE,
        { setOnce: { fields: ['spec.id'] } },
        { selectClass: { classes: [widgetClasses.match] } },
      ),
    );
    manifests = (...args) =>
      succeed(cli(['manifests', `--rules=${rules}`, '--image=example.com/usher:1', ...args]));
    await plane.define(widgets, widgetClasses);
    await plane.apply(await manifests());
    await restartAll();
  });
  afterAll(() => install?.stop());

  test('it is deterministic, has no keys, and its halves make the whole', async () => {
    const whole = await manifests();
    expect(whole).toBe(`${await manifests('--only=workload')}---\n${await manifests('--only=registration')}`);
    expect(whole).not.toMatch(/PRIVATE KEY|caBundle/);
  });

  test('replicas that start together agree on one certificate, with no complaint', async () => {
    expect(await everyReplicaServes(await secretFile('tls.crt'))).toBe(true);
    expect(await bundles()).toEqual([await secretFile('ca.crt'), await secretFile('ca.crt')]);
    expect(new X509Certificate(await secretFile('tls.crt')).subjectAltName).toContain(
      'DNS:kube-usher.kube-usher.svc',
    );
    expect(
      [...install.replicas].flatMap((replica) => replica.logs()).filter(({ level }) => level !== 'info'),
    ).toEqual([]);
  });

  test('its pod passes the restricted level that the namespace enforces', async () => {
    const { spec } = (await plane.get('/apis/apps/v1/namespaces/kube-usher/deployments/kube-usher')).spec
      .template;
    const tryPod = (pod) =>
      plane.send('POST', '/api/v1/namespaces/kube-usher/pods?dryRun=All', {
        metadata: { name: 'p' },
        spec: pod,
      });
    expect((await tryPod(spec)).status).toBe(201);
    expect((await tryPod({ ...spec, securityContext: {} })).text).toContain('violates PodSecurity');
  });

  const server = 'system:serviceaccount:kube-usher:kube-usher';
  test.each([
    [server, 'patch secrets/kube-usher-tls', true],
    [server, 'create secrets', false],
    [server, 'get secrets/other', false],
    [server, 'list secrets', false],
    [server, 'create mutatingwebhookconfigurations', false],
    [server, 'patch mutatingwebhookconfigurations/other', false],
    [server, 'list widgets', false],
    ['anyone', 'get configmaps/kube-usher-rules', true],
    ['anyone', 'get secrets/kube-usher-tls', false],
  ])('%s may %s: %j', async (user, action, allowed) => {
    expect(
      (await plane.kubectl(['auth', 'can-i', '-n', 'kube-usher', `--as=${user}`, ...action.split(' ')]))
        .code === 0,
    ).toBe(allowed);
  });

  test('a wiped caBundle is restored with nothing else written, and a deleted configuration stays deleted', async () => {
    const [before, expected] = [await plane.get(CONFIGURATIONS[0]), await bundles()];
    await succeed(plane.kubectl(['replace', '-f', '-'], await manifests('--only=registration')));
    await expect.poll(bundles).toEqual(expected);
    expect((await plane.get(CONFIGURATIONS[0])).webhooks).toEqual(before.webhooks);

    await plane.must('DELETE', CONFIGURATIONS[1]);
    await plane.must(
      'PATCH',
      CONFIGURATIONS[0],
      [{ op: 'remove', path: '/webhooks/0/clientConfig/caBundle' }],
      'json',
    );
    await expect.poll(async () => (await plane.get(CONFIGURATIONS[0])).webhooks).toEqual(before.webhooks);
    expect((await plane.send('GET', CONFIGURATIONS[1])).status).toBe(404);
    const leaf = await secretFile('tls.crt');
    await plane.apply(await manifests());
    await expect.poll(bundles).toEqual(expected);
    expect(await secretFile('tls.crt')).toBe(leaf);
  });

  test('a damaged Secret is reported and replaced, while the last good pair serves', async () => {
    const [leaf, authority] = [await secretFile('tls.crt'), await secretFile('ca.crt')];
    await plane.merge(SECRET, { data: { 'tls.key': btoa('junk') } });
    await expect.poll(() => secretFile('tls.key')).toContain('PRIVATE KEY');
    await expect.poll(bundles).toEqual([await secretFile('ca.crt'), await secretFile('ca.crt')]);
    expect(await secretFile('ca.crt')).toContain(authority);
    expect([await everyReplicaServes(leaf), await write()]).toEqual([true, 's']);
    await expect
      .poll(() => [...install.replicas].map(({ output }) => output.stdout).join(''))
      .toContain('tls.key holds no unencrypted PEM key');
  });

  test('no write fails through restarts, a leaf renewal and a CA rotation', async () => {
    await install.stop();
    await plane.merge(SECRET, { data: null });
    await restartAll(SHORT_LIFETIMES);
    // The CAs of the earlier tests go first, so that the drop that is waited for ends a rotation.
    await expect.poll(async () => (await secretFile('ca.crt')).match(/BEGIN/g).length).toBe(1);
    const authority = await secretFile('ca.crt');

    const result = await writeThroughRestartsAndRotation(plane, install, { minimum: 300, pauseMs: 20 });
    expect(result).toMatchObject({ failures: [], exitCodes: [0, 0] });
    expect(result.renewals).toBeGreaterThan(1);
    expect((await bundles()).join('')).not.toContain(authority);
  }, 180_000);
});
