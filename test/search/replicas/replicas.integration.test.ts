import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { programs } from '../../support/cluster-suite.js';
import { startControlPlane } from '../../support/control-plane.js';
import { configMapsIn, indexOf } from '../../support/index-process.js';
import { SECRET_PART } from '../../support/postgres.js';
import { cli, request } from '../../support/processes.js';
import { bearer, fleetConfig, grant, LIST_MAPS, startIndex } from '../../support/served-index.js';
import { postgres, suitePostgres } from '../../support/stores.js';

const CLUSTERS = ['asia', 'eu', 'hub', 'us'];

/** Has PostgreSQL itself record each write whose connection does not hold the lock of the row's cluster. */
const AUDIT = `
  CREATE TABLE public.writes (cluster text, is_holder boolean);
  CREATE FUNCTION public.audit() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER AS $$
    DECLARE
      written jsonb := to_jsonb(coalesce(NEW, OLD));
      name text := coalesce(written ->> 'cluster', (SELECT cluster FROM kube_usher.sources WHERE id = (written ->> 'source')::int));
      key bigint := ('x' || left(encode(sha256(name::bytea), 'hex'), 8))::bit(32)::bigint >> 1;
    BEGIN
      INSERT INTO public.writes SELECT name, EXISTS (SELECT FROM pg_locks
        WHERE locktype = 'advisory' AND mode = 'ExclusiveLock' AND pid = pg_backend_pid() AND objid::bigint = key);
      RETURN NULL;
    END $$;
  ${['objects', 'sources', 'notes']
    .map(
      (table) =>
        `CREATE TRIGGER audit AFTER INSERT OR UPDATE OR DELETE ON kube_usher.${table} FOR EACH ROW EXECUTE FUNCTION public.audit();`,
    )
    .join('')}`;

