import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { configMapsIn, indexOf } from '../../support/index-process.js';
import { relayTo } from '../../support/relay.js';
import { customKind, widgets } from '../../support/kinds.js';
import { CLI, freePort, run, succeed, until } from '../../support/processes.js';

const hasScript = spawnSync('script', ['--version']).stdout?.includes('util-linux');
const services = customKind('serving.example.com', 'Service');
const MANY = 520;

const countIn = (file, table) => new Database(file).prepare(`SELECT count(*) FROM ${table}`).raw().get()[0];
const resourcesOf = async (index) => (await index.sources()).map(({ resource }) => resource).sort();
const isLaterPage = ({ url }) => url.includes('/configmaps?') && url.includes('continue=');

test.each(['secrets', 'Secret', 'secrets.v1.', 'secrets.', 'pods,secret'])(
  '%s is refused before a file is made',
  async (word) => {
    const index = indexOf({}, onTestFinished);
    expect(await index.once(word)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Secrets cannot be indexed'),
    });
    expect(readdirSync(index.folder)).toEqual([]);
  },
);

test('a kubeconfig with no context is no complete pass', async () => {
  expect(await indexOf({}, onTestFinished).once('pods', '--all-contexts')).toMatchObject({ code: 2 });
});

describeWithCluster('one pass', (plane) => {
  const fresh = (contexts = { eu: plane }) => indexOf(contexts, onTestFinished);

  beforeAll(async () => {
    await plane.define(widgets, services);
    const labels = { app: 'checkout' };
    await plane.apply({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: { name: 'checkout' },
      spec: {
        selector: { matchLabels: labels },
        template: { metadata: { labels }, spec: { containers: [{ name: 'web', image: 'nginx:1.25.3' }] } },
      },
    });
    // More than a page.
    const many = await configMapsIn(plane, 'many');
    for (let from = 0; from < MANY; from += 20)
      await Promise.all(Array.from({ length: 20 }, (_, at) => many.create(`map-${from + at}`)));
  });

  test('needs only a kubeconfig, and leaves a private file that search reads', async () => {
    const index = fresh();
    expect(await index.once('deployments')).toMatchObject({
      code: 0,
      stderr: 'eu: deployments.apps: 1 object\nindexed 1 object in kube-usher.db\n',
    });
    expect(await index.search('nginx')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('checkout'),
      stderr: '',
    });
    for (const name of readdirSync(index.folder))
      expect([name, statSync(join(index.folder, name)).mode & 0o777]).toEqual([name, 0o600]);

    const stored = await plane.get('/apis/apps/v1/namespaces/default/deployments/checkout');
    delete stored.metadata.managedFields;
    delete stored.metadata.annotations['kubectl.kubernetes.io/last-applied-configuration'];
    expect((await index.ask()).items.map(({ object }) => object)).toEqual([stored]);
  });

  test("takes kubectl's names, and several for one resource", async () => {
    const index = fresh();
    const words = ['deploy,Deployment', 'deployments.v1.apps', 'wg', 'pods.v1.', 'roles.rbac'];
    for (let pass = 0; pass < 2; pass++) {
      const { code, stderr } = await index.once(...words);
      expect([code, stderr.match(/deployments.apps: 1 object/g)?.length], stderr).toEqual([0, 1]);
      expect(await resourcesOf(index)).toEqual([
        'deployments.apps',
        'pods',
        'roles.rbac.authorization.k8s.io',
        'widgets.example.com',
      ]);
      expect(await index.stale()).toEqual([]);
    }
  });

  test('a word means the core resource, whatever of that name is stored', async () => {
    const index = fresh();
    await succeed(index.once('services.serving.example.com'));
    const [other] = await index.sources();
    await succeed(index.once('services'));
    expect(await index.names('resource=svc')).toEqual(['kubernetes']);
    expect(await index.sources()).toContainEqual(other);
  });

  test('keeps integers exact, and objects of any depth', async () => {
    const deep = `${'{"a":'.repeat(4000)}"bottom"${'}'.repeat(4000)}`;
    const text = JSON.stringify(widgets.object('exact', 'SPEC'));
    await plane.create(widgets.path(), text.replace('"SPEC"', '{"count":9007199254740993}'));
    await plane.create(widgets.path(), text.replace('exact', 'deep').replace('"SPEC"', `{"a":[${deep}]}`));
    const index = fresh();
    await succeed(index.once('widgets'));
    expect(await succeed(index.search('spec.count=9007199254740993', '-o', 'json'))).toContain(
      '"count": 9007199254740993',
    );
    expect(await index.names('q=spec.count=9007199254740992')).toEqual([]);
    expect(await index.names('q=bottom')).toEqual(['deep']);
  });

  test('--as collects what that account may list, and exits 2 for the rest', async () => {
    await succeed(plane.kubectl(['create', 'clusterrole', 'lists', '--verb=list', '--resource=deployments']));
    await succeed(
      plane.kubectl(['create', 'clusterrolebinding', 'lists', '--clusterrole=lists', '--group=g']),
    );
    const index = fresh();
    const { code, stderr } = await index.once('deployments', 'configmaps', '--as=robot', '--as-group=g');
    expect(code).toBe(2);
    expect(stderr).toMatch(/error: eu: configmaps: .*"robot" cannot list/);
    expect(stderr).toContain('nothing will notice if this context comes to point elsewhere');
    expect(await index.names()).toEqual(['checkout']);
  });

  test('a dead, forbidden or hanging cluster is stale, and the others are collected', async () => {
    const hanging = Object.assign(await relayTo(plane, onTestFinished), { fault: () => true });
    const dead = { url: `http://127.0.0.1:${await freePort()}` };
    const index = fresh({ dead, forbidden: { ...plane, user: 'guest' }, hanging, well: plane });
    const pass = index.start('deployments', '--once', '--all-contexts', '--request-timeout=1h');
    await expect.poll(() => index.names()).toEqual(['checkout']);
    hanging.fault = (_request, response) => response.writeHead(500).end();
    hanging.disconnect();
    expect(await pass.ended).toMatchObject({ code: 2 });
    const stale = (cluster, reason) => ({
      cluster,
      resource: 'deployments.apps',
      since: expect.stringMatching(/^\d{4}-.*Z$/),
      reason: expect.stringContaining(reason),
    });
    expect(await index.stale()).toEqual([
      stale('dead', 'cannot reach'),
      stale('forbidden', 'forbidden'),
      stale('hanging', '500'),
    ]);
  });

  test('a resource that no cluster serves is a mistake', async () => {
    const { code, stderr } = await fresh().once('deploymnets', 'deployments');
    expect(code).toBe(2);
    expect(stderr).toMatch(/did you mean "?deployments[^]*no cluster serves deploymnets/);
  });

  test('what was deleted meanwhile is kept for as long as was said then', async () => {
    const maps = await configMapsIn(plane, 'retained', 'again', 'brief', 'none', 'stays');
    const index = fresh();
    await succeed(index.once('cm'));
    await maps.remove('again');
    await maps.create('again');
    await succeed(index.once('cm'));
    await maps.remove('brief');
    await maps.remove('none');
    const rows = countIn(index.file, 'objects');
    await succeed(index.once('cm', '--retain=0'));
    expect(await index.names(maps.query)).toEqual(['again', 'stays']);
    expect(await index.names(maps.deleted)).toEqual(['again']);
    expect(countIn(index.file, 'objects')).toBe(rows - 2);
  });

  test('removes its own expired rows, and touches nothing else', async () => {
    const maps = await configMapsIn(plane, 'expiring', 'brief');
    const index = fresh({ eu: plane, us: plane });
    await succeed(index.once('cm', 'deploy', '--all-contexts'));
    const others = async () =>
      (await index.sources()).filter(
        ({ cluster, resource }) => cluster !== 'eu' || resource !== 'configmaps',
      );
    const [before, rows] = [await others(), countIn(index.file, 'objects')];
    await maps.remove('brief');
    for (let pass = 0; pass < 2; pass++) await succeed(index.once('cm', '--retain=1ms'));
    expect(await others()).toEqual(before);
    expect(countIn(index.file, 'objects')).toBe(rows - 1);
    expect(await index.ask(maps.query)).toMatchObject({ items: [{ cluster: 'us' }], stale: [] });
  });

  test('a partial list deletes nothing, and an expired one is made again', async () => {
    const maps = await configMapsIn(plane, 'partial', 'gone', 'stays');
    const relay = await relayTo(plane, onTestFinished);
    const index = fresh({ eu: relay });
    await succeed(index.once('cm'));
    await maps.remove('gone');
    relay.fault = (request, response) => isLaterPage(request) && response.writeHead(500).end();
    expect(await index.once('cm', '--retain=0')).toMatchObject({ code: 2 });
    expect(await index.names(maps.query)).toEqual(['gone', 'stays']);
    expect(await index.stale()).toMatchObject([{ cluster: 'eu', resource: 'configmaps' }]);

    let refusals = 0;
    relay.fault = (request, response) =>
      isLaterPage(request) && refusals++ === 0 && response.writeHead(410).end();
    await succeed(index.once('cm'));
    expect(await index.names('deleted=true')).toEqual(['gone']);
    expect(await index.stale()).toEqual([]);
  });

  test.each(['SIGKILL', 'SIGINT'])(
    'after %s in mid-pass the file says so, and the next pass ends it',
    async (signal) => {
      const relay = Object.assign(await relayTo(plane, onTestFinished), { fault: isLaterPage });
      const index = fresh({ eu: relay });
      const count = async () => (await index.ask('namespace=many&facet=cluster')).facets.cluster.eu;
      const pass = index.start('cm', '--once', '--request-timeout=1h');
      await until(() => count().catch(() => 0));
      await pass.stop(signal);
      expect(pass.child.signalCode).toBe(signal);
      expect(await index.stale()).toMatchObject([{ reason: 'its first list has not ended' }]);
      relay.fault = undefined;
      await succeed(index.once('cm'));
      expect([await count(), await index.stale()]).toEqual([MANY, []]);
    },
  );

  test.skipIf(!hasScript)('shows progress on a terminal', async () => {
    const { folder, options } = fresh();
    writeFileSync(join(folder, 'run.sh'), `'${process.execPath}' '${CLI}' index cm --once`);
    await succeed(run('script', ['-qec', 'sh run.sh', 'typescript'], options));
    expect(readFileSync(join(folder, 'typescript'), 'utf8')).toMatch(
      / 500\/5\d\d configmaps[^]*indexed 5\d\d objects/,
    );
  });
});
