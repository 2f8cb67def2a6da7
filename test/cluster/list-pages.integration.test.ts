import { pino } from 'pino';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { loadClusters } from '../../src/cluster/kubeconfig/clusters.js';
import { listPages, MAX_PAGE_BYTES } from '../../src/cluster/pages.js';
import { ResourceCache } from '../../src/webhook/lookups/resource-cache.js';
import { describeWithCluster } from '../support/cluster-suite.js';
import { reviewOf, widgetClasses, widgets } from '../support/kinds.js';
import { rulesFlag, startServer } from '../support/processes.js';

const [SMALL, LARGE] = [600, 240];
/** Less than the large objects take as text, so it also shows that nothing kept holds on to its page. */
const SMALL_HEAP = { NODE_OPTIONS: '--max-old-space-size=56' };
const numbered = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}-${1000 + index}`);

describeWithCluster('lists of objects with 255 kB annotations', (plane) => {
  const classNames = [
    ...numbered('a-small', SMALL),
    ...numbered('b-large', LARGE),
    ...numbered('c-small', SMALL),
  ];
  const client = () => loadClusters(plane.env.KUBECONFIG).client({ requestTimeout: 60_000 });

  beforeAll(async () => {
    await plane.define(widgetClasses);
    const bulk = { bulk: 'x'.repeat(255_000) };
    const waiting = [...classNames];
    const createClasses = async () => {
      for (let name; (name = waiting.pop());) {
        const [size] = /small|large/.exec(name);
        const metadata = { labels: { size, name }, annotations: size === 'large' ? bulk : {} };
        await plane.create(widgetClasses.path(), widgetClasses.object(name, { size }, metadata));
      }
    };
    const createNamespaces = async () => {
      for (const name of numbered('large', LARGE)) await plane.createNamespace(name, bulk);
    };
    await Promise.all([createNamespaces(), ...Array.from({ length: 4 }, createClasses)]);
  });

  async function pagesOf(query) {
    const lister = client();
    const requests = vi.spyOn(lister, 'getUpTo');
    const pages = [];
    for await (const { items } of listPages(lister, widgetClasses.path(), { query }))
      pages.push({ names: items.map(({ metadata }) => metadata.name), bytes: JSON.stringify(items).length });
    return { pages, dropped: requests.mock.calls.length - pages.length };
  }

  test('no page passes the bound when large objects follow small ones, and pages grow again', async () => {
    const { pages, dropped } = await pagesOf();
    expect(pages.flatMap(({ names }) => names)).toEqual(classNames);
    expect(Math.max(...pages.map(({ bytes }) => bytes))).toBeLessThanOrEqual(MAX_PAGE_BYTES);
    expect(dropped).toBeLessThan(6);
    expect(pages.filter(({ names }) => names[0].startsWith('c-')).length).toBeLessThan(8);
  });

  test('small objects take no more requests than their number needs', async () => {
    const { pages, dropped } = await pagesOf({ labelSelector: 'size=small' });
    expect([pages.map(({ names }) => names.length), dropped]).toEqual([[500, 500, 200], 0]);
  });

  test('a replica with a small heap caches them, and outlives a live check', async () => {
    const rule = { selectClass: { classes: [widgetClasses.match] } };
    const server = await startServer(['--cluster', rulesFlag(rule)], {
      env: { ...plane.env, ...SMALL_HEAP },
    });
    onTestFinished(() => server.stop());
    const warningFor = async (name) => {
      const claim = widgets.object('claim', { classSelector: { matchLabels: { name } } });
      return (await server.post('/mutate', reviewOf(claim))).json.response.warnings[0];
    };
    expect(await warningFor('none')).toContain('matches no class');
    expect(await warningFor('b-large-1239')).toContain('"b-large-1239"');
    expect(await server.metrics()).toMatch(/objects\{resource="namespaces"\} 244\n/);
  });

  test('backfill pages through them with a small heap', async () => {
    const rule = {
      match: [widgetClasses.match],
      copyToLabels: { fields: [{ field: 'spec.size', label: 'size' }] },
    };
    expect(
      await plane.cli(['backfill', rulesFlag(rule)], { env: { ...plane.env, ...SMALL_HEAP } }),
    ).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/1,?440 objects checked/),
    });
  });

  /** A cache with no watch, which holds that many made-up objects. */
  function staleCache(resource, size) {
    const lister = client();
    const watch = { ...resource, keepLabels: false, keepAnnotations: [] };
    const cache = new ResourceCache(lister, watch, pino({ level: 'silent' }));
    const listing = cache.beginList();
    listing.add(numbered('stale', size).map((name) => ({ metadata: { name } })));
    listing.complete();
    return { requests: vi.spyOn(lister, 'getUpTo'), fresh: () => cache.fresh(performance.now() + 100_000) };
  }

  test('a live check reads a few large objects in full though their number is unchanged', async () => {
    const { fresh, requests } = staleCache(
      { group: '', kind: 'Namespace', resource: 'namespaces' },
      LARGE + 4,
    );
    expect((await fresh()).at(-1).name).toBe('large-1239');
    requests.mockClear();
    await fresh();
    expect(Number(requests.mock.calls[0][2].query.limit)).toBeLessThan(20);
  });

  test('a live check of many objects stops at the first page only if their number is unchanged', async () => {
    const same = staleCache(widgetClasses.match, classNames.length);
    expect([(await same.fresh())[0].name, same.requests.mock.calls.length]).toEqual(['stale-1000', 1]);
    const fewer = staleCache(widgetClasses.match, classNames.length - 1);
    expect((await fewer.fresh()).map(({ name }) => name)).toEqual(classNames);
  });
});
