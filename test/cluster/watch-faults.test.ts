import { once } from 'node:events';
import http from 'node:http';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { ApiClient } from '../../src/cluster/client.js';
import { listAndWatch } from '../../src/cluster/list-and-watch.js';
import { startLiveLookups } from '../../src/webhook/lookups/live-lookups.js';
import { listPages, MAX_PAGE_BYTES } from '../../src/cluster/pages.js';

// A stand-in API server, for the faults that a real one does not produce on demand.

const NAMESPACES = {
  group: '',
  kind: 'Namespace',
  resource: 'namespaces',
  keepLabels: false,
  keepAnnotations: ['kept'],
};
const timing = {
  initialBackoffMs: 10,
  maxBackoffMs: 100,
  absentPollIntervalMs: 50,
  minWatchTimeoutMs: 500,
  watchGraceMs: 200,
};

const object = (name, resourceVersion = '1') => ({ metadata: { name, resourceVersion } });
const page = (names, metadata) => (response) =>
  response.end(
    JSON.stringify({
      metadata: { resourceVersion: '10', ...metadata },
      items: names.map((name) => object(name)),
    }),
  );
const refuse = (code, metadata) => (response) =>
  response.writeHead(code, { 'retry-after': '0.01' }).end(JSON.stringify({ code, metadata }));
const fail = (code) => (response) => response.writeHead(code).end();
const events =
  (...sent) =>
  (response) =>
    response.end(sent.map(([type, body]) => `${JSON.stringify({ type, object: body })}\n`).join(''));
const silence = (response) => response.flushHeaders();
const reset = (response) => response.socket.resetAndDestroy();

/** Lists, watches and checks of the current version get their scripted answers in turn, and the last one from then on. */
async function faultyServer(
  lists,
  watches = [silence],
  timeoutMs = 2000,
  checks = [page([], { resourceVersion: '99' })],
) {
  const seen = { lists: [], watches: [], checks: [] };
  const server = http.createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://localhost');
    if (pathname === '/api/v1')
      return response.end(JSON.stringify({ resources: [{ name: 'namespaces', kind: 'Namespace' }] }));
    const isCheck = seen.watches.length > 0 && searchParams.get('limit') === '1';
    const kind = searchParams.has('watch') ? 'watches' : isCheck ? 'checks' : 'lists';
    const [script, calls] = [{ lists, watches, checks }[kind], seen[kind]];
    script[Math.min(calls.push(Object.fromEntries(searchParams)), script.length) - 1](response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => (server.close(), server.closeAllConnections()));
  return {
    seen,
    client: new ApiClient({
      server: `http://127.0.0.1:${server.address().port}`,
      credentials: async () => ({}),
      timeoutMs,
    }),
  };
}

async function follow(...script) {
  const { seen, client } = await faultyServer(...script);
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const lookups = startLiveLookups({
    client,
    watches: [NAMESPACES],
    logger: pino({ level: 'silent' }),
    signal: stop.signal,
    timing,
  });
  return { seen, lookups, names: () => lookups.cached(NAMESPACES).map(({ name }) => name) };
}

test.each([
  ['silence', silence],
  ['a reset', reset],
  ['429', refuse(429)],
  ['a line cut short', (response) => response.end('{"type":"ADD')],
  ['a line of garbage', (response) => response.end('<html>\n')],
])('after %s the watch resumes from its bookmark, with no new list', async (_name, fault) => {
  const { seen, names } = await follow(
    [page(['a', 'b'])],
    [
      events(['BOOKMARK', object(undefined, '20')]),
      fault,
      events(['DELETED', object('a', '21')], ['ADDED', object('c', '22')]),
      silence,
    ],
  );
  await expect.poll(names).toEqual(['b', 'c']);
  expect(seen.lists).toHaveLength(1);
  expect(seen.watches.slice(0, 3)).toMatchObject(
    ['10', '20', '20'].map((resourceVersion) => ({
      resourceVersion,
      allowWatchBookmarks: 'true',
      timeoutSeconds: '1',
    })),
  );
});

