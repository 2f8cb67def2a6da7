import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { postgresPrograms, startPostgres } from '../test/support/postgres.js';
import { request, until } from '../test/support/processes.js';
import { deploymentOf, factsOf } from './fleet-objects.js';
import { ALL_FACETS, assertAnswer, DEAREST, expectedOf } from './fleet-queries.js';
import { bindingsPath, deploymentPath, GRANTED } from './fleet.js';
import { median, memoryMiB, timed } from './harness.js';
import { medianOf, recorder, serveIndex, timeEverything, timeOf, timeTerms } from './index-server.js';
import { startRelayedFleet } from './relayed-fleet.js';

const [CLUSTERS, EACH] = [50, Number(process.env.OBJECTS ?? 500_000) / 50];
const OBJECTS = CLUSTERS * EACH;
/** Deployments, namespaces and the four kinds of RBAC. */
const WATCHES_EACH = 6;
const MANY_CLUSTERS = 250;
/** All other settings are PostgreSQL's defaults, including fsync. */
const SETTINGS = { shared_buffers: '3GB', max_wal_size: '8GB' };
/** Each watch is renewed after one to two minutes. */
const IDLE_MS = 120_000;

export default async function replicas() {
  const { rows, record } = recorder();
  const { programs, remove } = postgresPrograms();
  const [postgres, relayed] = [await startPostgres(programs, SETTINGS), await startRelayedFleet()];
  try {
    await measureFleet(postgres, relayed, record);
    await measureWatches(postgres, relayed, record);
  } finally {
    await Promise.all([postgres.stop(), relayed.stop()]);
    remove();
  }
  return rows;
}

/** Returns the CPU seconds that a process and its exited children have used. */
function cpuSeconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / 100;
}

async function writerCpuSeconds(database) {
  const holders = await database.sql("SELECT DISTINCT pid FROM pg_locks WHERE locktype = 'advisory'");
  return holders.reduce((sum, { pid }) => sum + cpuSeconds(pid), 0);
}

const ready = (server) => until(async () => (await request(`${server.status}/readyz`)).status === 200);
const held = (server) => server.lines('collecting').length - server.lines('no longer collecting').length;

async function current(server) {
  while ((await server.ask('admin', { q: 'nothing' })).json.stale.length > 0) await sleep(200);
}

async function measureFleet(postgres, relayed, record) {
  const [fleet, database] = [relayed.sized(CLUSTERS, EACH), await postgres.database()];
  const facts = fleet.names.flatMap((name) => Array.from({ length: EACH }, (_, at) => factsOf(name, at)));
  const visible = facts.filter(({ namespace }) => GRANTED.has(namespace));

  const first = await serveIndex(fleet, database.url);
  record(`first pass of ${OBJECTS}, by one replica`, (await timed(() => first.listed(CLUSTERS))) / 1000, 's');
  record("an object: the replica's CPU", (cpuSeconds(first.child.pid) * 1e6) / OBJECTS, 'µs');
  record("an object: PostgreSQL's CPU", ((await writerCpuSeconds(database)) * 1e6) / OBJECTS, 'µs');
  const [{ bytes }] = await database.sql("SELECT pg_total_relation_size('kube_usher.objects') AS bytes");
  record('an object: in the database', bytes / OBJECTS, 'bytes');
  const [{ hot }] = await database.sql(
    "SELECT pg_relation_size('kube_usher.objects') + pg_indexes_size('kube_usher.objects') AS hot",
  );
  record('an object: of that, its row and indexes', hot / OBJECTS, 'bytes');
  await ready(first);
  await current(first);
  const all = await first.ask('admin', ALL_FACETS);
  assertAnswer(all, expectedOf(facts, 'name', ALL_FACETS));
  record(
    'an object: as JSON',
    median(all.json.items.map(({ object }) => JSON.stringify(object).length)),
    'bytes',
  );

  // Autovacuum would do this within a minute, in the midst of the measurement.
  await database.sql('VACUUM ANALYZE');
  await timeTerms(first, visible, record);
  await timeEverything(first, { guest: visible, admin: facts }, record);
  for (const [name, terms] of Object.entries(DEAREST)) {
    const { status, ms } = await first.ask('admin', [...terms.map((term) => ['q', term]), ...ALL_FACETS]);
    assert.ok([200, 408].includes(status));
    record(`${name}: ${status === 408 ? 'timed out after' : 'answered in'}`, ms, 'ms');
  }

  for (const signal of ['SIGKILL', 'SIGSTOP']) await timeTakeover(first, fleet, database, signal, record);
  await timeChanges(first, relayed.plane, record);
  record('peak RSS of the replica that did all that', memoryMiB(first.child.pid, 'VmHWM'), 'MiB');
  await first.stop('SIGTERM');
}

