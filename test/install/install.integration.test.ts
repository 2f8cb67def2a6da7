import { X509Certificate } from 'node:crypto';
import { beforeAll, expect, test } from 'vitest';
import { describeWithCluster } from '../support/cluster-suite.js';
import { CONFIGURATIONS, freshInstall, SECRET } from '../support/installed.js';
import { rulesText, widgetClasses, widgets } from '../support/kinds.js';
import { scratchFile, succeed } from '../support/processes.js';
import { SHORT_LIFETIMES, SIZE_RULE, writeThroughRestartsAndRotation } from '../support/rolling-writes.js';
import { printedManifests } from './install-fixtures.js';

describeWithCluster('the rendered install', (plane) => {
  let manifests;
  /** Two replicas on a new Secret and registration, for one test. */
  async function running(serveArgs, ...manifestArgs) {
    const install = await freshInstall(plane, await manifests(...manifestArgs), serveArgs);
    await install.start({}, {});
    const file = async (name) => (await install.files())[name];
    await expect.poll(install.bundles).toEqual(Array(2).fill(await file('ca.crt')));
    return { ...install, file };
  }

  beforeAll(async () => {
    const rules = scratchFile(
      rulesText(
        SIZE_RULE,
        { setOnce: { fields: ['spec.id'] } },
        { selectClass: { classes: [widgetClasses.match] } },
      ),
    );
    manifests = (...args) => printedManifests(`--rules=${rules}`, '--image=example.com/usher:1', ...args);
    await plane.define(widgets, widgetClasses);
    await plane.apply(await manifests());
  });

  test('it is deterministic, has no keys, and its halves make the whole', async () => {
    const whole = await manifests();
    expect(whole).toBe(`${await manifests('--only=workload')}---\n${await manifests('--only=registration')}`);
    expect(whole).not.toMatch(/PRIVATE KEY|caBundle/);
  });

  test('replicas that start together agree on one certificate, with no complaint', async () => {
    const { file, served, logs } = await running();
    expect(await served()).toEqual(Array(2).fill(await file('tls.crt')));
    expect(new X509Certificate(await file('tls.crt')).subjectAltName).toContain(
      'DNS:kube-usher.kube-usher.svc',
    );
    expect(logs().filter(({ level }) => level !== 'info')).toEqual([]);
  });

  test('its pod passes the restricted level that the namespace enforces', async () => {
    await plane.apply(await manifests());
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
    const { file, bundles } = await running();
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
    const leaf = await file('tls.crt');
    await plane.apply(await manifests());
    await expect.poll(bundles).toEqual(expected);
    expect(await file('tls.crt')).toBe(leaf);
  });

  test('a damaged Secret is reported and replaced, while the last good pair serves', async () => {
    const { file, bundles, served, write, logs } = await running();
    const [leaf, ca] = [await file('tls.crt'), await file('ca.crt')];
    await plane.merge(SECRET, { data: { 'tls.key': btoa('junk') } });
    await expect.poll(() => file('tls.key')).toContain('PRIVATE KEY');
    await expect.poll(bundles).toEqual([await file('ca.crt'), await file('ca.crt')]);
    expect(await file('ca.crt')).toContain(ca);
    expect([await served(), await write()]).toEqual([[leaf, leaf], 's']);
    await expect.poll(() => JSON.stringify(logs())).toContain('tls.key holds no unencrypted PEM key');
  });

  test('the Service reaches pods on ports of their own', async () => {
    const { replicas, write } = await running([], '--port=10261', '--metrics-port=10262');
    const ports = [...replicas].flatMap(({ url, status }) => [new URL(url).port, new URL(status).port]);
    expect([ports, await write()]).toEqual([['10261', '10262', '10261', '10262'], 's']);
  });

  test('no write fails through restarts, a leaf renewal and a CA rotation', async () => {
    const install = await running(SHORT_LIFETIMES);
    const ca = await install.file('ca.crt');

    const result = await writeThroughRestartsAndRotation(plane, install, { minimum: 300, pauseMs: 20 });
    expect(result).toMatchObject({ failures: [], exitCodes: [0, 0] });
    expect(result.renewals).toBeGreaterThan(1);
    expect((await install.bundles()).join('')).not.toContain(ca);
  }, 180_000);
});
