import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadClusters } from '../../../src/cluster/kubeconfig/clusters.js';
import { covers, grantFinder } from '../../../src/search/access/grants.js';
import { Collector } from '../../../src/search/collect/collector.js';
import { openStore } from '../../../src/search/store/open-store.js';
import { programs } from '../../support/cluster-suite.js';
import { startControlPlane } from '../../support/control-plane.js';
import { relayTo } from '../../support/relay.js';
import { cli, scratch, succeed, until } from '../../support/processes.js';
import {
  bearer,
  createClientCa,
  createMap,
  fleetConfig,
  grant,
  LIST_MAPS,
  RBAC,
  renewNamespace,
  startIndex,
} from '../../support/served-index.js';

const isBindingWatch = ({ url }) => url.includes('/rolebindings?') && url.includes('watch=true');
const isBindingList = ({ url }) => url.includes('/rolebindings?') && !url.includes('watch=true');
const isNamespaceRead = ({ url }) => /\/namespaces\?(?!.*(watch=true|kube-system))/.test(url);

/** Has a relay keep back the events of RoleBinding watches from `hold` on. `pass` sends the next ones. */
function lateBindingEvents(relay) {
  const late = { lines: [], isPaused: false };
  relay.pipe = (request, answer, response) => {
    if (!isBindingWatch(request)) return false;
    late.pass = (count = Infinity) => response.write(late.lines.splice(0, count).join(''));
    answer.setEncoding('utf8').on('error', () => {});
    answer.on('data', (text) =>
      late.isPaused ? late.lines.push(...text.split(/(?<=\n)/)) : response.write(text),
    );
    return true;
  };
  late.hold = () => until(() => late.pass).then(() => (late.isPaused = true));
  return late;
}

