import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, describe, expect, test } from 'vitest';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { describeWithCluster, helm } from '../support/cluster-suite.js';
import { CONFIGURATIONS, removeClusterWideObjects } from '../support/installed.js';
import { customKind } from '../support/kinds.js';
import { run, scratch, scratchFile, succeed } from '../support/processes.js';
import { printedManifests } from './install-fixtures.js';

const monitors = customKind('monitoring.coreos.com', 'ServiceMonitor');
const OUR_LABELS = { 'app.kubernetes.io/name': 'kube-usher' };
const NOTE = '{{ fail 1 }}: "a"\nb=c';
const FLAGS = [
  '--host-network',
  '--port=10261',
  '--metrics-port=10262',
  '--pod-label=tier=1',
  '--pod-annotation=example.com/scrape=true',
  `--pod-annotation=note=${NOTE}`,
  '--service-monitor-label=release=prometheus',
];
/** The same, with the types that YAML gives to what is not quoted. */
const VALUES = {
  hostNetwork: true,
  port: 10261,
  metricsPort: 10262,
  podLabels: { tier: 1 },
  podAnnotations: { 'example.com/scrape': true, note: NOTE },
  serviceMonitor: { enabled: true, labels: { release: 'prometheus' } },
};

const manifests = (...args) => printedManifests('--preset=kyma', ...args);
async function chartWith(...args) {
  const folder = scratch();
  await manifests(`--helm=${folder}`, ...args);
  return folder;
}

describeWithCluster('managed platforms', (plane) => {
  const runHelm = (...args) => succeed(run(helm, args, { env: plane.env }));
  const deploymentIn = async (namespace) =>
    (await plane.get(`/apis/apps/v1/namespaces/${namespace}/deployments/kube-usher`)).spec;
  const tryPod = (namespace, { metadata, spec }) =>
    plane.send('POST', `/api/v1/namespaces/${namespace}/pods?dryRun=All`, {
      metadata: { ...metadata, name: 'p' },
      spec,
    });

  beforeAll(() => plane.define(monitors));
  afterEach(() => removeClusterWideObjects(plane));

  async function expectDefaults(namespace) {
    const { strategy, template } = await deploymentIn(namespace);
    expect(template.spec.securityContext).toEqual({
      runAsNonRoot: true,
      seccompProfile: { type: 'RuntimeDefault' },
    });
    expect(JSON.stringify(template)).not.toMatch(/runAsUser|runAsGroup|fsGroup|hostNetwork/);
    expect(template.spec.containers[0].args).toEqual(
      expect.arrayContaining(['--host=::', '--port=8443', '--metrics-port=8080']),
    );
    expect([strategy.rollingUpdate, template.spec.dnsPolicy, template.metadata.labels]).toEqual([
      { maxSurge: 1, maxUnavailable: 0 },
      'ClusterFirst',
      OUR_LABELS,
    ]);
    for (const path of CONFIGURATIONS)
      expect((await plane.get(path)).metadata.annotations['admissions.enforcer/disabled']).toBe('true');
  }

  async function expectTuned(namespace) {
    const { selector, strategy, template } = await deploymentIn(namespace);
    expect([selector.matchLabels, strategy.rollingUpdate]).toEqual([
      OUR_LABELS,
      { maxSurge: 0, maxUnavailable: 1 },
    ]);
    // The API server turns the ports into host ports, which is what keeps two replicas off one node.
    expect((await tryPod(namespace, template)).json).toMatchObject({
      metadata: {
        labels: { ...OUR_LABELS, tier: '1' },
        annotations: { 'example.com/scrape': 'true', note: NOTE },
      },
      spec: {
        hostNetwork: true,
        dnsPolicy: 'ClusterFirstWithHostNet',
        containers: [
          {
            args: expect.arrayContaining(['--port=10261', '--metrics-port=10262']),
            ports: [
              { name: 'webhook', hostPort: 10261 },
              { name: 'metrics', hostPort: 10262 },
            ],
          },
        ],
      },
    });
    const monitor = await plane.get(monitors.path('kube-usher', namespace));
    const service = await plane.get(`/api/v1/namespaces/${namespace}/services/kube-usher`);
    expect(monitor.metadata.labels.release).toBe('prometheus');
    expect(service.metadata.labels).toMatchObject(monitor.spec.selector.matchLabels);
    expect(service.spec.ports.find(({ name }) => name === monitor.spec.endpoints[0].port).targetPort).toBe(
      'metrics',
    );
  }

  test.each([
    ['client', []],
    ['server', ['--server-side']],
  ])('flags take a %s-side install to the host network and back', async (namespace, args) => {
    await plane.apply(await manifests('-n', namespace), ...args);
    await expectDefaults(namespace);
    await plane.apply(await manifests('-n', namespace, ...FLAGS), ...args);
    await expectTuned(namespace);
    const { template } = await deploymentIn(namespace);

    await plane.apply(await manifests('-n', namespace), ...args);
    await expectDefaults(namespace);
    await expect.poll(async () => (await tryPod(namespace, template)).text).toContain('violates PodSecurity');
  });

  describe.runIf(helm)('the chart', () => {
    test('values take a release to the host network and back', async () => {
      const release = ['usher', await chartWith(), '-n', 'values'];
      await runHelm('install', ...release, '--create-namespace');
      await expectDefaults('values');
      await runHelm('upgrade', ...release, '-f', scratchFile(stringify(VALUES)));
      await expectTuned('values');
      await runHelm('upgrade', ...release, '--reset-values');
      await expectDefaults('values');
      expect((await plane.send('GET', monitors.path('kube-usher', 'values'))).status).toBe(404);
    });

    test('--reuse-values upgrades a release that knew none of these values', async () => {
      const [earlier, chart] = [await chartWith(), await chartWith()];
      const values = parse(await runHelm('show', 'values', earlier));
      for (const key of Object.keys(VALUES)) delete values[key];
      writeFileSync(join(earlier, 'values.yaml'), stringify(values));
      rmSync(join(earlier, 'templates'), { recursive: true });
      await runHelm('install', 'usher', earlier, '-n', 'reuse', '--create-namespace');
      await runHelm('upgrade', 'usher', chart, '-n', 'reuse', '--reuse-values');
      await expectDefaults('reuse');
    });
  });
});

