import { beforeAll, expect, test } from 'vitest';
import table from '../../src/kubernetes/tables/types.json' with { type: 'json' };
import { registrationObjects } from '../../src/registration/registration.js';
import { rules } from '../support/admit.js';
import { describeWithCluster } from '../support/cluster-suite.js';
import { servedKinds } from '../support/kind-tables.js';
import { freePort } from '../support/processes.js';

// Call conditions test no type that the table of built-in kinds gives, so the table must hold for every release.

describeWithCluster('the table of built-in kinds', (plane) => {
  let served;
  beforeAll(async () => (served = await servedKinds(plane)));

  test('marks every field that this API server gives as null, and none as always there that it leaves out', () => {
    const wrong = [...served.empty].flatMap(([name, struct]) =>
      Object.entries(table[name] ?? {})
        .filter(([key, type]) =>
          struct[key] === null ? !type.endsWith('?') : type.endsWith('!') && !struct[key],
        )
        .map(([key]) => `${name}.${key}`),
    );
    expect(served.empty.size).toBeGreaterThan(300);
    expect(wrong).toEqual([]);
  });

  test('makes no condition fail on an empty object of any kind', async () => {
    /** The lists at the top of a struct and of its `spec` and `template`. */
    const listsIn = (name, start) =>
      Object.entries(table[name] ?? {}).flatMap(([key, type]) => {
        if (type.startsWith('[]')) return [`${start}${key}`];
        return ['spec', 'template', 'jobTemplate'].includes(key)
          ? listsIn(type.replace(/[?!]$/, ''), `${start}${key}.`)
          : [];
      });
    const kinds = [...served.resources.values()]
      .filter(({ group }) => !/^(admissionregistration|coordination)\./.test(group))
      .map((resource) => ({ ...resource, version: Object.keys(resource.types)[0] }))
      .map((kind) => ({ ...kind, lists: ['metadata.finalizers', ...listsIn(kind.types[kind.version], '')] }));
    const ruleSet = rules(
      ...kinds.map(({ group, kind, resource, version, lists }) => ({
        match: [{ group, kind, resource, version }],
        copyToLabels: {
          fields: lists.slice(0, 4).map((path, nth) => ({ field: `${path}[name=x].name`, label: `l${nth}` })),
        },
      })),
    );
    const external = { url: `https://127.0.0.1:${await freePort()}`, caBundle: '' };
    const items = registrationObjects(ruleSet, { namespace: 'kube-usher', external });
    await plane.apply({ apiVersion: 'v1', kind: 'List', items }, '--server-side');
    await plane.admissionSettled();

    for (const { group, version, resource, namespaced } of kinds) {
      const path = `${group ? `/apis/${group}` : '/api'}/${version}${namespaced ? '/namespaces/default' : ''}/${resource}?dryRun=All`;
      const { text } = await plane.send('POST', path, {});
      expect(text, resource).not.toMatch(/resulted in error|failed calling/);
      // A stray label shows that the condition is in force.
      const labelled = await plane.send('POST', path, { metadata: { labels: { l0: 'stray' } } });
      expect(labelled.text, resource).toContain('connection refused');
    }
  });
});
