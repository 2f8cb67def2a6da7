import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { postgresPrograms, startPostgres } from '../test/support/postgres.js';
import { request, scratch, until } from '../test/support/processes.js';
import { serveIndex } from './index-server.js';

/** Runs a measurement once for each store. It gets a function that makes an empty `--db`, and a `record` that names the store. */
export async function onEachStore(record, measure) {
  const { programs, remove } = postgresPrograms();
  const postgres = await startPostgres(programs);
  const stores = {
    file: async () => join(scratch(), 'index.db'),
    PostgreSQL: async () => (await postgres.database()).url,
  };
  try {
    for (const [store, newDatabase] of Object.entries(stores))
      await measure(newDatabase, (name, ...figure) => record(`${store}: ${name}`, ...figure));
  } finally {
    await postgres.stop();
    remove();
  }
}

/** Serves an index of one control plane, and waits until it has listed everything. */
export async function serveListed(plane, db, resources, { flags = [], ...options } = {}) {
  const env = { KUBECONFIG: plane.kubeconfigFor(plane.tokens.admin, 'hub') };
  const server = await serveIndex({ env, tokens: plane.tokens, ...options }, db, [...resources, ...flags]);
  await server.listed(resources.length);
  await until(async () => (await request(`${server.status}/readyz`)).status === 200);
  return server;
}

/** Times how long a user's query takes to start returning `count` objects. A refused query is retried. */
export async function timeUntilFound(server, user, parameters, count) {
  const startedAt = performance.now();
  while ((await server.ask(user, parameters)).json.items?.length !== count) {
    assert.ok(performance.now() - startedAt < 300_000, 'it never showed');
    await sleep(10);
  }
  return performance.now() - startedAt;
}

/** An object as the API server would have stored it. */
export const storedObject = (apiVersion, kind, namespace, name, rest) => ({
  apiVersion,
  kind,
  ...rest,
  metadata: {
    name,
    namespace,
    uid: crypto.randomUUID(),
    creationTimestamp: new Date().toISOString().replace(/\.\d+/, ''),
    ...rest?.metadata,
  },
});

/** The key and value in etcd of a RoleBinding. */
export const bindingEntry = (namespace, name, roleRef, subject) => [
  `rolebindings/${namespace}/${name}`,
  storedObject('rbac.authorization.k8s.io/v1', 'RoleBinding', namespace, name, {
    roleRef,
    subjects: [subject],
  }),
];
