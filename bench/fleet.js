import assert from 'node:assert/strict';
import { delimiter } from 'node:path';
import { request, until } from '../test/support/processes.js';
import { CLUSTERS, deploymentOf, factsOf, NAMESPACES } from './fleet-objects.js';
import { controlPlane } from './harness.js';

const RBAC = '/apis/rbac.authorization.k8s.io/v1';
const PUTS_PER_TRANSACTION = 100;

/** The namespaces in which the user `guest` may list Deployments. */
export const GRANTED = new Set(NAMESPACES.filter((_, index) => index % 10 === 0));
export const bindingsPath = (namespace) => `${RBAC}/namespaces/${namespace}/rolebindings`;
export const deploymentPath = ({ namespace, name }) =>
  `/apis/apps/v1/namespaces/${namespace}/deployments/${name}`;

/** Starts an API server and an etcd for each cluster. `facts` describes the objects that they hold. */
export async function startFleet() {
  const planes = {};
  for (const cluster of CLUSTERS)
    planes[cluster] = await prepared(await controlPlane(['--request-timeout=10m']));
  const kubeconfigs = CLUSTERS.map((name) => planes[name].kubeconfigFor(planes[name].tokens.admin, name));
  const facts = [];
  return {
    planes,
    facts,
    tokens: planes.hub.tokens,
    env: { ...planes.hub.env, KUBECONFIG: kubeconfigs.join(delimiter) },
    async growTo(total) {
      const [from, length] = [facts.length, total - facts.length].map((count) => count / CLUSTERS.length);
      const grow = (cluster) => {
        const added = Array.from({ length }, (_, index) => factsOf(cluster, from + index));
        facts.push(...added);
        return store(planes[cluster], added);
      };
      await Promise.all(CLUSTERS.map(grow));
    },
    stop: () => Promise.all(Object.values(planes).map((plane) => plane.stop())),
  };
}

/** Gives a cluster its namespaces, and `guest` its rights. */
export async function prepared(plane) {
  await Promise.all(NAMESPACES.map((name) => plane.createNamespace(name)));
  const metadata = { name: 'reader' };
  const rules = [{ apiGroups: ['apps'], resources: ['deployments'], verbs: ['list'] }];
  await plane.create(`${RBAC}/clusterroles`, { metadata, rules });
  for (const namespace of GRANTED)
    await plane.create(bindingsPath(namespace), {
      metadata,
      roleRef: { kind: 'ClusterRole', ...metadata },
      subjects: [{ kind: 'User', name: 'guest' }],
    });
  return plane;
}

/** Writes objects to etcd by their keys, as a restore would: a POST for each would take most of a benchmark's time. */
export async function putInEtcd(plane, items, entryOf) {
  const put = ([key, object]) => ({
    requestPut: { key: btoa(`/registry/${key}`), value: btoa(JSON.stringify(object)) },
  });
  for (let at = 0; at < items.length; at += PUTS_PER_TRANSACTION) {
    const body = JSON.stringify({
      success: items.slice(at, at + PUTS_PER_TRANSACTION).map((item) => put(entryOf(item))),
    });
    const { status, text } = await request(`${plane.etcdUrl}/v3/kv/txn`, { method: 'POST', body });
    assert.equal(status, 200, text);
  }
}

async function store(plane, facts) {
  await putInEtcd(plane, facts, (each) => [`deployments/${each.namespace}/${each.name}`, deploymentOf(each)]);
  const cached = `${deploymentPath(facts.at(-1))}?resourceVersion=0`;
  await until(async () => (await plane.send('GET', cached)).status === 200);
}
