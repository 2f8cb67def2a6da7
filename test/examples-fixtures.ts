import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { patched, sha } from './support/admit.js';

const immutable = (value) => ({
  code: 422,
  reason: 'Invalid',
  message: `ClusterResourceSetBinding.addons.cluster.x-k8s.io "addons" is invalid: spec.clusterName: Invalid value: ${value}: field is immutable`,
  details: { causes: [{ reason: 'FieldValueInvalid', field: 'spec.clusterName' }] },
});
const wordpress = `mp-123wordpress-${sha('5f0d7c2e', 8)}`;

export const stories = {
  'plan-create': {
    object: {
      metadata: {
        labels: {
          'service-catalog.k8s.io/spec.clusterServiceBrokerName': 'helm-broker',
          'service-catalog.k8s.io/spec.clusterServiceClassRef.name': 'redis',
          'service-catalog.k8s.io/spec.externalID': 'a6078798',
          'service-catalog.k8s.io/spec.externalName': `Small-1-GB-${sha('Small (1 GB)', 16)}`,
        },
      },
    },
  },
  'application-create': {
    object: {
      metadata: {
        name: wordpress,
        annotations: { 'kube-usher.dev/original-name': '-123wordpress' },
        labels: { 'kube-usher.dev/application-id': '5f0d7c2e' },
      },
    },
  },
  'application-server-side-apply': {
    status: { code: 403, reason: 'Forbidden', message: expect.stringContaining(`use "${wordpress}"`) },
  },
  'claim-create': { object: { spec: { classSelector: { matchLabels: { default: 'true' } } } } },
  'binding-create': {
    object: {
      metadata: { labels: { 'cluster.x-k8s.io/cluster-name': 'prod' } },
      spec: { clusterName: 'prod' },
    },
  },
  'binding-change-cluster': { status: immutable('"staging"') },
  'binding-remove-cluster': { status: immutable('null') },
};

/** Tests every sample review against its story. `answer` returns the response to the review in a file. */
export function testStories(answer): void {
  test.each(Object.entries(stories))('%s', async (name, { object, status }) => {
    const file = `examples/reviews/${name}.json`;
    const { request } = JSON.parse(readFileSync(file, 'utf8'));
    const response = await answer(file);
    expect(response).toMatchObject({
      uid: request.uid,
      allowed: !status,
      ...(status ? { status } : { patchType: 'JSONPatch' }),
    });
    if (object) expect(patched(request.object, response)).toMatchObject(object);
    else expect(response).not.toHaveProperty('patch');
  });
}
