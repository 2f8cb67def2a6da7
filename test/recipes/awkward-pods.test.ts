import { expect, test } from 'vitest';
import { RECIPES } from './awkward-pods-fixtures.js';

test('the recipes on Pods and workloads are found', () => {
  expect(RECIPES).toEqual(
    expect.arrayContaining(['container-defaults', 'frozen-fields', 'team-label', 'toleration-and-proxy']),
  );
});