test.each([
  ['410 as a status', refuse(410)],
  ['410 as an event', events(['ERROR', { code: 410 }])],
  ['another ERROR event', events(['ERROR', { code: 504 }])],
])('after %s it lists again', async (_name, fault) => {
  const { names } = await follow([page(['old']), page(['new'])], [fault, silence]);
  await expect.poll(names).toEqual(['new']);
});

test.each([
  ['is at an earlier version than the watch', page([], { resourceVersion: '9' })],
  ['was down', fail(503)],
])('it lists again, and does not resume, when the API server %s', async (_name, check) => {
  const { names } = await follow([page(['old']), page(['new'])], [events(), silence], 2000, [
    check,
    page([]),
  ]);
  await expect.poll(names).toEqual(['new']);
});

test('a 429 on the check of the version costs no list', async () => {
  const throttled = (response) => response.writeHead(429, { 'retry-after': '60' }).end();
  const { seen } = await follow([page(['a'])], [events(), silence], 2000, [throttled, page([])]);
  await expect.poll(() => seen.watches.length).toBeGreaterThan(1);
  expect(seen.lists).toHaveLength(1);
});

test('a list whose continue token expires starts over, and no part of it is ever served', async () => {
  let finish;
  const { names } = await follow(
    [
      page(['old']),
      page(['lost'], { continue: 't1' }),
      refuse(410),
      page(['first'], { continue: 't2' }),
      (response) => (finish = () => page(['second'])(response)),
    ],
    [refuse(410), silence],
    30_000,
  );
  await expect.poll(() => finish).toBeDefined();
  expect(names()).toEqual(['old']);
  finish();
  await expect.poll(names).toEqual(['first', 'second']);
});

test('a list that always expires is a failure, and is not just tried for ever', async () => {
  const { lookups, names } = await follow([refuse(410)], [silence]);
  await expect.poll(() => lookups.isReady()).toBe(true);
  expect(names).toThrow('namespaces cannot be looked up');
});

test('a backfill goes on past an expired token', async () => {
  const { client, seen } = await faultyServer([
    page(['a'], { continue: 'old' }),
    refuse(410, { continue: 'renewed' }),
    page(['b']),
  ]);
  const names = [];
  for await (const { items } of listPages(client, '/api/v1/namespaces', { acrossSnapshots: true }))
    names.push(items[0].metadata.name);
  expect([names, seen.lists[2].continue]).toEqual([['a', 'b'], 'renewed']);
});

test('it is ready once the first sync was tried, fails lookups until one works, and never gives up', async () => {
  let healthy = false;
  const { seen, lookups, names } = await follow(
    [silence, reset, (response) => (healthy ? page(['a']) : fail(500))(response)],
    [silence],
    500,
  );
  expect(lookups.isReady()).toBe(false);
  await expect.poll(() => seen.lists.length).toBeGreaterThan(10);
  expect(lookups.isReady()).toBe(true);
  expect(names).toThrow('namespaces cannot be looked up');
  healthy = true;
  await expect.poll(names).toEqual(['a']);
});

test('one 403 is outlived, and lasting ones are believed', async () => {
  const brief = await follow([page(['a']), silence], [refuse(403)], 30_000);
  await expect.poll(() => brief.seen.lists.length).toBe(2);
  expect(brief.names()).toEqual(['a']);
  const lasting = await follow([page(['a'])], [refuse(403)]);
  await expect.poll(() => lasting.seen.watches.length).toBeGreaterThan(3);
  expect(lasting.names).toThrow('missing permission to list and watch namespaces');
});

test('live checks are shared, see what the watch has not, and give way to the deadline', async () => {
  const { seen, lookups, names } = await follow(
    [page(['a']), page(['a', 'new']), silence],
    [silence],
    600_000,
  );
  await expect.poll(names).toEqual(['a']);
  const answers = await Promise.all(
    Array.from({ length: 100 }, () => lookups.fresh(NAMESPACES, performance.now() + 60_000)),
  );
  expect([seen.lists.length, new Set(answers).size, answers[0].length]).toEqual([2, 1, 2]);
  expect(await lookups.fresh(NAMESPACES, performance.now() + 300)).toHaveLength(1);
});

