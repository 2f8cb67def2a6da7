import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import https from 'node:https';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { foreignFiles } from '../../support/certificates.js';
import { cli, request, scratch } from '../../support/processes.js';
import { bearer, createClientCa, fleetConfig, grant, startIndex } from '../../support/served-index.js';

/** Running an index. The last test stops the API server. */
export function operationSuite(home) {
  const admin = () => bearer(home.plane.tokens.admin);
  const pair = () => ({ hub: { plane: home.plane }, edge: { plane: home.plane } });

  async function start(args, options, contexts = { hub: { plane: home.plane } }) {
    const index = await startIndex(contexts, ['configmaps', ...args], options);
    onTestFinished(() => index.stop());
    return index;
  }

  describe('operation', () => {
    it.each([
      ['limit=1001', 'from 1 to 1000'],
      ['q=a&'.repeat(17), 'at most 16 terms'],
      [`q=${'a'.repeat(1025)}`, 'at most 1024 characters'],
      ['q=a*&'.repeat(5), 'at most 4'],
      ['namespace=a&'.repeat(101), 'at most 100'],
      ['labelSelector=a+in', 'label selector'],
      ['sort=size', 'sort cannot be'],
      ['token=x', 'no parameter'],
    ])('refuses a bad query (%#)', async (query, message) => {
      expect((await home.index.ask(admin(), query)).json).toMatchObject({
        code: 400,
        message: expect.stringContaining(message),
      });
    });

    it('has probes and metrics, and logs one line for each query', async () => {
      const index = await start([]);
      const answers = [
        await index.ask(admin(), 'q=needle'),
        await index.ask({}),
        await index.ask(admin(), 'limit=0'),
      ];
      expect(answers[0].headers).toMatchObject({
        'cache-control': 'no-store',
        'content-type': expect.stringContaining('application/json'),
      });
      expect((await index.ask({ ...admin(), method: 'POST' })).status).toBe(405);
      expect((await request(`${index.status}/healthz`)).status).toBe(200);
      expect((await request(`${index.status}/search`)).status).toBe(404);
      const metrics = await index.metrics();
      for (const code of [200, 400, 401])
        expect(metrics).toContain(`kube_usher_index_queries_total{code="${code}"} 1`);
      expect(metrics).toContain('kube_usher_index_query_duration_seconds_count 3');
      expect(metrics).toContain('kube_usher_index_stale{cluster="hub",resource="configmaps"} 0');
      expect(metrics).toMatch(/rbac_confirmed_timestamp_seconds\{cluster="hub"\} \d{10}/);

      expect(await index.stop('SIGTERM')).toMatchObject({ code: 0, stderr: '' });
      expect(index.queries()).toMatchObject([
        { code: 200, user: 'admin', items: 2 },
        { code: 401 },
        { code: 400, user: 'admin' },
      ]);
      const log = join(index.folder, 'kube-usher.db-wal');
      expect(existsSync(log) ? readFileSync(log).length : 0).toBe(0);
    });

    it('turns unready on SIGTERM, and answers until the delay is over', async () => {
      const index = await start(['--shutdown-delay=10m']);
      index.child.kill('SIGTERM');
      await expect.poll(async () => (await request(`${index.status}/readyz`)).text).toBe('shutting down\n');
      expect(await index.sees(admin(), 'q=needle')).toHaveLength(2);
    });

    it('answers one caller while another has many queries under way', async () => {
      const flood = Array.from({ length: 100 }, () => home.index.ask(admin(), 'facet=namespace'));
      expect(await home.index.sees(await home.clientCa.sign('ann'), 'q=needle')).toEqual(['hub/a/one']);
      for (const { status } of await Promise.all(flood)) expect([200, 429]).toContain(status);
    });

    it('gives a caller who reads no answers only a few, and others theirs', async () => {
      await home.plane.createNamespace('large');
      const templates = '/api/v1/namespaces/large/podtemplates';
      const containers = [{ name: 'app', image: 'app', args: ['x'.repeat(1_000_000)] }];
      for (let count = 0; count < 8; count++)
        await home.plane.create(templates, {
          metadata: { name: `t${count}` },
          template: { spec: { containers } },
        });
      const index = await start(['podtemplates']);
      const options = { ca: readFileSync(index.caFile), agent: false, ...admin() };
      const ask = () => once(https.get(`${index.url}/search?resource=podtemplates`, options), 'response');
      const unread = (await Promise.all(Array.from({ length: 20 }, ask))).map(([response]) => response);

      const codes = unread.map(({ statusCode }) => statusCode);
      expect(new Set(codes)).toEqual(new Set([200, 429]));
      expect(codes.filter((code) => code === 200).length).toBeLessThanOrEqual(4);
      expect(await index.sees(await home.clientCa.sign('ann'), 'q=needle')).toEqual(['hub/a/one']);
      for (const answer of await Promise.all(unread.map((response) => json(response))))
        expect(answer.items?.length ?? answer.message).toEqual(
          answer.items ? 8 : expect.stringContaining('you have not read'),
        );
      expect(await index.sees(admin(), 'q=needle')).toHaveLength(2);
    });

    it('needs --home for several clusters, stores it, and changes it only when told to', async () => {
      const folder = scratch();
      const refused = (...args) =>
        cli(['index', 'configmaps', '--serve', '--all-contexts', '--port=0', '--metrics-port=0', ...args], {
          cwd: folder,
          env: { KUBECONFIG: fleetConfig(pair()) },
        });
      const saying = (text) => ({ code: 2, stderr: expect.stringContaining(text) });
      expect(await refused()).toMatchObject(saying('pass --home'));
      expect(await refused('--home=hib')).toMatchObject(saying('not among the clusters'));
      await (await start(['--home=hub'], { folder }, pair())).stop('SIGTERM');
      expect(await refused('--home=edge')).toMatchObject(saying('--change-home'));
      expect(await refused('--home=hub', `--port=${new URL(home.index.url).port}`)).toMatchObject(
        saying('the port is in use'),
      );
      await (await start(['--home=edge', '--change-home'], { folder }, pair())).stop('SIGTERM');
      expect(await refused('--home=hub')).toMatchObject(saying('--change-home'));
    });

    it('keeps its certificate in a Secret with --cert-secret', async () => {
      await home.plane.create('/api/v1/namespaces/default/secrets', { metadata: { name: 'index-tls' } });
      const index = await start(['--cert-secret=default/index-tls']);
      const { data } = await home.plane.get('/api/v1/namespaces/default/secrets/index-tls');
      const trust = { ca: Buffer.from(data['ca.crt'], 'base64'), servername: 'kube-usher-index.default.svc' };
      expect(await index.sees({ ...admin(), ...trust }, 'q=needle')).toHaveLength(2);
      expect((await index.stop('SIGTERM')).code).toBe(0);
    });

    it("ends on someone else's Secret", async () => {
      const secret = { metadata: { name: 'foreign' }, stringData: await foreignFiles() };
      await home.plane.create('/api/v1/namespaces/default/secrets', secret);
      const flags = ['--serve', '--port=0', '--metrics-port=0', '--cert-secret=default/foreign'];
      const ended = await cli(['index', 'configmaps', ...flags], { cwd: scratch(), env: home.plane.env });
      expect(ended).toMatchObject({ code: 2, stderr: expect.stringContaining('will not overwrite') });
    });

    it('lets a certificate of --client-ca connect, and takes it for nobody', async () => {
      const gate = await createClientCa('gate');
      const index = await start([`--client-ca=${gate.file}`]);
      const pass = await gate.sign('admin', ['system:masters']);
      await expect(index.ask(admin())).rejects.toThrow();
      expect((await index.ask(pass)).json).toMatchObject({
        code: 401,
        message: 'give a bearer token of the home cluster',
      });
      expect(await index.sees({ ...pass, ...admin() }, 'q=needle')).toHaveLength(2);
    });

    it('asks for reviews as the impersonated account when it may not itself', async () => {
      await grant(home.plane, 'guest', {
        verbs: ['impersonate'],
        apiGroups: [''],
        resources: ['users'],
        resourceNames: ['collector'],
      });
      await grant(home.plane, 'collector', {
        verbs: ['get', 'list', 'watch', 'create'],
        apiGroups: ['*'],
        resources: ['*'],
      });
      const index = await start(
        ['--as=collector'],
        {},
        { hub: { plane: home.plane, user: { token: home.plane.tokens.guest } } },
      );
      await expect.poll(() => index.sees(admin(), 'q=needle')).toHaveLength(2);
    });

    it('answers one and the same 503 while the home is down, whatever a query names', async () => {
      const stranger = await home.clientCa.sign('stranger');
      await home.plane.stopApiServer();
      const answers = await Promise.all([
        home.index.ask(bearer('unseen')),
        ...['cluster=hub', 'cluster=absent', 'resource=absent'].map((query) =>
          home.index.ask(stranger, query),
        ),
      ]);
      for (const { json } of answers)
        expect(json).toEqual({
          ...{ apiVersion: 'v1', kind: 'Status', status: 'Failure', code: 503, reason: 'ServiceUnavailable' },
          message: 'the index cannot answer for now; its log says why',
        });
      await expect.poll(() => home.index.queries().at(-1).problem).toMatch(/cannot reach|no answer/);
      expect((await request(`${home.index.status}/healthz`)).status).toBe(200);
      expect((await home.index.stop('SIGTERM')).code).toBe(0);
    });
  });
}
