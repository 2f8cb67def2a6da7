import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI, launch, request, scratch, served } from './processes.js';

/**
 * Stands in for the kubelet and kube-proxy: runs an applied Deployment's own command as local processes,
 * with its ServiceAccount's token, behind the Service's real address.
 */
export async function runInstall(plane, extraArgs = [], namespace = 'kube-usher') {
  const { spec: pod } = (await plane.get(`/apis/apps/v1/namespaces/${namespace}/deployments/kube-usher`)).spec
    .template;
  const { spec: service } = await plane.get(`/api/v1/namespaces/${namespace}/services/kube-usher`);
  const [container] = pod.containers;
  const { status } = await plane.create(
    `/api/v1/namespaces/${namespace}/serviceaccounts/${pod.serviceAccountName}/token`,
    { spec: {} },
  );
  const env = { KUBECONFIG: plane.kubeconfigFor(status.token) };
  const config = scratch(
    (await plane.get(`/api/v1/namespaces/${namespace}/configmaps/${pod.volumes[0].configMap.name}`)).data,
  );
  const { port, targetPort } = service.ports.find(({ name }) => name === 'webhook');
  const { containerPort } = container.ports.find(({ name }) => name === targetPort);

  const replicas = new Set();
  const subnet = `127.78.${Math.floor(Math.random() * 250)}`;
  const launched = [];
  let endpoints = [];
  let turn = 0;
  let probing = true;

  const proxy = net.createServer((client) => {
    if (endpoints.length === 0) return client.resetAndDestroy();
    const upstream = net.connect({
      port: containerPort,
      host: endpoints[turn++ % endpoints.length].ip,
      noDelay: true,
    });
    client.setNoDelay().pipe(upstream).pipe(client);
    client.on('error', () => upstream.destroy());
    upstream.on('error', () => client.destroy());
  });
  await once(proxy.listen(port, service.clusterIP), 'listening');

  async function probe() {
    const isReady = async (replica) =>
      (await request(replica.status + container.readinessProbe.httpGet.path).catch(() => ({}))).status ===
      200;
    const all = [...replicas];
    const ready = await Promise.all(all.map(isReady));
    endpoints = all.filter((_replica, index) => ready[index]);
  }
  (async () => {
    for (; probing; await sleep(300)) await probe();
  })();

  return {
    replicas,
    async startReplica(extraEnv) {
      const ip = `${subnet}.${launched.length + 1}`;
      // A pod has a network of its own. Here one loopback address stands for all of it.
      const args = container.args
        .map((arg) => (arg.startsWith('--host=') ? `--host=${ip}` : arg))
        .map((arg) => arg.replace(container.volumeMounts[0].mountPath, config));
      const child = launch(process.execPath, [CLI, ...args, ...extraArgs], { env: { ...env, ...extraEnv } });
      launched.push(child);
      const replica = {
        ...(await served(child)),
        ip,
        port: containerPort,
      };
      replicas.add(replica);
      await probe();
      return replica;
    },
    async stop() {
      probing = false;
      proxy.close();
      await Promise.all(launched.map((replica) => replica.stop()));
    },
  };
}