describe.runIf(helm)('the chart, with no cluster', () => {
  const runHelm = (...args) => succeed(run(helm, args));
  let defaultChart;
  beforeAll(async () => void (defaultChart = await chartWith()));

  test('flags become its defaults, and it then renders what they print', async () => {
    const chart = await chartWith(...FLAGS);
    expect(parse(await runHelm('show', 'values', chart))).toMatchObject({ hostNetwork: true, port: 10261 });
    await runHelm('lint', '--strict', chart);
    const byName = (text) =>
      Object.fromEntries(
        parseAllDocuments(text)
          .map((document) => document.toJS())
          .filter(({ kind }) => kind !== 'Namespace')
          .map((object) => [`${object.kind}/${object.metadata.name}`, object]),
      );
    expect(byName(await runHelm('template', chart, '-n', 'kube-usher'))).toMatchObject(
      byName(await manifests(...FLAGS)),
    );
  });

  test.each([
    ['podLabels.app\\.kubernetes\\.io/name=other', 'podLabels cannot set app.kubernetes.io/name'],
    ['podAnnotations.kube-usher\\.dev/rules-hash=1', 'podAnnotations cannot set kube-usher.dev/rules-hash'],
    ['port=443', 'port must be from 1024 to 65535'],
    ['metricsPort=web', 'metricsPort must be from 1024 to 65535'],
    ['metricsPort=8443', 'port and metricsPort must differ'],
  ])('--set %s is refused', async (value, message) => {
    await expect(runHelm('template', defaultChart, `--set=${value}`)).rejects.toThrow(message);
  });
});
