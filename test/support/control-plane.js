import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { Agent } from 'node:https';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import {
  cli,
  freePort,
  launch,
  request,
  run,
  scratch,
  scratchFile,
  startServer,
  succeed,
  until,
} from './processes.js';

const MEDIA_TYPES = {
  merge: 'application/merge-patch+json',
  json: 'application/json-patch+json',
  apply: 'application/apply-patch+yaml',
};

/** What kube-apiserver 1.34 needs to serve MutatingAdmissionPolicy. */
export const MUTATING_POLICY_FLAGS = [
  '--feature-gates=MutatingAdmissionPolicy=true',
  '--runtime-config=admissionregistration.k8s.io/v1beta1=true',
];

/** The test user `node` authenticates as the kubelet of this Node. */
export const NODE_NAME = 'worker';

const ADMISSION = '/apis/admissionregistration.k8s.io';
const PROBED = {
  apiGroups: [''],
  apiVersions: ['v1'],
  resources: ['serviceaccounts'],
  operations: ['CREATE'],
};

/** Policies that refuse whatever they match, with their name in the answer. */
const PROBE_POLICIES = [
  {
    policies: `${ADMISSION}/v1/validatingadmissionpolicies`,
    bindings: `${ADMISSION}/v1/validatingadmissionpolicybindings`,
    policy: { validations: [{ expression: 'false' }] },
    binding: { validationActions: ['Deny'] },
  },
  {
    policies: `${ADMISSION}/v1beta1/mutatingadmissionpolicies`,
    bindings: `${ADMISSION}/v1beta1/mutatingadmissionpolicybindings`,
    policy: {
      reinvocationPolicy: 'Never',
      mutations: [
        { patchType: 'JSONPatch', jsonPatch: { expression: '[JSONPatch{op: "remove", path: "/absent"}]' } },
      ],
    },
  },
];

