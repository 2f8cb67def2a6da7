import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { programs } from '../../support/cluster-suite.js';
import { startControlPlane } from '../../support/control-plane.js';
import { configMapsIn, indexOf } from '../../support/index-process.js';
import { relayTo } from '../../support/relay.js';
import { customKind } from '../../support/kinds.js';
import { request, scratch, served, succeed, until } from '../../support/processes.js';

const ELSEWHERE = /now leads to another cluster.*rename-context/;
const isWatch = ({ url }) => url.includes('/configmaps?') && url.includes('watch=true');
const isList = ({ url }) => url.includes('/configmaps?') && !url.includes('watch=true');
const said = ({ output }, text) =>
  until(
    () => output.stderr.match(text),
    () => output.stderr,
  );

// The tests mostly wait for the collector's own timers, so they wait together.
describe.skipIf(!programs).concurrent('a collector that keeps running', () => {
  let eu;
  let us;
  beforeAll(async () => {
    [eu, us] = await Promise.all([startControlPlane(programs), startControlPlane(programs)]);
  });
  afterAll(() => Promise.all([eu?.stop(), us?.stop()]));

  test('a cluster that hangs is stale, keeps its rows and delays no other', async ({
    expect,
    onTestFinished,
  }) => {
    const [maps] = await Promise.all([eu, us].map((plane) => configMapsIn(plane, 'hangs', 'old')));
    const relay = await relayTo(us, onTestFinished);
    const index = indexOf({ eu, us: relay }, onTestFinished);
    const collector = index.start('cm', '--all-contexts', '--request-timeout=4s');
    await said(collector, /us: configmaps: \d/);
    relay.fault = () => true;
    const hungAt = Date.now();
    await maps.create('new');
    await expect.poll(() => index.names(maps.query)).toEqual(['new', 'old', 'old']);
    await expect
      .poll(index.stale)
      .toMatchObject([{ cluster: 'us', reason: expect.stringContaining('no answer') }]);
    expect(Date.parse((await index.stale())[0].since)).toBeGreaterThan(hungAt - 120_000);
    relay.fault = undefined;
    await expect.poll(index.stale).toEqual([]);
  });

  test('a CRD is picked up when it comes, and its objects go with it', async ({ expect, onTestFinished }) => {
    const gadgets = customKind('late.example.com', 'Gadget');
    const index = indexOf({ eu }, onTestFinished);
    const collector = index.start('gadgets');
    await said(collector, 'has no resource "gadgets"');
    for (const name of ['first', 'second']) {
      await eu.define(gadgets);
      await eu.create(gadgets.path(), gadgets.object(name));
      await expect.poll(() => index.names()).toEqual([name]);
      await succeed(eu.kubectl(['delete', 'crd', gadgets.crd.metadata.name]));
      await expect.poll(() => index.ask()).toMatchObject({ items: [], stale: [] });
    }
    expect(await index.names('deleted=true')).toEqual(['first', 'second']);
    expect(await index.sources()).toMatchObject([{ resource: 'gadgets.late.example.com' }]);
  });

  const canMount = process.platform === 'linux' && process.getuid() === 0;
  test.skipIf(!canMount)(
    'a full disk stops collection, not answers',
    async ({ expect, onTestFinished, skip }) => {
      const disk = scratch();
      if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=8m', 'tmpfs', disk]).status !== 0) skip();
      onTestFinished(() => void spawnSync('umount', ['--lazy', disk]));
      const fill = () =>
        expect(() => writeFileSync(join(disk, 'filler'), Buffer.alloc(2 ** 24))).toThrow('ENOSPC');
      const maps = await configMapsIn(us, 'full', 'before');
      const index = indexOf({ us }, onTestFinished, disk);
      const certificates = scratch();
      const serve = async () => {
        const launched = index.start(
          'cm',
          '--serve',
          '--port=0',
          '--metrics-port=0',
          `--cert-dir=${certificates}`,
        );
        const { logs } = await served(launched);
        const { search } = logs().find(({ msg }) => msg === 'listening');
        const headers = { authorization: `Bearer ${us.tokens.admin}` };
        const ca = readFileSync(join(certificates, 'ca.crt'));
        return {
          ...launched,
          ask: async () => (await request(`${search}/search?${maps.query}`, { ca, headers })).json,
        };
      };
      const stopped = {
        items: [{ object: { metadata: { name: 'before' } } }],
        stale: [{ reason: expect.stringContaining('the disk is full') }],
      };

      let server = await serve();
      fill();
      await maps.create('during', { text: randomBytes(200_000).toString('hex') });
      await expect.poll(server.ask).toMatchObject(stopped);
      expect(await succeed(index.search('-n', 'full'))).toContain('before');

      // Nor does it keep the index from starting.
      expect(await server.stop('SIGTERM')).toMatchObject({ code: 0 });
      fill();
      server = await serve();
      await expect.poll(server.ask).toMatchObject(stopped);

      rmSync(join(disk, 'filler'));
      await expect.poll(server.ask).toMatchObject({ items: [{}, {}], stale: [] });
    },
  );

  test('what is no longer collected is stale, and expires', async ({ expect, onTestFinished }) => {
    const maps = await configMapsIn(eu, 'dropped', 'gone', 'live');
    const index = indexOf({ eu, us }, onTestFinished);
    await succeed(index.once('cm', 'roles.rbac', '--all-contexts'));
    await maps.remove('gone');
    await succeed(index.once('cm'));
    const kept = indexOf({ eu }, onTestFinished);
    copyFileSync(index.file, kept.file);
    const reason = 'it is no longer collected';
    for (const retain of ['1h', '0']) {
      const run = kept.start('roles.rbac', `--retain=${retain}`);
      await said(run, /roles.*: \d/);
      await run.stop('SIGTERM');
      expect(await kept.ask(`${maps.query}&resource=cm`)).toMatchObject({
        items: [{}],
        stale: ['eu', 'us'].map((cluster) => ({ cluster, reason })),
      });
    }

    const collector = index.start('roles.rbac', '--retain=1s');
    await expect
      .poll(async () => (await index.sources()).map(({ cluster }) => cluster))
      .toEqual(['eu', 'eu']);
    expect(await index.ask(maps.query)).toMatchObject({ items: [], stale: [] });
    expect(await index.names(maps.deleted)).toEqual(['gone']);
    await collector.stop('SIGTERM');
    // The name is free for another cluster.
    await succeed(indexOf({ us: eu }, onTestFinished, index.folder).once('cm'));
  });

  test('follows changes, refuses a second collector, and stops cleanly', async ({
    expect,
    onTestFinished,
  }) => {
    const maps = await configMapsIn(eu, 'follows', 'again');
    const index = indexOf({ eu }, onTestFinished);
    const collector = index.start('cm', 'configmaps');
    await said(collector, /configmaps: \d/);
    await maps.change('again', { colour: 'teal' });
    await expect.poll(() => index.names('q=teal')).toEqual(['again']);
    await maps.remove('again');
    await maps.create('again', { colour: 'mauve' });
    await expect.poll(() => index.names('q=mauve')).toEqual(['again']);
    expect([await index.names('q=teal'), await index.names('q=teal&deleted=true')]).toEqual([[], ['again']]);

    expect(await index.once('cm')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('is collecting into'),
    });
    expect(await collector.stop('SIGTERM')).toMatchObject({
      code: 0,
      stderr: expect.not.stringContaining('error'),
    });
    const copy = indexOf({}, onTestFinished);
    copyFileSync(index.file, copy.file);
    expect(await copy.ask('q=mauve')).toMatchObject({ items: [{}], stale: [] });
  });

  test('a restart answers from stored rows until its list ends', async ({ expect, onTestFinished }) => {
    const maps = await configMapsIn(eu, 'restarts', 'gone', 'stays');
    const relay = await relayTo(eu, onTestFinished);
    const index = indexOf({ eu: relay }, onTestFinished);
    const first = index.start('cm');
    await said(first, /configmaps: \d/);
    await first.stop('SIGKILL');
    await maps.remove('gone');
    relay.fault = isList;
    index.start('cm');
    await expect.poll(index.stale).toMatchObject([{ resource: 'configmaps' }]);
    expect(await index.names(maps.query)).toEqual(['gone', 'stays']);
    relay.fault = undefined;
    relay.disconnect();
    await expect.poll(index.stale).toEqual([]);
    expect([await index.names(maps.query), await index.names(maps.deleted)]).toEqual([['stays'], ['gone']]);
  });

  test('misses no delete during a disconnect, nor after 410 Gone', async ({ expect, onTestFinished }) => {
    const maps = await configMapsIn(eu, 'gaps', 'one', 'two');
    const relay = await relayTo(eu, onTestFinished);
    const index = indexOf({ eu: relay }, onTestFinished);
    await said(index.start('cm'), /configmaps: \d/);
    relay.fault = (incoming) => incoming.socket.destroy();
    relay.disconnect();
    await maps.remove('one');
    relay.fault = undefined;
    await expect.poll(() => index.names(maps.deleted)).toEqual(['one']);

    const held = [];
    relay.fault = (incoming, response) => isWatch(incoming) && held.push(response);
    relay.disconnect();
    await until(() => held.length > 0);
    await maps.remove('two');
    relay.fault = undefined;
    held[0].end(`${JSON.stringify({ type: 'ERROR', object: { kind: 'Status', code: 410 } })}\n`);
    await expect.poll(() => index.ask(maps.deleted)).toMatchObject({ items: [{}, {}], stale: [] });
  });

  test('the very first pass ties a name to its cluster by UID', async ({ expect, onTestFinished }) => {
    const index = indexOf({ prod: eu }, onTestFinished);
    await succeed(index.once('svc'));
    const { items } = await index.ask();
    const moved = await indexOf({ prod: us }, onTestFinished, index.folder).once('svc', '--retain=0');
    expect(moved).toMatchObject({ code: 2, stderr: expect.stringMatching(ELSEWHERE) });
    expect(await index.ask()).toMatchObject({ items, stale: [{ reason: expect.stringMatching(ELSEWHERE) }] });
  });

  test.for([
    ['while it watches', 'idle', undefined],
    ['just as it lists', 'list', isList],
    ['just as it opens a watch', 'watch', isWatch],
  ])(
    'an address that comes to lead elsewhere %s changes no row',
    async ([, name, isMoment], { expect, onTestFinished }) => {
      const maps = await configMapsIn(eu, `moved-${name}`, 'ours');
      const theirs = await configMapsIn(us, `moved-${name}`, 'theirs');
      const relay = await relayTo(eu, onTestFinished);
      const index = indexOf({ prod: relay }, onTestFinished);
      await succeed(index.once('cm'));
      relay.fault = (incoming) => {
        if (!isMoment?.(incoming)) return;
        relay.plane = us;
        // As if the other cluster had reached that version.
        incoming.url = incoming.url.replace(/resourceVersion=\d+/, 'resourceVersion=0');
      };
      const collector = index.start('cm', '--retain=0');
      if (!isMoment) {
        await said(collector, /configmaps: \d/);
        relay.plane = us;
        relay.disconnect();
      }
      await expect.poll(index.stale).toMatchObject([{ reason: expect.stringMatching(ELSEWHERE) }]);
      await theirs.create('later');
      expect(await index.names(maps.query)).toEqual(['ours']);

      Object.assign(relay, { plane: eu, fault: undefined }).disconnect();
      await maps.create('back');
      await expect.poll(() => index.names(maps.query)).toEqual(['back', 'ours']);
    },
  );
});
