import { afterAll, beforeAll, expect, test } from 'vitest';
import { hasPodResources } from '../../support/awkward-pods.js';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { rulesFlag, until } from '../../support/processes.js';
import { capping, CASES, freezing, onPods } from './pod-warnings-fixtures.js';

describeWithCluster('what the warnings say of Pods', (plane) => {
  let server;
  const containers = [{ name: 'app', image: 'app' }];
  const scoped = [
    ...Object.entries(CASES).flatMap(([name, { entry, instead }]) => [
      { ...onPods(entry), namespaces: [name] },
      { ...instead, namespaces: [`${name}-instead`] },
    ]),
    { ...capping, namespaces: ['resize', 'resize-instead'] },
    { ...freezing, namespaces: ['resize-instead'] },
  ];

  beforeAll(async () => {
    await plane.create('/apis/scheduling.k8s.io/v1/priorityclasses', {
      metadata: { name: 'low' },
      value: -10,
      preemptionPolicy: 'Never',
    });
    for (const [name, cpu] of Object.entries({ light: '10m', heavy: '1' }))
      await plane.create('/apis/node.k8s.io/v1/runtimeclasses', {
        metadata: { name },
        handler: name,
        overhead: { podFixed: { cpu } },
      });
    server = await plane.serve([rulesFlag(...scoped)]);
    for (const namespace of new Set(scoped.flatMap(({ namespaces }) => namespaces))) {
      await plane.createNamespace(namespace);
      for (const [name, more] of Object.entries({
        default: {},
        app: { automountServiceAccountToken: false },
      }))
        await plane.create(`/api/v1/namespaces/${namespace}/serviceaccounts`, {
          metadata: { name },
          imagePullSecrets: [{ name }],
          ...more,
        });
    }
    await plane.startControllers();
  });
  afterAll(() => server?.stop());

  test.each(Object.entries(CASES))(
    '%s goes wrong, and the way out works',
    async (name, { given, read, gives, wanted }) => {
      const spec = { containers, ...given };
      const { json } = await plane.send('POST', `/api/v1/namespaces/${name}/pods`, {
        metadata: { name: 'p' },
        spec,
      });
      if (gives instanceof RegExp) expect(json.message).toMatch(gives);
      else expect(read(json.spec)).toEqual(gives);

      const labels = { app: name };
      await plane.create(`/apis/apps/v1/namespaces/${name}-instead/deployments`, {
        metadata: { name: 'd' },
        spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
      });
      const pod = await until(
        async () => (await plane.get(`/api/v1/namespaces/${name}-instead/pods`)).items[0],
      );
      expect(read(pod.spec)).toEqual(wanted);
    },
  );

  // 1.30 has no /resize either.
  test.runIf(hasPodResources)('/resize passes an overwritten limit, unless setOnce freezes it', async () => {
    const resize = async (namespace) => {
      const path = `/api/v1/namespaces/${namespace}/pods`;
      const resources = { requests: { cpu: '100m' }, limits: { cpu: '2' } };
      const { spec } = await plane.create(path, {
        metadata: { name: 'p' },
        spec: { containers: [{ ...containers[0], resources }] },
      });
      expect(spec.containers[0].resources.limits.cpu).toBe('1');
      const patch = [{ op: 'replace', path: '/spec/containers/0/resources/limits/cpu', value: '8' }];
      return (await plane.send('PATCH', `${path}/p/resize`, patch, 'json')).json;
    };
    expect((await resize('resize')).spec.containers[0].resources.limits.cpu).toBe('8');
    expect((await resize('resize-instead')).message).toMatch(/limits.cpu: Invalid value.*immutable/);
  });
});
