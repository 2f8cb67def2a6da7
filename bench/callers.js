import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import https from 'node:https';
import { join } from 'node:path';
import { createSecureContext } from 'node:tls';
import { customKind } from '../test/support/kinds.js';
import { accountToken, createMap, grant, LIST_MAPS, RBAC } from '../test/support/served-index.js';
import { putInEtcd } from './fleet.js';
import { CERT_DIR, controlPlane, memoryMiB } from './harness.js';
import { longestWaits, medianOf, recorder } from './index-server.js';
import { bindingEntry, onEachStore, serveListed, storedObject } from './index-stores.js';

const NAMESPACES = Array.from({ length: 5000 }, (_, at) => `team-${at}`);
const KINDS = Array.from({ length: 39 }, (_, at) => customKind('example.com', `Kind${at}x`));
const RESOURCES = ['configmaps', ...KINDS.map(({ match }) => `${match.resource}.example.com`)];
const RULES = [{ verbs: ['list'], apiGroups: ['', 'example.com'], resources: ['*'] }];
const SIMPLE = { q: 'needle', namespace: 'default' };
const LONG_WORD = 'x'.repeat(70);

const terms = (count, termAt) => Array.from({ length: count }, (_, at) => ['q', termAt(at)]);
/** Each is a user and a query. `guest` and `roles` may list the 5,000 namespaces, and not the large ConfigMaps. */
const HARD_QUERIES = {
  '16 times 0.0.0.0': ['guest', terms(16, () => '0.0.0.0')],
  'ten different runs of zeros': [
    'guest',
    terms(10, (at) =>
      Array(at + 1)
        .fill(0)
        .join('.'),
    ),
  ],
  'phrases that read each large object': [
    'admin',
    [...terms(9, (at) => `${'0.'.repeat(at + 1)}${LONG_WORD}`), ['facet', 'status']],
  ],
  'pages of 8 MiB': ['admin', { namespace: 'large' }],
  'one role in 5,000 namespaces': ['guest', { facet: 'namespace' }],
  'a role of its own in each of 5,000 namespaces': ['roles', { facet: 'namespace' }],
};

/** Measures how one caller's queries affect other callers' latency, and the server's memory. */
export default async function callers() {
  const { rows, record } = recorder();
  const plane = await controlPlane();
  await fill(plane);
  await onEachStore(record, async (newDatabase, record) => {
    const server = await serveListed(plane, await newDatabase(), RESOURCES);
    for (const user of ['guest', 'roles']) {
      const { facets } = (await server.ask(user, { facet: 'namespace' })).json;
      assert.equal(Object.keys(facets.namespace).length, NAMESPACES.length);
      const ms = await medianOf(5, async () => (await server.ask(user, { q: 'needle' })).ms);
      record(`a word, for ${user === 'guest' ? 'one role' : '5,000 roles'} in 5,000 namespaces`, ms, 'ms');
    }
    await measureUnread(server, plane, record);
    for (const [name, [user, parameters]] of Object.entries(HARD_QUERIES)) {
      const flood = () =>
        Promise.all(Array.from({ length: 16 }, () => statusOf(server, plane.tokens[user], parameters)));
      const { probe, query, result } = await longestWaits(server, 'other', SIMPLE, flood);
      assert.ok(result.every((status) => [200, 408].includes(status)));
      record(`${name}: answered, of 16`, result.filter((status) => status === 200).length, '');
      record(`${name}: the longest /healthz`, probe, 'ms');
      record(`${name}: the longest query of another caller`, query, 'ms');
    }
    record('peak RSS', memoryMiB(server.child.pid, 'VmHWM'), 'MiB');
    await server.stop();
  });
  await plane.stop();
  return rows;
}

/** Discards the response body, since parsing it would delay the other measurements in this process. */
async function statusOf(server, token, parameters) {
  const [response] = await once(get(server, token, parameters), 'response');
  await once(response.resume(), 'end');
  return response.statusCode;
}

let secureContext;

function get({ url }, token, parameters) {
  secureContext ??= createSecureContext({ ca: readFileSync(join(CERT_DIR, 'ca.crt')) });
  const options = { secureContext, headers: { authorization: `Bearer ${token}` }, agent: false };
  return https.get(`${url}/search?${new URLSearchParams(parameters)}`, options).on('error', () => {});
}

async function fill(plane) {
  await plane.define(...KINDS);
  await plane.create(`${RBAC}/clusterroles`, { metadata: { name: 'reader' }, rules: RULES });
  const account = { kind: 'ServiceAccount', name: 'roles', namespace: 'default' };
  const entriesOf = (namespace, at) => {
    const { apiVersion, match } = KINDS[at % KINDS.length];
    return [
      [`namespaces/${namespace}`, storedObject('v1', 'Namespace', undefined, namespace)],
      [
        `roles/${namespace}/own`,
        storedObject('rbac.authorization.k8s.io/v1', 'Role', namespace, 'own', { rules: RULES }),
      ],
      bindingEntry(namespace, 'own', { kind: 'Role', name: 'own' }, account),
      bindingEntry(
        namespace,
        'reader',
        { kind: 'ClusterRole', name: 'reader' },
        { kind: 'Group', name: 'guests' },
      ),
      [`configmaps/${namespace}/settings`, storedObject('v1', 'ConfigMap', namespace, 'settings')],
      [
        `example.com/${match.resource}/${namespace}/one`,
        storedObject(apiVersion, match.kind, namespace, 'one'),
      ],
    ];
  };
  await putInEtcd(plane, NAMESPACES.flatMap(entriesOf), (entry) => entry);
  await plane.createNamespace('large');
  // One character outside Latin-1 makes JavaScript keep a whole text in two bytes for each.
  for (let count = 0; count < 40; count++)
    await createMap(plane, 'large', `zeros-${count}`, `${'0,'.repeat(500_000)}${LONG_WORD} ☃`);
  await createMap(plane, 'default', 'simple');
  await grant(plane, 'system:serviceaccount:default:other', LIST_MAPS, 'default');
  for (const name of ['other', 'roles']) plane.tokens[name] = await accountToken(plane, name);
  for (let count = 0; count < 30; count++) {
    await grant(plane, `system:serviceaccount:default:slow-${count}`, LIST_MAPS, 'large');
    plane.tokens[`slow-${count}`] = await accountToken(plane, `slow-${count}`);
  }
}

/** Sixty queries for 8 MiB each, of which only the headers are read. */
async function measureUnread(server, { tokens }, record) {
  record('RSS before the unread answers', memoryMiB(server.child.pid, 'VmRSS'), 'MiB');
  for (const [name, userAt] of Object.entries({
    'one caller': () => 'admin',
    '30 callers': (at) => `slow-${at % 30}`,
  })) {
    const requests = Array.from({ length: 60 }, (_, at) =>
      get(server, tokens[userAt(at)], { namespace: 'large' }),
    );
    await Promise.allSettled(requests.map((request) => once(request, 'response')));
    record(`peak RSS with 60 unread answers of ${name}`, memoryMiB(server.child.pid, 'VmHWM'), 'MiB');
    for (const request of requests) request.destroy();
  }
}