describe.skipIf(!programs)('a revocation', () => {
  let plane, sign, admin;
  beforeAll(async () => {
    const ca = await createClientCa();
    plane = await startControlPlane(programs, [`--client-ca-file=${ca.file}`]);
    [sign, admin] = [ca.sign, bearer(plane.tokens.admin)];
  });
  afterAll(() => plane?.stop());

  /** A namespace with the ConfigMap `old`, which the user of the same name may list. */
  async function listableNamespace(name) {
    await plane.createNamespace(name);
    await createMap(plane, name, 'old');
    return { caller: await sign(name), ...(await grant(plane, name, LIST_MAPS, name)) };
  }

  const through = (relay) => ({
    hub: { plane, cluster: { server: relay.url, 'certificate-ca': undefined } },
  });

  async function start(relay, options) {
    const index = await startIndex(through(relay), ['configmaps'], options);
    onTestFinished(() => index.stop());
    return index;
  }

  test('waits for no request about new bindings, and those share their requests', async () => {
    const { caller, binding } = await listableNamespace('queued');
    const relay = await relayTo(plane, onTestFinished);
    const index = await start(relay);
    expect(await index.sees(caller)).toEqual(['hub/queued/old']);

    const held = [];
    relay.fault = (request, response) => isNamespaceRead(request) && held.push(response);
    await plane.createNamespace('busy');
    for (let count = 0; count < 30; count++) await grant(plane, `new-${count}`, LIST_MAPS, 'busy');
    await plane.must('DELETE', binding);
    await expect.poll(() => index.sees(caller)).toEqual([]);
    expect(held).toHaveLength(1);

    let reads = 0;
    relay.fault = (request) => void (reads += Number(isNamespaceRead(request)));
    await createMap(plane, 'busy', 'one');
    held[0].writeHead(500).end();
    const last = await sign('new-29');
    await expect.poll(() => index.sees(last)).toEqual(['hub/busy/one']);
    expect(reads).toBeLessThan(3);
  });

  test("that is late opens none of the recreated namespace's objects, and late events confirm nothing", async () => {
    await plane.createNamespace('renewed');
    await plane.create(`${RBAC}/clusterroles`, { metadata: { name: 'lister' }, rules: [LIST_MAPS] });
    const bind = (namespace, user) =>
      plane.create(`${RBAC}/namespaces/${namespace}/rolebindings`, {
        metadata: { name: user },
        roleRef: { kind: 'ClusterRole', name: 'lister' },
        subjects: [user, 'both'].map((name) => ({ kind: 'User', name })),
      });
    await bind('renewed', 'resident');
    const caller = await sign('resident');
    const relay = await relayTo(plane, onTestFinished);
    const late = lateBindingEvents(relay);
    const index = await start(relay);
    const confirmedAt = async () => /rbac_confirmed_timestamp_seconds.*hub.*/.exec(await index.metrics())[0];
    const before = await confirmedAt();
    await late.hold();

    // This binding is made and deleted with the namespace, and the index first hears of it after both.
    await bind('renewed', 'latecomer');
    await bind('default', 'marker');
    await createMap(plane, 'default', 'marked');
    const second = Math.floor(Date.now() / 1000);
    await until(() => Math.floor(Date.now() / 1000) > second);
    await renewNamespace(plane, 'renewed');
    await createMap(plane, 'renewed', 'next');
    await expect.poll(() => index.sees(admin, 'namespace=renewed')).toEqual(['hub/renewed/next']);
    expect(await index.sees(caller)).toEqual([]);

    late.pass(late.lines.findIndex((line) => line.includes('"marker"')) + 1);
    await expect.poll(async () => index.sees(await sign('both'))).toEqual(['hub/default/marked']);
    expect(await confirmedAt()).toBe(before);
  });

  test('that no watch delivers is found by the next list, which late events do not undo', async () => {
    await plane.createNamespace('listed');
    const lost = await grant(plane, 'lost', LIST_MAPS, 'listed');
    const relay = await relayTo(plane, onTestFinished);
    const late = lateBindingEvents(relay);
    const [store, stop] = [await openStore(join(scratch(), 'index.db')), new AbortController()];
    const clusters = loadClusters(fleetConfig(through(relay)));
    const plan = {
      resourceArgs: [],
      contexts: ['hub'],
      retainMs: 0,
      mode: 'serve',
      signal: stop.signal,
      warn() {},
    };
    const collector = await Collector.open(
      { ...plan, connect: (context) => clusters.client({ context, requestTimeout: 30_000 }) },
      store,
    );
    const running = collector.run();
    onTestFinished(async () => (vi.useRealTimers(), stop.abort(), await running, store.close()));
    const access = collector.localState.accessOf('hub');
    const mayList = (user) =>
      grantFinder(access, [`User:${user}`])({ verb: 'list', group: '', resource: 'configmaps' }, true).some(
        (each) => covers(each, 'listed'),
      );
    await until(() => mayList('lost') && access.confirmedAt > 0);
    await late.hold();
    await plane.must('DELETE', (await grant(plane, 'brief', LIST_MAPS, 'listed')).binding);
    await plane.must('DELETE', lost.binding);

    const later = Date.now() + 120_000;
    vi.useFakeTimers({ toFake: ['Date'], now: later });
    await expect.poll(() => access.confirmedAt).toBeGreaterThanOrEqual(later);
    expect(mayList('lost')).toBe(false);

    await grant(plane, 'after', LIST_MAPS, 'listed');
    await until(() => late.lines.some((line) => line.includes('"after"')));
    late.lines = late.lines.filter((line) => !line.includes('"DELETED"'));
    late.pass();
    await until(() => mayList('after'));
    expect(mayList('brief')).toBe(false);
  });

  test('is stored before any newer object, so kill -9 does not undo it', async () => {
    const { caller, binding } = await listableNamespace('killed');
    const relay = await relayTo(plane, onTestFinished);
    const first = await start(relay);
    await first.stop('SIGTERM');
    const second = await start(relay, first);
    await plane.must('DELETE', binding);
    await createMap(plane, 'killed', 'new');
    await expect.poll(() => second.sees(admin, 'namespace=killed')).toHaveLength(2);
    await second.stop('SIGKILL');

    relay.fault = isBindingList;
    expect(await (await start(relay, first)).sees(caller)).toEqual([]);
  });

  test('while the index is down keeps newer objects out until RBAC is read again', async () => {
    const { caller, binding } = await listableNamespace('away');
    const relay = await relayTo(plane, onTestFinished);
    const first = await start(relay);
    await first.stop('SIGTERM');
    await plane.must('DELETE', binding);
    await createMap(plane, 'away', 'new');

    relay.fault = isBindingList;
    const index = await start(relay, first);
    await expect
      .poll(async () => (await index.answer(admin)).stale)
      .toMatchObject([{ reason: expect.stringContaining('RBAC can be read again') }]);
    expect(await index.sees(caller)).toEqual(['hub/away/old']);
    relay.fault = undefined;
    relay.disconnect();
    await expect.poll(() => index.sees(admin, 'namespace=away')).toEqual(['hub/away/new', 'hub/away/old']);
    expect([await index.sees(caller), (await index.answer(admin)).stale]).toEqual([[], []]);
  });

  test('is not passed by the objects of a run that does not follow RBAC', async () => {
    const { caller, binding } = await listableNamespace('unserved');
    const relay = await relayTo(plane, onTestFinished);
    const first = await start(relay);
    await first.stop('SIGTERM');
    await plane.must('DELETE', binding);
    await createMap(plane, 'unserved', 'new');
    const env = { KUBECONFIG: fleetConfig(through(relay)) };
    await succeed(cli(['index', 'configmaps', '--once'], { cwd: first.folder, env }));

    relay.fault = (request, response) => isBindingList(request) && response.writeHead(500).end();
    const index = await start(relay, first);
    expect(await index.sees(admin, 'namespace=unserved')).toHaveLength(2);
    expect(await index.sees(caller)).toEqual([]);
  });
});
