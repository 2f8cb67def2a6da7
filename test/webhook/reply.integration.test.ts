import { expect, onTestFinished, test } from 'vitest';
import { describeWithCluster } from '../support/cluster-suite.js';
import { rulesFlag } from '../support/processes.js';
import { countsIn, warningRules } from './reply-fixtures.js';

describeWithCluster('long warnings', (plane) => {
  test("reach kubectl for every rule, with the count, within the API server's own limit", async () => {
    const { entries, object } = warningRules([25, 1], 'x'.repeat(230));
    const server = await plane.serve([rulesFlag(...entries)]);
    onTestFinished(() => server.stop());
    const { stderr } = await plane.kubectl(['create', '-f', '-'], object);
    const warnings = stderr
      .trim()
      .split('\n')
      .map((line) => line.replace('Warning: ', ''));
    expect(countsIn(warnings, 2)).toEqual([14, 1]);
    expect(warnings.at(-1)).toBe('11 more warnings were dropped: 11 of rule-0');
  });
});
