import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { admit } from '../../support/admit.js';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { edit, edited, labels, spec } from '../../support/random-updates.js';
import { enforceWithDeadWebhook, outcomeOf } from '../../support/validating-policies.js';
import { CASES, ruleSet } from './validating-random-fixtures.js';

const OBJECTS = 12;

describeWithCluster('validating policies against the engine, with the webhook dead', (plane) => {
  beforeAll(async () => {
    await plane.define(...CASES.map(({ kind }) => kind));
    await enforceWithDeadWebhook(plane, ruleSet);
  });

  test.each(CASES.map((each, seed) => [JSON.stringify(each.rule.setOnce), each.kind, seed]))(
    '%s',
    async (title, kind, seed) => {
      const updates = fc.array(fc.array(edit, { minLength: 1, maxLength: 3 }), {
        minLength: 6,
        maxLength: 6,
      });
      const seen = new Set();
      for (const [index, [content, given, all]] of fc
        .sample(fc.tuple(spec, labels, updates), { seed, numRuns: OBJECTS })
        .entries()) {
        const old = await plane.create(kind.path(), kind.object(`o${index}`, content, { labels: given }));
        for (const updated of all.map((edits) => edited(old, edits))) {
          const { allowed, status } = await admit(ruleSet, updated, { old });
          const { outcome, message } = outcomeOf(
            await plane.send('PUT', `${kind.path(`o${index}`)}?dryRun=All`, updated),
          );
          const about = JSON.stringify([
            old.spec,
            updated.spec,
            old.metadata.labels,
            updated.metadata.labels,
            message,
          ]);
          // A rule whose paths go through a list is left to the webhook.
          if (outcome === 'called' && /\[(\*|name=)/.test(title)) {
            seen.add(allowed ? 'allowed' : 'denied');
            continue;
          }
          expect(outcome, about).toBe(allowed ? 'allowed' : 'denied');
          if (!allowed) expect(status.message, about).toContain(message.split(':')[0]);
          seen.add(outcome);
        }
      }
      expect([...seen].sort()).toEqual(['allowed', 'denied']);
    },
  );
});
