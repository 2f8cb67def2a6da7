import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { AWKWARD_PODS, hasPodResources, OWN_PROFILE } from '../support/awkward-pods.js';
import { describeWithCluster } from '../support/cluster-suite.js';
import { until } from '../support/processes.js';
import { RECIPES } from './awkward-pods-fixtures.js';

// People copy recipes, so each one that matches a Pod or a workload meets every awkward Pod, with the controllers running.

const HARDENED = {
  privileged: false,
  allowPrivilegeEscalation: false,
  runAsNonRoot: true,
  capabilities: { drop: ['ALL'] },
};
const first = ({ containers }) => containers[0];

/** What the Pods of a case must look like under a recipe, beyond being accepted. */
const EXPECTED = {
  'container-defaults': {
    plain: [
      (spec) => [spec.securityContext, first(spec).securityContext, first(spec).resources],
      [
        { seccompProfile: { type: 'RuntimeDefault' } },
        HARDENED,
        { requests: { cpu: '100m', memory: '128Mi' } },
      ],
    ],
    'pod-seccomp': [
      (spec) => [spec.securityContext.seccompProfile, first(spec).securityContext],
      [OWN_PROFILE, HARDENED],
    ],
    'container-seccomp': [(spec) => first(spec).securityContext.seccompProfile, OWN_PROFILE],
    windows: [(spec) => [spec.securityContext, first(spec).securityContext], [{}, { runAsNonRoot: true }]],
    ...(hasPodResources && { 'pod-resources': [(spec) => first(spec).resources, {}] }),
    'range-default': [(spec) => first(spec).resources.requests, { cpu: '40m', memory: '48Mi' }],
    privileged: [(spec) => first(spec).securityContext, HARDENED],
  },
  'toleration-and-proxy': {
    'own-proxy': [
      ({ containers }) => containers.map(({ env }) => env.map(({ value }) => value)),
      [['own'], ['own']],
    ],
  },
};

function workloads(name, { annotations, spec }) {
  const template = (kind, more) => ({
    metadata: { labels: { app: `${name}-${kind}`, team: 'own' }, annotations },
    spec: { ...spec, ...more },
  });
  const selecting = (kind) => ({
    selector: { matchLabels: template(kind).metadata.labels },
    template: template(kind),
  });
  const owned = { name, labels: { owner: 'jo' } };
  return {
    '/api/v1/pods': { metadata: { ...template('pod').metadata, name }, spec },
    '/apis/apps/v1/deployments': { metadata: owned, spec: selecting('deployment') },
    '/apis/apps/v1/statefulsets': { metadata: owned, spec: { serviceName: name, ...selecting('set') } },
    '/apis/batch/v1/jobs': {
      metadata: { name },
      spec: { template: template('job', { restartPolicy: 'Never' }) },
    },
  };
}

describeWithCluster(
  'with valid but awkward Pods',
  (plane) => {
    beforeAll(() => plane.startControllers());

    async function namespace(name, range) {
      await plane.create('/api/v1/namespaces', {
        metadata: { name, labels: { 'example.com/chargeback': 'true', team: 'shop' } },
      });
      await plane.send('POST', `/api/v1/namespaces/${name}/serviceaccounts`, {
        metadata: { name: 'default' },
      });
      if (range)
        await plane.create(`/api/v1/namespaces/${name}/limitranges`, {
          metadata: { name },
          spec: { limits: [{ type: 'Container', ...range }] },
        });
      return (path) => path.replace(/\/\w+$/, `/namespaces/${name}$&`);
    }

    describe.each(RECIPES)('the recipe %s', (recipe) => {
      let server;
      beforeAll(
        async () =>
          void (server = await plane.serve([`--rules=examples/${recipe}/rules.yaml`], ['--cluster'])),
      );
      afterAll(() => server?.stop());

      test.each(Object.keys(AWKWARD_PODS))('gives each workload its Pod: %s', async (name) => {
        const within = await namespace(`${recipe}-${name}`, AWKWARD_PODS[name].range);
        for (const [path, object] of Object.entries(workloads(name, AWKWARD_PODS[name])))
          await plane.create(within(path), object);
        const pods = await until(async () => {
          const { items } = await plane.get(within('/api/v1/pods'));
          return items.length === 4 && items;
        });
        const [read, expected] = EXPECTED[recipe]?.[name] ?? [
          (spec) => first(spec).image.split('/').at(-1),
          'app',
        ];
        for (const { spec } of pods) expect(read(spec)).toEqual(expected);
      });

      test.each([
        ['client', []],
        ['server', ['--server-side']],
      ])('lets a later %s-side apply give a lower limit', async (side, flags) => {
        const name = `${recipe}-${side}`;
        const within = await namespace(name);
        for (const stage of ['plain', 'low-limit']) {
          const deployment = workloads('web', AWKWARD_PODS[stage])['/apis/apps/v1/deployments'];
          await plane.apply(
            { apiVersion: 'apps/v1', kind: 'Deployment', ...deployment },
            '-n',
            name,
            ...flags,
          );
        }
        await expect
          .poll(async () =>
            (await plane.get(within('/api/v1/pods'))).items.map(
              ({ spec }) => first(spec).resources.requests?.cpu,
            ),
          )
          .toContain('40m');
      });
    });
  },
  ['--allow-privileged'],
);
