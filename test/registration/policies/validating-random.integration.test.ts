import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { planAdmission, registrationWarnings } from '../../../src/registration/registration.js';
import { admit, rules } from '../../support/admit.js';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { customKind } from '../../support/kinds.js';
import { edit, edited, labels, SELECTOR, spec } from '../../support/random-updates.js';
import { enforceWithDeadWebhook, outcomeOf, VALIDATION } from '../../support/validating-policies.js';

const SETTINGS = [
  { fields: ['spec.n', 'spec.m.a', 'spec.l[0].v'] },
  { fields: ['spec'], except: ['spec.n', 'spec.m.a'] },
  { fields: ['spec.m', 'spec.l'], except: ['spec.m.a', 'spec.l[*].v'] },
  { fields: ['spec'], except: ['spec.n', 'spec.l[name=x]', 'spec.l[1].v'] },
  { fields: ['spec.l[*].v'], except: ['spec.l[name=y].v'] },
  { fields: ['spec.l[*]'], except: ['spec.l[0].v', 'spec.l[name=x].l[*].v'] },
  { fields: ['spec.l[name=1].v', 'spec.l[name=x]'] },
  { fields: ['spec.l[*].l[*].v'] },
  { fields: ['spec.l[0]'], except: ['spec.l[name=x].v'] },
];
const CASES = SETTINGS.flatMap((settings, index) =>
  ['set', 'create'].map((from, nth) => {
    const kind = customKind('example.com', `Case${index}${from}x`);
    const scope = (index + nth) % 3 === 0 ? { objectSelector: SELECTOR } : {};
    return { kind, rule: { match: [kind.match], ...scope, setOnce: { ...settings, from } } };
  }),
);
const ruleSet = rules(...CASES.map(({ rule }) => rule));
const OBJECTS = 12;

describeWithCluster('validating policies against the engine, with the webhook dead', (plane) => {
  beforeAll(async () => {
    await plane.define(...CASES.map(({ kind }) => kind));
    await enforceWithDeadWebhook(plane, ruleSet);
  });

  test('every call condition is an exact one', () => {
    expect(registrationWarnings(planAdmission(ruleSet, VALIDATION))).toEqual([]);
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
          // A name that is repeated in an outer list is left to the webhook.
          if (outcome === 'called' && title.includes('l[*].l[*]')) continue;
          expect(outcome, about).toBe(allowed ? 'allowed' : 'denied');
          if (!allowed) expect(status.message, about).toContain(message.split(':')[0]);
          seen.add(outcome);
        }
      }
      expect([...seen].sort()).toEqual(['allowed', 'denied']);
    },
  );
});