test('only the metadata that rules read is kept', async () => {
  const full = {
    metadata: {
      name: 'a',
      labels: { a: 'b' },
      annotations: { kept: 'yes', bulky: 'bulk' },
      managedFields: ['bulk'],
    },
    spec: 'bulk',
  };
  const { lookups, names } = await follow([(response) => response.end(JSON.stringify({ items: [full] }))]);
  await expect.poll(names).toEqual(['a']);
  expect(lookups.cached(NAMESPACES)[0]).toMatchObject({ annotations: { kept: 'yes' } });
  expect(JSON.stringify(lookups.cached(NAMESPACES))).not.toMatch(/bulk|"b"/);
});

const PATH = '/api/v1/namespaces';
const cutShort = (response) => response.write('{"items":', () => response.socket.destroy());

test.each([
  ['a reset', reset],
  ['an answer cut short', cutShort],
  ['429', refuse(429)],
  ['a 503 with Retry-After', refuse(503)],
])('a read is tried again after %s', async (_name, fault) => {
  const { client, seen } = await faultyServer([fault, fault, page(['a'])], [], 60_000);
  expect([(await client.get(PATH)).items, seen.lists.length]).toEqual([[object('a')], 3]);
});

test.each([
  ['a 503 with no Retry-After', fail(503), 1],
  ['a 403 with Retry-After', refuse(403), 1],
  ['a 401 to credentials that cannot be renewed', fail(401), 1],
  ['a wait longer than the timeout', (response) => response.writeHead(503, { 'retry-after': '90' }).end(), 1],
  ['ten more 503s', refuse(503), 11],
])('a read fails after %s', async (_name, fault, tries) => {
  const { client, seen } = await faultyServer([fault], [], 60_000);
  await expect(client.get(PATH)).rejects.toThrow(/the API server answered \d+/);
  expect(seen.lists).toHaveLength(tries);
});

test('a patch whose connection broke is not sent again, since it may have been applied', async () => {
  const { client, seen } = await faultyServer([reset, page([])]);
  await expect(client.patch(PATH, object('a'), [])).rejects.toThrow('cannot reach');
  expect(seen.lists).toHaveLength(1);
});

test('a page without end is dropped, and one object may be larger than a page', async () => {
  const endless = (response) => response.write(' '.repeat(MAX_PAGE_BYTES + 1));
  const { client, seen } = await faultyServer(
    [page(['a'], { continue: 't' }), endless, endless, endless, page(['x'.repeat(MAX_PAGE_BYTES)])],
    [],
    60_000,
  );
  const lengths = [];
  for await (const { items } of listPages(client, PATH)) lengths.push(items[0].metadata.name.length);
  expect(lengths).toEqual([1, MAX_PAGE_BYTES]);
  expect(seen.lists.slice(1)).toEqual(['500', '63', '8', '1'].map((limit) => ({ limit, continue: 't' })));
});

test('an aborted call rejects with the reason, and one aborted before is never sent', async () => {
  const { client, seen } = await faultyServer([silence], [], 600_000);
  const stop = new AbortController();
  const listing = listPages(client, PATH, { signal: stop.signal }).next();
  await expect.poll(() => seen.lists).toHaveLength(1);
  stop.abort(new Error('enough'));
  await expect(listing).rejects.toBe(stop.signal.reason);
  await expect(client.get(PATH, { signal: stop.signal })).rejects.toBe(stop.signal.reason);
  expect(seen.lists).toHaveLength(1);
});

test('after an abort a handler hears nothing more, not even of events that have arrived', async () => {
  const { client } = await faultyServer([page([])], [events(['ADDED', object('a')], ['ADDED', object('b')])]);
  const stop = new AbortController();
  const heard = [];
  const handler = {
    resolveCollection: async () => ({ path: PATH }),
    beginList: () => ({ add() {}, complete() {} }),
    onChange: ({ metadata }) => (heard.push(metadata.name), stop.abort()),
    onError: (error) => heard.push(error),
  };
  await listAndWatch(client, handler, stop.signal, timing);
  expect(heard).toEqual(['a']);
});
