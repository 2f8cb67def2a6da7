import { beforeAll, expect, test } from 'vitest';
import { rules } from '../../support/admit.js';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { customKind } from '../../support/kinds.js';
import { until } from '../../support/processes.js';
import { enforceWithDeadWebhook, outcomeOf } from '../../support/validating-policies.js';

const POLICY =
  '/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/teams.example.com.kube-usher.dev';
const version = {
  // kube-controller-manager panics if it type-checks a policy against `extras`.
  spec: {
    lead: { type: 'string' },
    size: { type: 'integer' },
    extras: { type: 'object', additionalProperties: true },
  },
  subresources: { status: {}, scale: { specReplicasPath: '.spec.size', statusReplicasPath: '.status.size' } },
};
const teams = customKind('example.com', 'Team', { versions: { v1: version, v2: version } });
const ruleSet = rules(
  {
    match: [{ ...teams.match, version: 'v1' }],
    setOnce: { fields: ['spec.lead', 'metadata.labels.unit'] },
  },
  {
    match: [{ group: '', version: 'v1', kind: 'Service', resource: 'services' }],
    setOnce: { fields: ['metadata.labels.unit'] },
  },
  {
    // In v1 this is `spec.targetCPUUtilizationPercentage`.
    match: [
      {
        group: 'autoscaling',
        version: 'v2',
        kind: 'HorizontalPodAutoscaler',
        resource: 'horizontalpodautoscalers',
      },
    ],
    setOnce: { fields: ['spec.metrics'] },
  },
);
const AUTOSCALERS = '/apis/autoscaling/v2/namespaces/default/horizontalpodautoscalers';
const SERVICE = '/api/v1/namespaces/default/services/shop';

describeWithCluster('a setOnce policy with a pinned version, and the webhook dead', (plane) => {
  const outcome = async (path, patch) => outcomeOf(await plane.merge(`${path}?dryRun=All`, patch)).outcome;

  beforeAll(async () => {
    await plane.define(teams);
    const labels = { unit: 'a' };
    await plane.create(teams.path(), teams.object('shop', { lead: 'jo', size: 1 }, { labels }));
    await plane.create('/api/v1/namespaces/default/services', {
      metadata: { name: 'shop', labels },
      spec: { ports: [{ port: 80 }] },
    });
    await plane.create(AUTOSCALERS, {
      metadata: { name: 'shop' },
      spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'shop' }, maxReplicas: 2 },
    });
    await until(async () => (await plane.send('GET', `/openapi/v3/apis/${teams.apiVersion}`)).status === 200);
    await enforceWithDeadWebhook(plane, ruleSet);
  });

  test("is passed by kube-controller-manager's type check, which goes on running", async () => {
    await plane.startControllers('validatingadmissionpolicy-status-controller');
    await expect
      .poll(async () => (await plane.get(POLICY)).status)
      .toEqual({ observedGeneration: 1, typeChecking: {} });
    await plane.createNamespace('later');
    await until(
      async () =>
        (await plane.send('GET', '/api/v1/namespaces/later/serviceaccounts/default')).status === 200,
    );
  });

  test.each(['v1', 'v2'])('evaluates a write through %s', async (through) => {
    const path = teams.path('shop').replace('/v1/', `/${through}/`);
    expect(await outcome(path, { spec: { lead: 'al' } })).toBe('denied');
    expect(await outcome(path, { spec: { size: 2 } })).toBe('allowed');
    expect(await outcome(`${path}/scale`, { spec: { replicas: 2 } })).toBe('allowed');
  });

  test('evaluates a subresource that can change a frozen label', async () => {
    expect(await outcome(`${SERVICE}/status`, { metadata: { labels: { unit: 'b' } } })).toBe('denied');
    expect(await outcome(`${SERVICE}/status`, { metadata: { labels: { other: 'b' } } })).toBe('allowed');
  });

  test('sees a write through another version in the layout of the pinned one', async () => {
    const path = `${AUTOSCALERS.replace('/v2/', '/v1/')}/shop`;
    expect(await outcome(path, { spec: { targetCPUUtilizationPercentage: 90 } })).toBe('denied');
    expect(await outcome(path, { spec: { maxReplicas: 9 } })).toBe('allowed');
  });
});
