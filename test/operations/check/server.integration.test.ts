import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import https from 'node:https';
import { dirname, join } from 'node:path';
import { afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { FREEZE_ID, MODE_FLAGS } from '../../support/in-process-install.js';
import { builtIn, rulesText } from '../../support/kinds.js';
import { podTemplateOf, runInstall } from '../../support/local-install.js';
import { cli, rulesFlag, scratchFile, startServer, succeed, until } from '../../support/processes.js';

// OURS and OTHER call the webhook for the same writes, so their registrations are the same.
const tier = (value) => ({
  match: [builtIn.configMaps],
  setFields: { fields: [{ field: 'data.tier', value }] },
});
const [OURS, OTHER] = [rulesFlag(tier('basic')), rulesFlag(tier('gold'))];
const HOME = '/api/v1/namespaces/kube-usher';

describeWithCluster('check --cluster, of the server', (plane) => {
  async function check(...args) {
    const { code, stdout, stderr } = await plane.cli(['check', '--cluster', '-ojson', ...args]);
    const { problems, warnings = [] } = JSON.parse(stdout);
    expect(stderr).toBe(warnings.map((warning) => `warning: ${warning}\n`).join(''));
    return [code, ...problems.map(({ check: name, message }) => `${name}: ${message}`), ...warnings];
  }
  const expectCheck = async (args, code, ...patterns) =>
    expect(await check(...args)).toEqual([
      code,
      ...patterns.map((pattern) => expect.stringMatching(pattern)),
    ]);

  async function serve(...flags) {
    const server = await startServer(flags);
    onTestFinished(() => server.stop());
    return server;
  }

  /** Stands in for a server of an earlier release, which answers 404 to all but reviews. */
  async function serveAsReleased() {
    const current = await serve(OURS);
    const [cert, key] = ['tls.crt', 'tls.key'].map((name) =>
      readFileSync(join(dirname(current.caFile), name)),
    );
    const server = https.createServer({ cert, key }, (_request, response) =>
      response.writeHead(404).end('not found\n'),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close().closeAllConnections());
    return { ...current, url: `https://127.0.0.1:${server.address().port}` };
  }

  beforeAll(async () => {
    const grant = async (name, resources, ...users) => {
      await succeed(plane.kubectl(['create', 'clusterrole', name, '--verb=list', `--resource=${resources}`]));
      await succeed(
        plane.kubectl([
          'create',
          'clusterrolebinding',
          name,
          `--clusterrole=${name}`,
          ...users.map((user) => `--user=${user}`),
        ]),
      );
    };
    await grant(
      'hooks',
      'mutatingwebhookconfigurations,validatingwebhookconfigurations',
      'auditor',
      'viewer',
    );
    await grant('pods', 'pods', 'viewer');
  });
  afterEach(() => plane.unregister());

  describe('at a URL', () => {
    test('that is up, runs other rules, hangs or is down', async () => {
      const server = await serve(OURS);
      await plane.register(server, [OURS]);
      await expectCheck([OURS], 0);
      const respelt = stringify(JSON.parse(rulesText(tier('basic'))), { sortMapEntries: true });
      await expectCheck([`--rules=${scratchFile(`# ours\n${respelt}`)}`], 0);
      await expectCheck([OTHER], 1, /^other-rules: the webhook runs other rules/);
      server.child.kill('SIGSTOP');
      await expectCheck([OURS], 1, /^down: .*no answer within 5 s/);
      await server.stop();
      await expectCheck([OURS], 1, /^down: .*ECONNREFUSED/);
      await expectCheck([OURS, '--skip=down'], 0);
    });

    test('whose certificate the API server would not trust', async () => {
      const [server, other] = await Promise.all([serve(OURS), serve(OURS)]);
      await plane.register({ ...server, caFile: other.caFile }, [OURS]);
      await expectCheck([OURS], 1, /^down: .*certificate/);
    });

    test('that wants a client certificate, or is of an earlier release, is not called down', async () => {
      const released = await serveAsReleased();
      await plane.register(released, [OURS]);
      await expectCheck([OURS], 0, /cannot tell which rules the webhook runs: .*release/);
      await plane.register(await serve(OURS, `--client-ca=${released.caFile}`), [OURS]);
      await expectCheck([OURS], 0, /cannot tell which rules the webhook runs: .*--client-ca/);
    });
  });

  describe('behind a Service', () => {
    /** Applies an install, with the CA that its server would publish. */
    async function install(flag, { caFile }) {
      await plane.apply(await succeed(cli(['manifests', flag])));
      const patch = [
        { op: 'add', path: '/webhooks/0/clientConfig/caBundle', value: readFileSync(caFile, 'base64') },
      ];
      await plane.must(
        'PATCH',
        '/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/zz-kube-usher',
        patch,
        'json',
      );
    }

    /** A pod of the Deployment as it is now, with the status that a kubelet would give it. */
    async function addPod(name, { isReady = true, startedAt = '2020-01-01T00:00:00Z' } = {}) {
      const { metadata, spec } = await podTemplateOf(plane, 'kube-usher', 'kube-usher');
      await plane.create(`${HOME}/pods`, { metadata: { ...metadata, name }, spec });
      onTestFinished(() => plane.send('DELETE', `${HOME}/pods/${name}`));
      await setStatus(name, { isReady, startedAt });
    }
    function setStatus(name, { isReady = true, startedAt }) {
      const status = {
        podIPs: [{ ip: '127.0.0.1' }],
        podIP: '127.0.0.1',
        conditions: [{ type: 'Ready', status: isReady ? 'True' : 'False' }],
        containerStatuses: [{ name: 'kube-usher', state: { running: { startedAt } } }],
      };
      return plane.must('PATCH', `${HOME}/pods/${name}/status`, { status }, 'merge');
    }

    /** The API server refuses an endpoint on loopback, so it goes straight into etcd. */
    async function route(pod, { url }, key = 'addresses') {
      const metadata = { name: 'kube-usher', namespace: 'kube-usher' };
      const address = { ip: '127.0.0.1', targetRef: { kind: 'Pod', name: pod, namespace: 'kube-usher' } };
      const subsets = [{ [key]: [address], ports: [{ name: 'webhook', port: Number(new URL(url).port) }] }];
      const value = btoa(JSON.stringify({ apiVersion: 'v1', kind: 'Endpoints', metadata, subsets }));
      const body = JSON.stringify({ key: btoa('/registry/services/endpoints/kube-usher/kube-usher'), value });
      expect((await fetch(`${plane.etcdUrl}/v3/kv/put`, { method: 'POST', body })).status).toBe(200);
      onTestFinished(() => plane.send('DELETE', `${HOME}/endpoints/kube-usher`));
    }

    test('that has no ready pod, or a ready one that the API server cannot reach', async () => {
      const server = await serve(OURS);
      await install(OURS, server);
      await addPod('a', { isReady: false });
      await expectCheck([], 1, /^down: .*no ready pod; see "kubectl -n kube-usher describe pods"$/);
      await route('a', server, 'notReadyAddresses');
      await expectCheck([], 1, /^down: .*no ready pod/);
      await expectCheck(['--as=viewer'], 1, /^down: .*no ready pod/);
      await expectCheck(
        ['--as=auditor'],
        0,
        /cannot tell whether the webhook is up.*cannot list resource "pods"/,
      );
      expect((await plane.cli(['check', '--cluster', '--as=auditor'])).stderr).toMatch(
        /1 rule, no problems, 1 warning\n$/,
      );

      await setStatus('a', {});
      await route('a', server);
      await expectCheck([], 0);
      await expectCheck(['--as=viewer'], 0);
      await server.stop();
      await expectCheck([], 1, /^down: .*connection refused.*firewall/);
    });

    test('that runs other rules than those installed, or those given', async () => {
      const server = await serve(OTHER);
      await install(OURS, server);
      await addPod('a');
      await route('a', server);
      await expectCheck([], 1, /^other-rules: the webhook runs other rules; .*rollout restart/);
      await expectCheck([OTHER], 0);
      await route('a', await serve(OURS));
      await expectCheck([OTHER], 1, /^other-rules: .*installed with other rules; .*--only workload/);
    });

    test.each(['an earlier release', '--client-ca'])('with %s is checked by its pods', async (kind) => {
      const released = await serveAsReleased();
      const server = kind === '--client-ca' ? await serve(OURS, `--client-ca=${released.caFile}`) : released;
      await install(OTHER, server);
      await addPod('old');
      await route('old', server);
      await expectCheck([], 0);

      await install(OURS, server);
      await addPod('new');
      await expectCheck([], 1, /^other-rules: the webhook runs other rules in old, /);
      // A container that starts again reads the new ConfigMap, whatever its pod's annotation says.
      await setStatus('old', { startedAt: '2100-01-01T00:00:00Z' });
      await expectCheck([], 0);
    });

    test('that leads to a server without endpoints', async () => {
      await plane.apply(await succeed(cli(['manifests', OURS])));
      const local = await runInstall(plane);
      onTestFinished(() => local.stop());
      await local.startReplica();
      await local.dispenseWithEndpoints();
      onTestFinished(() => plane.send('DELETE', `${HOME}/services/kube-usher`));
      await until(async () => (await check())[0] === 0);
      await expectCheck([], 0);
      await local.stop();
      await expectCheck([], 1, /^down: /);
    });

    test('is not looked for in an install that needs no pods', async () => {
      await plane.apply(await succeed(cli(['manifests', rulesFlag(FREEZE_ID), ...MODE_FLAGS.validation])));
      onTestFinished(() => plane.removePolicies());
      await expectCheck([], 0);
    });
  });
});
