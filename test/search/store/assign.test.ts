import { expect, test } from 'vitest';
import { assignClusters, lockKeyOf } from '../../../src/search/store/postgres/locks.js';
import { seededRandom } from '../../support/differential/seeded-random.js';

const loadsOf = (clusters, replicas) =>
  replicas.map((replica) => clusters.filter(({ holder }) => holder === replica).length);

test('replicas that act one by one, in any order, come to rest with even shares', () => {
  for (let round = 0; round < 200; round++) {
    const random = seededRandom('assign', round);
    const replicas = [11, 12, 13, 14].slice(0, random.between(1, 4));
    const isUniform = random.chance(0.5);
    const clusters = random
      .times(1, 30, () => (isUniform ? replicas : random.some(replicas, 1, replicas.length)))
      .map((offers, key) => ({ key, offers, holder: random.pick([null, offers[0], random.pick(offers)]) }));
    const isAtRest = () =>
      ((plan) => clusters.every(({ key, holder }) => plan.get(key) === holder))(assignClusters(clusters));
    for (let step = 0; !isAtRest(); step++) {
      expect(step, `round ${round}`).toBeLessThan(200);
      const [replica, plan] = [random.pick(replicas), assignClusters(clusters.toReversed())];
      for (const cluster of clusters) {
        const isOurs = plan.get(cluster.key) === replica;
        if (cluster.holder === (isOurs ? null : replica)) cluster.holder = isOurs ? replica : null;
      }
    }
    expect(clusters.filter(({ offers, holder }) => !offers.includes(holder))).toEqual([]);
    const loads = loadsOf(clusters, replicas);
    if (isUniform) expect(Math.max(...loads) - Math.min(...loads)).toBeLessThanOrEqual(1);
  }
});

test('a replica that joins takes its share, and no other cluster moves', () => {
  const clusters = Array.from({ length: 12 }, (_, key) => ({
    key,
    offers: [1, 2, 3],
    holder: 1 + (key % 2),
  }));
  const plan = assignClusters(clusters);
  expect(
    clusters.filter(({ key, holder }) => plan.get(key) !== holder).map(({ key }) => plan.get(key)),
  ).toEqual([3, 3, 3, 3]);
});

test('a cluster stays with a job that holds it', () => {
  const clusters = [1, 2, 3].map((key) => ({ key, offers: [7], holder: 9 }));
  expect([...assignClusters(clusters).values()]).toEqual([9, 9, 9]);
});

test('every release takes the same lock for a cluster', () => {
  // The first four bytes of `printf eu | sha256sum`, halved.
  expect(lockKeyOf('eu')).toBe(0x4d028294 >>> 1);
});