// One API server stands behind all four names, so each of its objects must be found four times.
describe.skipIf(!programs || !postgres)('two replicas on one PostgreSQL', () => {
  const server = suitePostgres();
  const everyRun = [];
  let plane, database, admin, replicas;

  const contextsOf = (names) => Object.fromEntries(names.map((name) => [name, { plane }]));
  async function start({ url = database.url, names = CLUSTERS, flags = [] } = {}) {
    const env = { KUBE_USHER_DB: url };
    everyRun.push(await startIndex(contextsOf(names), ['configmaps', '--home=hub', ...flags], { env }));
    return everyRun.at(-1);
  }
  const collectedBy = async (replica) =>
    [...(await replica.metrics()).matchAll(/^kube_usher_index_collecting\{cluster="(.*)"\} 1$/gm)].map(
      ([, name]) => name,
    );
  const everywhere = (namespace, ...names) =>
    CLUSTERS.flatMap((cluster) => names.map((name) => `${cluster}/${namespace}/${name}`)).sort();

  async function balanced() {
    const shards = async () => {
      const each = await Promise.all(replicas.map(collectedBy));
      return [each.map(({ length }) => length), each.flat().sort()];
    };
    await expect.poll(shards).toEqual([[2, 2], CLUSTERS]);
    await expect.poll(async () => (await replicas[0].answer(admin, 'limit=1')).stale).toEqual([]);
  }

  /** Does something again and again, until the function that it returns is called, which gives every result. */
  function meanwhile(action) {
    let goesOn = true;
    const results = [];
    const ended = (async () => {
      for (; goesOn; await sleep(20)) results.push(await action(results.length));
    })();
    return Object.assign(() => ((goesOn = false), ended.then(() => results)), { results });
  }

  beforeAll(async () => {
    [plane, database] = await Promise.all([startControlPlane(programs), server.database()]);
    admin = bearer(plane.tokens.admin);
    replicas = await Promise.all([start(), start()]);
    await database.sql(AUDIT);
  });
  afterEach(async () => {
    expect(await database.sql('SELECT cluster FROM writes WHERE NOT is_holder')).toEqual([]);
    for (const { output } of everyRun) expect(output.stdout + output.stderr).not.toContain(SECRET_PART);
  });
  afterAll(() => Promise.all([...everyRun.map((replica) => replica.stop()), plane?.stop()]));

  test('that start at once share the clusters, and each answers for all by the RBAC of the moment', async () => {
    await balanced();
    await configMapsIn(plane, 'shared', 'one');
    await configMapsIn(plane, 'hidden', 'two');
    const { binding } = await grant(plane, 'guest', LIST_MAPS, 'shared');
    const seen = () => Promise.all(replicas.map((replica) => replica.sees(bearer(plane.tokens.guest))));
    await expect.poll(seen).toEqual([everywhere('shared', 'one'), everywhere('shared', 'one')]);
    await plane.must('DELETE', binding);
    await expect.poll(seen).toEqual([[], []]);
    expect(await database.sql('SELECT DISTINCT cluster FROM writes ORDER BY 1')).toEqual(
      CLUSTERS.map((cluster) => ({ cluster })),
    );
  });

  test.each([
    ['the one that collects the home', true],
    ['the other', false],
  ])(
    'when %s is killed, no query to the survivor fails, and no deletion is missed',
    async (_title, hasHome) => {
      const namespace = `killed-${hasHome}`;
      const maps = await configMapsIn(plane, namespace, 'gone', 'stays');
      await balanced();
      if ((await collectedBy(replicas[0])).includes('hub') !== hasHome) replicas.reverse();
      const [victim, survivor] = replicas;
      await expect
        .poll(() => survivor.sees(admin, maps.query))
        .toEqual(everywhere(namespace, 'gone', 'stays'));
      const querying = meanwhile(() => survivor.sees(admin, `${maps.query}&q=stays`).catch(String));

      // Frozen first, so that all of this happens while nobody collects its clusters.
      victim.child.kill('SIGSTOP');
      await maps.remove('gone');
      await maps.create('brief');
      await maps.remove('brief');
      await victim.stop('SIGKILL');
      await expect.poll(() => collectedBy(survivor)).toEqual(CLUSTERS);
      await expect
        .poll(() => survivor.sees(admin, maps.deleted))
        .toEqual(everywhere(namespace, 'brief', 'gone'));
      replicas = [survivor, await start()];
      await balanced();
      expect(new Set((await querying()).map(String))).toEqual(
        new Set([String(everywhere(namespace, 'stays'))]),
      );
    },
  );

  test('one that is frozen loses its clusters, and on waking writes nothing of what it held', async () => {
    const maps = await configMapsIn(plane, 'frozen', 'one');
    const [frozen, other] = replicas;
    await balanced();
    frozen.child.kill('SIGSTOP');
    for (const colour of ['teal', 'mauve']) await maps.change('one', { colour });
    await expect.poll(() => collectedBy(other)).toEqual(CLUSTERS);
    await expect.poll(() => other.sees(admin, 'q=mauve')).toEqual(everywhere('frozen', 'one'));
    const rowVersions = () =>
      database.sql("SELECT xmin FROM kube_usher.objects WHERE namespace = 'frozen' ORDER BY source");
    const before = await rowVersions();

    // Both changes wait in its sockets.
    frozen.child.kill('SIGCONT');
    await expect
      .poll(
        () =>
          frozen
            .logs()
            .filter(({ msg }) => msg === 'collection is hindered')
            .at(-1)?.problem,
      )
      .toContain('PostgreSQL');
    await balanced();
    expect(await rowVersions()).toEqual(before);
  });

  test.each([
    ['a restart', 'SIGINT'],
    ['a crash', 'SIGQUIT'],
  ])(
    'through %s of PostgreSQL under load, queries get 503, nothing exits, and nothing is lost',
    async (_title, signal) => {
      const namespace = signal.toLowerCase();
      const maps = await configMapsIn(plane, namespace);
      await balanced();
      const writing = meanwhile(async (at) => {
        await maps.create(`map-${at}`);
        await maps.change(`map-${at}`, { state: 'last' });
        if (at % 2 === 1) await maps.remove(`map-${at}`);
        return `map-${at}`;
      });
      const querying = replicas.map((replica) =>
        meanwhile(async () => (await replica.ask(admin, maps.query)).status),
      );
      const tenMoreWrites = () =>
        ((from) => expect.poll(() => writing.results.length).toBeGreaterThan(from + 10))(
          writing.results.length,
        );

      await tenMoreWrites();
      await server.halt(signal);
      await tenMoreWrites();
      for (const replica of replicas) {
        const { status, headers, text } = await replica.ask(admin);
        expect([status, headers['retry-after'], text]).toEqual([
          503,
          '1',
          expect.not.stringContaining('PostgreSQL'),
        ]);
        expect((await request(`${replica.status}/readyz`)).status).toBe(200);
      }
      await server.start();
      await balanced();
      await tenMoreWrites();

      for (const stop of querying) expect(new Set(await stop())).toEqual(new Set([200, 503]));
      const names = await writing();
      for (const [parity, query] of [maps.query, maps.deleted].entries())
        await expect
          .poll(() => replicas[parity].sees(admin, `${query}&q=data.state%3Dlast&limit=1000`))
          .toEqual(everywhere(namespace, ...names.filter((_name, at) => at % 2 === parity)));
      expect(replicas.map(({ child }) => child.exitCode)).toEqual([null, null]);
    },
  );

  test('while PostgreSQL takes no writes, answers go on, and collection resumes by itself', async () => {
    const maps = await configMapsIn(plane, 'unwritable', 'before');
    await balanced();
    await expect.poll(() => replicas[0].sees(admin, maps.query)).toEqual(everywhere('unwritable', 'before'));
    await server.sql('ALTER SYSTEM SET default_transaction_read_only = on');
    await server.sql('SELECT pg_reload_conf()');
    await expect
      .poll(() => server.sql('SHOW transaction_read_only'))
      .toEqual([{ transaction_read_only: 'on' }]);
    await maps.create('during');
    for (const replica of replicas) {
      await expect.poll(() => replica.output.stdout).toContain('read-only transaction');
      expect(await replica.sees(admin, maps.query)).toEqual(everywhere('unwritable', 'before'));
    }
    await server.sql('ALTER SYSTEM RESET default_transaction_read_only');
    await server.sql('SELECT pg_reload_conf()');
    await expect
      .poll(() => replicas[0].sees(admin, maps.query))
      .toEqual(everywhere('unwritable', 'before', 'during'));
  });

  test('one without --serve is refused, since it would follow no RBAC', async () => {
    const env = { KUBECONFIG: fleetConfig(contextsOf(CLUSTERS)), KUBE_USHER_DB: database.url };
    expect(await cli(['index', 'cm', '--all-contexts'], { env })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('each of its replicas needs --serve'),
    });
  });

  test('on a database that nobody serves, they need no --serve', async () => {
    const { url } = await server.database();
    const index = indexOf({ eu: plane, us: plane }, onTestFinished);
    const [one, other] = [1, 2].map(() => index.start('cm', '--all-contexts', `--db=${url}`));
    for (const { output } of [one, other])
      await expect.poll(() => output.stderr).toMatch(/configmaps: \d+ object/);
    expect(await one.stop('SIGTERM')).toMatchObject({
      code: 0,
      stderr: expect.not.stringMatching(/error|warning/),
    });
    await configMapsIn(plane, 'unserved', 'one');
    const found = async () => (await index.search(`--db=${url}`, '-nunserved', '-oname')).stdout;
    await expect.poll(found).toBe('eu\tunserved\tconfigmaps/one\nus\tunserved\tconfigmaps/one\n');
  });

  test('another home is refused', async () => {
    await expect(start({ flags: ['--home=eu'] })).rejects.toThrow('served with the home "hub"');
  });

  test("--once is refused a replica's cluster, and what no replica offers to collect goes stale", async () => {
    const { name, url } = await server.database();
    const replica = await start({ url, names: ['hub'] });
    onTestFinished(() => replica.stop());
    const once = (context) =>
      cli(['index', 'cm', '--once'], {
        env: { KUBECONFIG: fleetConfig(contextsOf([context])), KUBE_USHER_DB: url },
      });
    expect(await once('hub')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('is collecting "hub"'),
    });
    expect(await once('eu')).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(`objects in PostgreSQL at 127.0.0.1:${server.port}/${name}\n$`),
    });
    await expect
      .poll(async () => (await replica.answer(admin, 'limit=1')).stale)
      .toMatchObject([{ cluster: 'eu', reason: 'it is no longer collected' }]);
  });

  test('one that stops hands over cleanly, and a cluster that none offers any more expires', async () => {
    const { url, sql } = await server.database();
    const [old, fewer] = await Promise.all([
      start({ url }),
      start({ url, names: ['eu', 'hub'], flags: ['--retain=0'] }),
    ]);
    onTestFinished(() => fewer.stop());
    expect(await old.stop('SIGTERM')).toMatchObject({ code: 0, stderr: '' });
    await expect.poll(() => collectedBy(fewer)).toEqual(['eu', 'hub']);
    await expect
      .poll(() =>
        sql('SELECT cluster FROM kube_usher.sources UNION SELECT cluster FROM kube_usher.notes ORDER BY 1'),
      )
      .toEqual(['', 'eu', 'hub'].map((cluster) => ({ cluster })));
  });
});
