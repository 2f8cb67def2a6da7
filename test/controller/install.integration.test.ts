import { afterEach, expect, onTestFinished, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { issueCertificateSet, toSecretFiles } from '../../src/certificates/rotation.js';
import { describeWithCluster, helm } from '../support/cluster-suite.js';
import {
  applyRuleSet,
  controllerManifests,
  crdEstablished,
  labelRule,
  ruleSet,
  sendRuleSet,
  untilReason,
} from '../support/controller.js';
import { CONFIGURATIONS, removeClusterWideObjects } from '../support/installed.js';
import { runInstall } from '../support/local-install.js';
import { run, scratchFile, succeed, until } from '../support/processes.js';

const lifetimes = { leaf: 86_400_000, ca: 864_000_000 };

describeWithCluster("the controller's install", (plane) => {
  const labelsIn = async (namespace) =>
    (
      await plane.create(`/api/v1/namespaces/${namespace}/configmaps?dryRun=All`, {
        metadata: { name: 'new' },
      })
    ).metadata.labels;

  async function startPod(namespace) {
    await crdEstablished(plane);
    const install = await runInstall(plane, ['--shutdown-delay=0s'], namespace);
    onTestFinished(() => install.stop());
    await install.startReplica();
  }

  afterEach(async () => {
    await removeClusterWideObjects(plane);
    await succeed(plane.kubectl(['delete', 'crd/rulesets.kube-usher.dev']));
  });

  test('the committed kustomization applies, and its pods meet the restricted level', async () => {
    expect(await plane.kubectl(['apply', '-k', 'manifests/controller'])).toMatchObject({
      code: 0,
      stderr: '',
    });
    await startPod('kube-usher');
    await applyRuleSet(plane, ruleSet('a', labelRule('a')));
    expect([await labelsIn('default'), await labelsIn('kube-usher')]).toEqual([{ a: 'yes' }, undefined]);
  });

  test.skipIf(!helm)(
    'the committed chart installs in any namespace, and an upgrade keeps what the controller wrote',
    async () => {
      const release = (verb) =>
        succeed(
          run(
            helm,
            [verb, 'kube-usher', 'manifests/controller/chart', '-n', 'charted', '--create-namespace'],
            { env: plane.env },
          ),
        );
      await release('install');
      await startPod('charted');
      await applyRuleSet(plane, ruleSet('a', labelRule('a')));
      const generations = async () =>
        (await Promise.all(CONFIGURATIONS.map(plane.get))).map(({ metadata }) => metadata.generation);
      const before = await generations();
      await release('upgrade');
      expect([await generations(), await labelsIn('default'), await labelsIn('charted')]).toEqual([
        before,
        { a: 'yes' },
        undefined,
      ]);
    },
  );

  test('with --cert-manager, rules wait for the injected CA, and each new webhook gets it', async () => {
    const files = toSecretFiles(
      await issueCertificateSet({ names: ['kube-usher.managed.svc'], lifetimes }, []),
    );
    const objects = parseAllDocuments(await controllerManifests('--cert-manager', '-n', 'managed')).map(
      (document) => document.toJS(),
    );
    await plane.apply({
      apiVersion: 'v1',
      kind: 'List',
      items: objects.filter(({ apiVersion }) => !apiVersion.startsWith('cert-manager.io')),
    });
    await plane.create('/api/v1/namespaces/managed/secrets', {
      metadata: { name: 'kube-usher-serving' },
      stringData: { 'tls.crt': files['tls.crt'], 'tls.key': files['tls.key'] },
    });
    await startPod('managed');
    await sendRuleSet(plane, ruleSet('a', labelRule('a')));
    await untilReason(plane, 'a', 'Unreachable');
    expect(await labelsIn('default')).toBeUndefined();

    const inject = [{ op: 'add', path: '/webhooks/0/clientConfig/caBundle', value: btoa(files['ca.crt']) }];
    await until(async () => (await plane.send('PATCH', CONFIGURATIONS[1], inject, 'json')).status === 200);
    await untilReason(plane, 'a');
    expect(await labelsIn('default')).toEqual({ a: 'yes' });
  });

  test('--client-ca goes in a ConfigMap of its own, which the pods mount', async () => {
    const files = toSecretFiles(await issueCertificateSet({ names: ['client'], lifetimes }, []));
    await plane.apply(
      await controllerManifests(`--client-ca=${scratchFile(files['ca.crt'])}`, '-n', 'mutual'),
    );
    await startPod('mutual');
    const { items } = await plane.get('/api/v1/namespaces/mutual/configmaps');
    expect(items.map(({ metadata, data }) => [metadata.name, Object.keys(data)])).toEqual([
      ['kube-usher-client-ca', ['client-ca.crt']],
      ['kube-usher-rules', ['rules.yaml']],
    ]);
  });
});
