import { expect, test } from 'vitest';
import { describeWithCluster } from '../support/cluster-suite.js';
import { scratchFile, startServer } from '../support/processes.js';
import { edited } from '../support/random-updates.js';
import { evaluate, kinds, samples, text } from './class-conditions-fixtures.js';

describeWithCluster('the call conditions of selectClass, with the server dead', (plane) => {
  test('a skipped request is one that the engine would have left alone', async () => {
    await plane.define(...kinds);
    const stored = [];
    for (const [index, { kind, object, updates }] of samples(120).entries()) {
      // Half of the objects are stored unmutated, as if they were older than the rules.
      const sent = index % 2 === 0 ? (await evaluate(object)).object : object;
      stored.push({ kind, updates, object: await plane.create(kind.path(), sent) });
    }
    const ruleFlags = [`--rules=${scratchFile(text)}`];
    const server = await startServer(ruleFlags);
    await server.stop();
    await plane.register(server, ruleFlags);

    const counts = { skipped: 0, patched: 0, denied: 0 };
    for (const { kind, object, updates } of stored) {
      for (const updated of updates.map((edits) => edited(object, edits))) {
        const { allowed, patch } = await evaluate(updated, object);
        const answer = await plane.send('PUT', `${kind.path(object.metadata.name)}?dryRun=All`, updated);
        counts.patched += Number(patch !== undefined);
        counts.denied += Number(!allowed);
        if (answer.status >= 300) expect(answer.text).toContain('connection refused');
        else {
          counts.skipped++;
          expect({ allowed, patch }, JSON.stringify([object, updated])).toEqual({
            allowed: true,
            patch: undefined,
          });
        }
      }
    }
    expect(Math.min(...Object.values(counts)), JSON.stringify(counts)).toBeGreaterThan(20);
  });
});
