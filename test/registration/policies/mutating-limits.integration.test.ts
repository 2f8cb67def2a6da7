import { beforeAll, expect, test } from 'vitest';
import { registrationObjects } from '../../../src/registration/registration.js';
import { admit, rules } from '../../support/admit.js';
import { describeWithMutatingPolicies } from '../../support/in-process-install.js';
import { customKind, ownedBy } from '../../support/kinds.js';
import { rulesFlag, startServer, until } from '../../support/processes.js';
import { deep, numbered } from '../../support/sized.js';

// The server is dead, so a write gets the engine's result or fails to connect. Anything else is CEL that failed.

const setting = (fields) => [{ setFields: { fields } }];
const named = (size, more) => numbered(size, (nth) => ({ name: `${'n'.repeat(58)}${nth}`, ...more }));
const keyed = (size, key = (nth) => `k${nth}`) =>
  Object.fromEntries(numbered(size, (nth) => [key(nth), 'x']));
const HUGE = 'x'.repeat(400_000);

/** Each case has rules, and a function that builds an object of a given size that maximizes their CEL cost. */
const COSTLY = {
  Default: [
    setting(numbered(8, (nth) => ({ field: `spec.list[*].a.a.a.a.f${nth}.b`, value: { x: [1, 'y'] } }))),
    (size) => ({ spec: { list: named(size) } }),
  ],
  Copy: [
    setting(
      numbered(3, (nth) => ({
        field: `spec.list[*].f${nth}`,
        from: 'spec.list[*].source',
        overwrite: true,
        when: [{ field: 'spec.list[*].n', operator: 'Gt', values: [1] }],
      })),
    ),
    (size) => ({
      spec: { list: named(size, { n: '2', source: 'x'.repeat(Math.floor(200_000 / size)) }) },
    }),
  ],
  Append: [
    setting([{ field: 'spec.list[*].env', overwrite: true, append: named(4, { value: 'new' }) }]),
    (size) => ({
      spec: {
        list: named(Math.min(size, 25), {
          env: numbered(Math.min(size, 500), (nth) => ({ name: `e${nth}` })),
        }),
      },
    }),
  ],
  Pick: [
    setting([{ field: 'spec.list[value=old].more', value: true }]),
    (size) => ({ spec: { list: named(size, { value: 'old' }) } }),
  ],
  Label: [
    [
      {
        copyToLabels: {
          fields: numbered(3, (nth) => ({ field: 'spec.list[*].name', label: `l${nth}.io/` })),
        },
      },
    ],
    (size) => ({
      spec: { list: named(Math.min(size, 100)) },
      labels: keyed(size, (nth) => `l${nth % 3}.io/${nth}`),
    }),
  ],
  Chain: [
    setting(
      numbered(6, (nth) => ({
        field: `spec.list[*].a.a.a.a.f${nth + 1}`,
        from: `spec.list[*].a.a.a.a.f${nth}`,
      })),
    ),
    (size) => ({
      spec: { list: named(size, deep(4, { f0: 1 })) },
    }),
  ],
  Text: [
    [
      {
        fillFromOwner: {
          field: 'spec.owner',
          owner: { group: 'cluster.x-k8s.io', kind: 'Cluster' },
          dropOwner: true,
        },
      },
      ...setting(
        numbered(20, (nth) => ({
          field: `spec.f${nth}`,
          from: 'spec.text',
          overwrite: true,
          when: [{ field: 'spec.huge', operator: 'NotIn', values: [1, 'a'] }],
        })),
      ),
      { copyToLabels: { fields: numbered(20, (nth) => ({ field: `spec.f${nth}`, label: `l${nth}` })) } },
    ],
    (size) => ({
      spec: { huge: HUGE, text: size > 100 ? [HUGE] : 'x'.repeat(Math.min(size, 63)) },
      ownerReferences: numbered(size, (nth) => ({
        ...ownedBy('n'.repeat(size > 100 ? 1 : 390) + nth),
        uid: `${nth}`,
      })),
    }),
  ],
};
const kinds = Object.fromEntries(Object.keys(COSTLY).map((name) => [name, customKind('example.com', name)]));
const rulesOf = (name) => COSTLY[name][0].map((rule) => ({ ...rule, match: [kinds[name].match] }));

/** CEL costs most just within a size limit, so this returns a size at each limit, and one far past them. */
function sizesFor(name) {
  const inProcess = { mode: 'all', mutatingVersion: 'v1beta1' };
  const code = JSON.stringify(registrationObjects(rules(...rulesOf(name)), { namespace: 'n', inProcess }));
  const limits = code.match(/(?<=\) > )\d+/g).map(Number);
  return [...new Set([2, 11, ...limits.filter((limit) => limit > 2 && limit <= 1000), 3000])];
}

describeWithMutatingPolicies("a mutating policy and its backstop, at CEL's limits", (plane) => {
  const objectOf = (name, size) => {
    const { spec, ...metadata } = COSTLY[name][1](size);
    return kinds[name].object(`o${size}`, spec, { namespace: 'default', ...metadata });
  };

  beforeAll(async () => {
    await plane.define(...Object.values(kinds));
    for (const name of Object.keys(COSTLY))
      for (const size of sizesFor(name)) {
        const { object } = await admit(rules(...rulesOf(name)), objectOf(name, size));
        // Twenty copies of the huge text would not fit in one object.
        await plane.create(kinds[name].path(), name === 'Text' && size > 100 ? objectOf(name, size) : object);
      }
    const server = await startServer();
    await server.stop();
    const flag = rulesFlag(...Object.keys(COSTLY).flatMap(rulesOf));
    await plane.register(server, [flag, '--in-process=all', '--kube-version=1.34']);
    await plane.policiesSettled();
  });

  test.each(Object.keys(COSTLY))('%s: every size gets the right result, or the webhook', async (name) => {
    const ruleSet = rules(...rulesOf(name));
    const done = [];
    for (const size of sizesFor(name)) {
      const object = objectOf(name, size);
      const stored = await plane.get(kinds[name].path(object.metadata.name));
      // Matching old elements to new ones costs most when they have moved.
      const list = stored.spec.list && [{ name: 'new' }, ...stored.spec.list.slice(1).toReversed()];
      const writes = [
        ['POST', '', { ...object, metadata: { ...object.metadata, name: 'new' } }],
        ['PUT', object.metadata.name, { ...stored, spec: { ...stored.spec, list, f0: 'changed' } }, stored],
      ];
      for (const [method, target, body, old] of writes) {
        const { status, text, json } = await until(async () => {
          const answer = await plane.send(method, `${kinds[name].path(target)}?dryRun=All`, body);
          return answer.status !== 503 && answer;
        });
        if (status >= 300) {
          expect(text.slice(-200)).toContain('connection refused');
          continue;
        }
        const { spec, metadata } = (await admit(ruleSet, JSON.parse(JSON.stringify(body)), { old })).object;
        expect([json.spec, json.metadata.labels ?? {}]).toEqual([spec, metadata.labels ?? {}]);
        done.push(size);
      }
    }
    expect(done.slice(0, 2)).toEqual([2, 2]);
    expect(Math.max(...done)).toBeGreaterThan(10);
    expect(done.filter((size) => size === 3000).length).toBeLessThan(2);
  });
});
