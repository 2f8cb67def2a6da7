import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { loadClusters } from '../../../src/cluster/kubeconfig/clusters.js';
import { startLiveLookups } from '../../../src/webhook/lookups/live-lookups.js';
import { programs } from '../../support/cluster-suite.js';
import { startControlPlane } from '../../support/control-plane.js';
import { relayTo } from '../../support/relay.js';
import { until } from '../../support/processes.js';
import {
  bearer,
  createClientCa,
  createMap,
  fleetConfig,
  grant,
  LIST_MAPS,
  startIndex,
} from '../../support/served-index.js';

const NAMESPACES = {
  group: '',
  kind: 'Namespace',
  resource: 'namespaces',
  keepLabels: false,
  keepAnnotations: [],
};

// One restore, seen by two indexes and the webhook's cache. The second index is behind a relay that hides the outage: its
// watches stay open and silent, and its other requests wait, so only the resourceVersion tells.
describe.skipIf(!programs)('after etcd is restored from a backup', () => {
  let plane;
  beforeAll(async () => {
    const { file, sign } = await createClientCa();
    plane = { ...(await startControlPlane(programs, [`--client-ca-file=${file}`])), sign };
  });
  afterAll(() => plane?.stop());

  test('what was lost is forgotten, and a later revocation counts', async () => {
    await plane.createNamespace('shop');
    await createMap(plane, 'shop', 'kept');
    const { binding } = await grant(plane, 'revoked', LIST_MAPS, 'shop');
    const restore = await plane.backUp();
    for (let count = 0; count < 300; count++)
      await plane.merge('/api/v1/namespaces/shop/configmaps/kept', { data: { count: `${count}` } });
    await plane.createNamespace('lost');
    await createMap(plane, 'shop', 'lost');
    await grant(plane, 'lost', LIST_MAPS, 'shop');

    const relay = await relayTo(plane, onTestFinished);
    relay.pipe = (request, answer, response) =>
      request.url.includes('watch=true') && answer.on('error', () => {}).pipe(response, { end: false });
    const hidden = { plane, cluster: { server: relay.url, 'certificate-authority': undefined } };
    const indexes = await Promise.all([{ plane }, hidden].map((hub) => startIndex({ hub }, ['configmaps'])));
    const stop = new AbortController();
    onTestFinished(() => (stop.abort(), Promise.all(indexes.map((index) => index.stop()))));
    const client = loadClusters(fleetConfig({ hub: { plane } })).client({ requestTimeout: 30_000 });
    const lookups = startLiveLookups({
      client,
      watches: [NAMESPACES],
      logger: pino({ level: 'silent' }),
      signal: stop.signal,
    });
    const cached = () => lookups.cached(NAMESPACES).map(({ name }) => name);
    await until(() => lookups.isReady());
    const callers = [await plane.sign('revoked'), await plane.sign('lost'), bearer(plane.tokens.admin)];
    const seenIn = (index) => Promise.all(callers.map((caller) => index.sees(caller, 'namespace=shop')));
    for (const index of indexes)
      expect(await seenIn(index)).toEqual(callers.map(() => ['hub/shop/kept', 'hub/shop/lost']));
    expect(cached()).toContain('lost');

    const waiting = [];
    relay.fault = (...exchange) => waiting.push(exchange);
    await restore();
    relay.fault = undefined;
    for (const [request, response] of waiting) relay.forward(request, response);
    await plane.must('DELETE', binding);
    await plane.createNamespace('later');
    await createMap(plane, 'shop', 'later');

    for (const index of indexes)
      await expect.poll(() => seenIn(index)).toEqual([[], [], ['hub/shop/kept', 'hub/shop/later']]);
    await expect.poll(cached).toContain('later');
    expect(cached()).not.toContain('lost');
  });
});