async function timeTakeover(survivor, fleet, database, signal, record) {
  const other = await serveIndex(fleet, database.url);
  await other.listed(CLUSTERS / 2);
  await current(survivor);
  assert.deepEqual([survivor, other].map(held), [CLUSTERS / 2, CLUSTERS / 2]);
  const [startedAt, listedBefore] = [performance.now(), survivor.lines('current').length];
  other.child.kill(signal);
  await until(() => held(survivor) === CLUSTERS);
  record(`after ${signal}, all is taken over in`, (performance.now() - startedAt) / 1000, 's');
  await survivor.listed(listedBefore + CLUSTERS / 2);
  record(`after ${signal}, all is listed again in`, (performance.now() - startedAt) / 1000, 's');
  await other.stop();
}

/** Every cluster is the same API server, so one write there is an event in each. */
async function timeChanges(server, plane, record) {
  const count = async (user, parameters) =>
    Object.keys((await server.ask(user, { ...parameters, limit: 1, facet: 'cluster' })).json.facets.cluster)
      .length;
  const [facts, writes] = [factsOf('changing', 0), 100];
  const [path, startedAt] = [deploymentPath(facts), performance.now()];
  await plane.create(path.replace(/[^/]*$/, ''), deploymentOf(facts));
  for (let write = 1; write <= writes; write++)
    await plane.must('PATCH', path, { metadata: { annotations: { note: `write${write}` } } }, 'merge');
  while ((await count('admin', { q: `write${writes}` })) < CLUSTERS) await sleep(100);
  record(
    'changes stored by one replica',
    ((writes + 1) * CLUSTERS * 1000) / (performance.now() - startedAt),
    'a second',
  );

  assert.equal(await count('guest', { q: `write${writes}` }), CLUSTERS);
  const ms = await timed(async () => {
    await plane.must('DELETE', `${bindingsPath(facts.namespace)}/reader`);
    while ((await count('guest', { q: `write${writes}` })) > 0);
  });
  record('a binding revoked in every cluster shows within', ms, 'ms');
  await plane.must('DELETE', path);
}

/** The cost of a watch is the difference between few idle clusters and many. */
async function measureWatches(postgres, relayed, record) {
  const costs = [];
  for (const clusters of [CLUSTERS, MANY_CLUSTERS]) {
    const database = await postgres.database();
    const server = await serveIndex(relayed.sized(clusters, 0), database.url);
    await server.listed(clusters);
    await ready(server);
    await current(server);
    const cpu = async () => [cpuSeconds(server.child.pid), await writerCpuSeconds(database)];
    const before = await cpu();
    record(`${clusters} idle clusters: the replica's CPU to start`, before[0], 's');
    await sleep(IDLE_MS);
    const [own, theirs] = (await cpu()).map((seconds, at) => ((seconds - before[at]) * 1e6) / IDLE_MS);
    costs.push({ own, theirs, mib: memoryMiB(server.child.pid, 'VmHWM') });
    record(`${clusters} idle clusters: peak RSS`, costs.at(-1).mib, 'MiB');
    const ask = () => timeOf(server, 'guest', { q: 'nothing' }, expectedOf([]));
    record(`${clusters} idle clusters: a caller's first query`, await ask(), 'ms');
    record(`${clusters} idle clusters: the next ones`, await medianOf(21, ask), 'ms');
    await server.stop('SIGTERM');
  }
  const each = (part) => (costs[1][part] - costs[0][part]) / ((MANY_CLUSTERS - CLUSTERS) * WATCHES_EACH);
  record('a watch: memory', each('mib') * 1024, 'KiB');
  record("1,000 watches: the replica's CPU", each('own') * 1000, 'millicores');
  record("1,000 watches: PostgreSQL's CPU", each('theirs') * 1000, 'millicores');
}