/** A real kube-apiserver and etcd on loopback. Services get loopback addresses too. */
export async function startControlPlane(programs, extraFlags = []) {
  const [port, etcdPort, peerPort] = [await freePort(), await freePort(), await freePort()];
  const tokens = { admin: randomUUID(), guest: randomUUID(), node: randomUUID() };
  const folder = scratch({
    'tokens.csv': `${tokens.admin},admin,1,system:masters\n${tokens.guest},guest,2,guests\n${tokens.node},system:node:${NODE_NAME},3,system:nodes\n`,
    'accounts.key': generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({
      type: 'sec1',
      format: 'pem',
    }),
  });
  const [url, etcdUrl, peerUrl] = [
    `https://127.0.0.1:${port}`,
    `http://127.0.0.1:${etcdPort}`,
    `http://127.0.0.1:${peerPort}`,
  ];
  const caFile = join(folder, 'apiserver.crt');
  const agent = new Agent({ keepAlive: true });

  let etcdData = join(folder, 'etcd');
  const startEtcd = () =>
    launch(programs.etcd, [
      `--data-dir=${etcdData}`,
      `--listen-client-urls=${etcdUrl}`,
      `--advertise-client-urls=${etcdUrl}`,
      `--listen-peer-urls=${peerUrl}`,
      `--initial-advertise-peer-urls=${peerUrl}`,
      `--initial-cluster=default=${peerUrl}`,
      '--unsafe-no-fsync',
    ]);
  let etcd = startEtcd();
  const flags = [
    `--etcd-servers=${etcdUrl}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    '--endpoint-reconciler-type=none',
    `--secure-port=${port}`,
    `--cert-dir=${folder}`,
    `--token-auth-file=${folder}/tokens.csv`,
    `--service-account-key-file=${folder}/accounts.key`,
    `--service-account-signing-key-file=${folder}/accounts.key`,
    `--service-account-issuer=${url}`,
    '--service-cluster-ip-range=127.77.0.0/24',
    ...extraFlags,
    // Last, so that a mode among the extra flags is asked first.
    ...(extraFlags.some((flag) => /^--authorization-mode=.*RBAC/.test(flag))
      ? []
      : ['--authorization-mode=RBAC']),
  ];

  let apiServer, controllers, ca;
  const kubeconfigFor = (token, name = 'test') =>
    scratchFile(
      stringify({
        apiVersion: 'v1',
        kind: 'Config',
        clusters: [{ name, cluster: { server: url, 'certificate-authority': caFile } }],
        users: [{ name, user: { token } }],
        contexts: [{ name, context: { cluster: name, user: name } }],
        'current-context': name,
      }),
    );
  const env = { KUBECONFIG: kubeconfigFor(tokens.admin), KUBECACHEDIR: join(folder, 'cache') };

  const untilRefusedBy = (name, refusal) =>
    until(async () => {
      const probe = { metadata: { name, labels: { probe: name } } };
      const { text } = await plane.send(
        'POST',
        '/api/v1/namespaces/default/serviceaccounts?dryRun=All',
        probe,
      );
      return text.includes(refusal);
    });

  const plane = {
    url,
    etcdUrl,
    env,
    tokens,
    kubeconfigFor,
    send: (method, path, body, type, user = 'admin') =>
      request(url + path, {
        method,
        ca,
        agent,
        headers: {
          authorization: `Bearer ${tokens[user]}`,
          'content-type': MEDIA_TYPES[type] ?? 'application/json',
        },
        body: typeof body === 'object' ? JSON.stringify(body) : body,
      }),
    /** Sends a request and returns the response body. Throws if the request fails. */
    async must(...args) {
      const response = await plane.send(...args);
      if (response.status >= 300) throw new Error(`${args[0]} ${args[1]}: ${response.text}`);
      return response.json;
    },
    get: (path) => plane.must('GET', path),
    create: (path, object) => plane.must('POST', path, object),
    merge: (path, patch) => plane.send('PATCH', path, patch, 'merge'),
    kubectl: (args, input) =>
      run(programs.kubectl, args, { env, input: typeof input === 'object' ? JSON.stringify(input) : input }),
    apply: (manifests, ...args) => succeed(plane.kubectl(['apply', '-f', '-', ...args], manifests)),
    cli: (args, options) => cli(args, { env, ...options }),
    createNamespace: (name, annotations) =>
      plane.create('/api/v1/namespaces', { metadata: { name, annotations } }),

    async define(...kinds) {
      for (const kind of kinds)
        await plane.create('/apis/apiextensions.k8s.io/v1/customresourcedefinitions', kind.crd);
      for (const kind of kinds) {
        await until(async () =>
          (await plane.send('GET', `/apis/${kind.apiVersion}`)).text.includes(`"${kind.match.resource}"`),
        );
        await until(async () => (await plane.send('GET', kind.path())).status === 200);
      }
    },

    /** Registers a server by URL, and waits until the API server has loaded the registration. */
    async register(server, ruleFlags = []) {
      await plane.apply(
        await succeed(cli(['manifests', `--url=${server.url}`, `--ca-file=${server.caFile}`, ...ruleFlags])),
      );
      await plane.admissionSettled();
    },

    /** Starts a server with these rules, and registers it. */
    async serve(ruleFlags, serveFlags = []) {
      const server = await startServer([...ruleFlags, ...serveFlags], { env });
      await plane.register(server, ruleFlags);
      return server;
    },

    async unregister() {
      const names = [
        'mutatingwebhookconfiguration/zz-kube-usher',
        'validatingwebhookconfiguration/kube-usher',
      ];
      await succeed(plane.kubectl(['delete', '--ignore-not-found', ...names]));
      await plane.admissionSettled();
    },

    /**
     * Waits until the API server has loaded all webhook configurations. Informers deliver in order, so once a new probe
     * configuration takes effect, all earlier ones are loaded.
     */
    async admissionSettled() {
      const closedPort = await freePort();
      for (const kind of ['Mutating', 'Validating']) {
        const name = `probe-${randomUUID()}`;
        const path = `${ADMISSION}/v1/${kind.toLowerCase()}webhookconfigurations`;
        const webhook = {
          name: `${name}.example.com`,
          sideEffects: 'None',
          admissionReviewVersions: ['v1'],
          objectSelector: { matchLabels: { probe: name } },
          clientConfig: { url: `https://127.0.0.1:${closedPort}` },
          rules: [PROBED],
        };
        await plane.create(path, { metadata: { name }, webhooks: [webhook] });
        await untilRefusedBy(name, webhook.name);
        await plane.must('DELETE', `${path}/${name}`);
      }
    },

    /** Like `admissionSettled`, for policies and their bindings, which the API server compiles once a second. */
    async policiesSettled() {
      const settle = async ({ policies, bindings, policy, binding }) => {
        if ((await plane.send('GET', `${policies}?limit=1`)).status === 404) return;
        const name = `probe-${randomUUID()}`;
        const matchConstraints = {
          resourceRules: [PROBED],
          objectSelector: { matchLabels: { probe: name } },
        };
        await plane.create(policies, { metadata: { name }, spec: { matchConstraints, ...policy } });
        await plane.create(bindings, { metadata: { name }, spec: { policyName: name, ...binding } });
        await untilRefusedBy(name, `with binding '${name}'`);
        for (const path of [bindings, policies]) await plane.must('DELETE', `${path}/${name}`);
      };
      await Promise.all(PROBE_POLICIES.map(settle));
    },

    /** Deletes every policy and binding. They stay in force until `policiesSettled`. */
    async removePolicies() {
      for (const { policies, bindings } of PROBE_POLICIES)
        for (const path of [bindings, policies]) await plane.send('DELETE', path);
    },

    async startApiServer() {
      apiServer = launch(programs['kube-apiserver'], flags);
      const isReady = async () => {
        // Each probe costs the starting server CPU time, so they are few.
        await sleep(200);
        ca = existsSync(caFile) ? readFileSync(caFile) : undefined;
        const isOk = async (path) => (await plane.send('GET', path).catch(() => ({}))).status === 200;
        return (await isOk('/readyz')) && isOk('/api/v1/namespaces/default');
      };
      await until(isReady, () => apiServer.output.stderr.slice(-2000) + etcd.output.stderr.slice(-2000));
    },
    /** Starts the workload controllers, and any others named. With no scheduler or kubelet, their Pods stay Pending. */
    async startControllers(...others) {
      controllers = launch(programs['kube-controller-manager'], [
        `--kubeconfig=${env.KUBECONFIG}`,
        '--secure-port=0',
        '--leader-elect=false',
        `--service-account-private-key-file=${folder}/accounts.key`,
        [
          '--controllers=deployment,replicaset,statefulset,job,serviceaccount,garbagecollector,clusterrole-aggregation',
          ...others,
        ].join(),
      ]);
      await until(
        async () =>
          (await plane.send('GET', '/api/v1/namespaces/default/serviceaccounts/default')).status === 200,
        () => controllers.output.stderr.slice(-2000),
      );
    },
    /** Backs up etcd. Returns a function that stops the API server, and restarts both from that backup. */
    async backUp() {
      const backup = scratch();
      await etcd.stop('SIGTERM');
      cpSync(etcdData, backup, { recursive: true });
      etcd = startEtcd();
      await until(async () => (await plane.send('GET', '/api/v1/namespaces/default')).status === 200);
      return async () => {
        await Promise.all([apiServer.stop(), etcd.stop()]);
        etcdData = backup;
        etcd = startEtcd();
        await plane.startApiServer();
      };
    },
    stopApiServer: () => apiServer.stop(),
    stop: () => Promise.all([controllers?.stop(), apiServer.stop(), etcd.stop()]),
  };
  await plane.startApiServer();
  return plane;
}
