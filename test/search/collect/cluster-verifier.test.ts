import { expect, test, vi } from 'vitest';
import { ClusterAccess } from '../../../src/search/access/cluster-access.js';
import { ClusterVerifier } from '../../../src/search/collect/cluster-verifier.js';

const namespace = { metadata: { name: 'shop', uid: 'present', creationTimestamp: '2026-01-01T00:00:00Z' } };

// No API server dates an object before its namespace on demand, but a wrong clock or a restore of etcd can.
test.each([
  ['is in the present one if it was listed, which takes no request', true, 'present', 0],
  ['may be from an earlier one if it came as an event', false, undefined, 1],
])('an object that is older than its namespace %s', async (_title, isListed, namespaceUid, requests) => {
  const { namespaces } = new ClusterAccess().caches;
  namespaces.set('shop', namespaces.transform(namespace));
  namespaces.isWatching = true;
  const get = vi.fn(async () => ({ items: [namespace] }));
  const verifier = new ClusterVerifier({ name: 'eu', client: { get }, clusterUid: 'cluster-uid' });
  const object = { metadata: { creationTimestamp: '2025-01-01T00:00:00Z' } };
  expect(await verifier.namespaceUidFinder(namespaces, isListed)('shop', object)).toBe(namespaceUid);
  expect(get).toHaveBeenCalledTimes(requests);
});
