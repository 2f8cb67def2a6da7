import { expect, onTestFinished, test } from 'vitest';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { rulesFlag } from '../../support/processes.js';
import { LABELS, OBJECTS, RULES } from './cluster-scoped-fixtures.js';

describeWithCluster('a cluster-scoped object', (plane) => {
  test('is stored with the labels that mutate gives it', async () => {
    const server = await plane.serve([rulesFlag(...RULES)], ['--cluster']);
    onTestFinished(() => server.stop());
    for (const object of OBJECTS) {
      const { metadata } = await plane.create('/apis/scheduling.k8s.io/v1/priorityclasses', object);
      expect(metadata.labels).toEqual(LABELS);
    }
  });
});
