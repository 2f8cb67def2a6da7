import fc from 'fast-check';
import { expect, test } from 'vitest';
import { admit, rules } from '../support/admit.js';
import { describeWithCluster } from '../support/cluster-suite.js';
import { customKind } from '../support/kinds.js';
import { rulesFlag } from '../support/processes.js';
import { assignment, change, changed, labels, objectSelector, spec } from '../support/random-assignments.js';

// Each random rule has a namespace of its own. The server is registered and then killed, so a write that
// succeeds was skipped by the conditions, and the engine is asked what it would have done with it.

const kinds = Array.from({ length: 10 }, (_, index) => customKind('example.com', `Assigned${index}`));
const kindOf = (index) => kinds[index % kinds.length];
const loads = (rule) => {
  try {
    return Boolean(rules(rule));
  } catch {
    return false;
  }
};

describeWithCluster('call conditions of setFields and objectSelector, with the server dead', (plane) => {
  test('a skipped write is one that the engine would have left alone', async () => {
    const rule = fc
      .record({
        objectSelector,
        setFields: fc.record({ fields: fc.array(assignment, { minLength: 1, maxLength: 2 }) }),
      })
      .filter(loads);
    const objects = fc.array(fc.tuple(spec, labels, fc.array(change, { minLength: 8, maxLength: 8 })), {
      minLength: 4,
      maxLength: 4,
    });
    const samples = fc.sample(fc.tuple(rule, objects), { seed: 111, numRuns: 40 });
    const scoped = samples.map(([entry], index) => ({
      ...entry,
      match: [kindOf(index).match],
      namespaces: [`n${index}`],
    }));
    await plane.define(...kinds);
    const writes = [];
    for (const [index, [, cases]] of samples.entries()) {
      const [kind, namespace] = [kindOf(index), `n${index}`];
      await plane.createNamespace(namespace);
      for (const [nth, [content, given, changes]] of cases.entries()) {
        const fresh = (name) => kind.object(name, content, { namespace, labels: given });
        const old = await plane.create(kind.path('', namespace), fresh(`o${nth}`));
        writes.push(['POST', kind.path('', namespace), fresh('new')]);
        for (const one of changes)
          writes.push(['PUT', kind.path(`o${nth}`, namespace), changed(old, [one]), old]);
      }
    }
    const flag = rulesFlag(...scoped);
    expect((await plane.cli(['manifests', flag])).stderr).toBe('');
    await (await plane.serve([flag])).stop();

    const ruleSet = rules(...scoped);
    const counts = { skippedCreates: 0, skippedUpdates: 0, patched: 0 };
    for (const [method, path, object, old] of writes) {
      const { status, text } = await plane.send(method, `${path}?dryRun=All`, object);
      const { patch } = await admit(ruleSet, object, { old });
      counts.patched += Number(patch !== undefined);
      if (status >= 300) expect(text).toContain('connection refused');
      else {
        counts[old ? 'skippedUpdates' : 'skippedCreates']++;
        expect(patch, JSON.stringify([old, object])).toBeUndefined();
      }
    }
    expect(Math.min(...Object.values(counts)), JSON.stringify(counts)).toBeGreaterThan(30);
  });
});
