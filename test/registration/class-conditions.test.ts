import { expect, test } from 'vitest';
import { edited } from '../support/random-updates.js';
import { evaluate, samples, SETTINGS } from './class-conditions-fixtures.js';

test('a second pass changes nothing, and restrict never lets the limited class in', async () => {
  let patches = 0;
  for (const { object, updates } of samples(600)) {
    for (const [sent, old] of [[object], ...updates.map((edits) => [edited(object, edits), object])]) {
      const first = await evaluate(sent, old);
      if (!first.allowed) continue;
      patches += Number(first.patch !== undefined);
      const { allowed, patch } = await evaluate(first.object, old);
      expect({ allowed, patch }, JSON.stringify([sent, old])).toEqual({ allowed: true, patch: undefined });
      if (SETTINGS[object.kind].restrict && !JSON.stringify(old?.spec.classRef ?? '').includes('gold'))
        expect(first.object.spec.classRef?.name).not.toBe('gold');
    }
  }
  expect(patches).toBeGreaterThan(200);
});
