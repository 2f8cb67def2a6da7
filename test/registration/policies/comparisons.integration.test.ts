import { beforeAll, expect, test } from 'vitest';
import { registrationObjects } from '../../../src/registration/registration.js';
import { rules } from '../../support/admit.js';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { MUTATING_POLICY_FLAGS } from '../../support/control-plane.js';
import { outcomeOf } from '../../support/differential/outcome.js';
import { builtIn, customKind, ownedBy } from '../../support/kinds.js';
import { freePort } from '../../support/processes.js';
import { withStrictComparisons } from '../../support/strict-comparisons.js';

// Every rule type meets a map and a list where it compares a value, under the stricter `==` of Kubernetes 1.37.

const servesPolicies = !process.env.KUBERNETES_VERSION?.startsWith('1.30');
const MODES = { webhook: undefined, validation: { mode: 'validation' } };
if (servesPolicies) MODES.all = { mode: 'all', mutatingVersion: 'v1beta1' };

const setting = (entry) => ({ setFields: { fields: [{ field: 'spec.a', ...entry }] } });
const when = (operator, ...values) =>
  setting({ field: 'spec.c', value: 1, when: [{ field: 'spec.a', operator, values }] });
const RULES = [
  { setOnce: { fields: ['spec.a'] } },
  { setOnce: { fields: ['spec.a'], from: 'create', except: ['spec.a.k.free'] } },
  { setOnce: { fields: ['spec.list[*].v', 'spec.list[name=x].v'] } },
  ...['x', 1, true, { k: 'x' }, ['x']].map((value) => setting({ value, overwrite: true })),
  setting({ from: 'spec.b', overwrite: true }),
  setting({ field: 'spec.list', append: ['x', { v: 1 }, { name: 'x' }] }),
  when('In', 'x'),
  when('NotIn', 'x', 1),
  when('Gt', 1),
  when('Gt', '500m'),
  when('Matches', 'x', 'y*'),
  when('Contains', 'x'),
  setting({ field: 'spec.list[name=x]', remove: true }),
  {
    require: {
      fields: ['spec.a', 'spec.list[*].v', 'spec.list[*]'].map((field) => ({
        field,
        operator: 'In',
        values: ['x'],
      })),
    },
  },
  { copyToLabels: { fields: ['spec.a', { field: 'spec.list[name=x].v', label: 'v' }] } },
  {
    fillFromOwner: {
      field: 'spec.a',
      owner: { group: 'cluster.x-k8s.io', kind: 'Cluster' },
      dropOwner: true,
    },
  },
  { normalizeName: { when: 'always', suffixFrom: 'spec.a' } },
  { selectClass: { skipIfSet: ['spec.a'], defaultSelector: { tier: 'x' } } },
];
// Each rule has its own kind, since CEL ignores an error in one operand of `||` when another is true.
const kinds = RULES.map((_, index) => customKind('example.com', `Compared${index}`));
const VALUES = [{ k: { free: 1 } }, [['x']]];
const specOf = (a, b) => ({ a, b, list: [{ name: a, v: a }, { name: 'x', v: a }, a] });

const CONFIG_MAPS = '/api/v1/namespaces/default/configmaps';
const ruleSet = rules(...RULES.map((rule, index) => ({ ...rule, match: [kinds[index].match] })), {
  match: [builtIn.configMaps],
  setOnce: { fields: ['data'] },
});

describeWithCluster(
  'where comparing a map or list with another type is an error',
  (plane) => {
    const outcome = (method, path, body) =>
      outcomeOf(plane, {
        method,
        path: `${path}?fieldManager=test`,
        body,
        type: method === 'PATCH' && 'merge',
      });
    const objectOf = (kind, name, spec) => kind.object(name, spec, { ownerReferences: [ownedBy('x')] });

    async function install(items) {
      await plane.removePolicies();
      await plane.apply(
        { apiVersion: 'v1', kind: 'List', items: withStrictComparisons(items) },
        '--server-side',
      );
      await Promise.all([plane.admissionSettled(), plane.policiesSettled()]);
    }

    beforeAll(async () => {
      await plane.define(...kinds);
      await plane.create(CONFIG_MAPS, { metadata: { name: 'frozen' }, data: { a: 'b' } });
      for (const kind of kinds)
        for (const [index, value] of VALUES.entries())
          await plane.create(kind.path(), objectOf(kind, `stored-${index}`, specOf(value, value)));
    });

    test.each(Object.keys(MODES))('no condition or policy of the mode %s fails', async (mode) => {
      const external = { url: `https://127.0.0.1:${await freePort()}`, caBundle: '' };
      await install(
        registrationObjects(ruleSet, { namespace: 'kube-usher', external, inProcess: MODES[mode] }),
      );
      const failures = [];
      for (const [index, kind] of kinds.entries())
        for (const [nth, value] of VALUES.entries())
          for (const other of [...VALUES, 'x'])
            for (const spec of [specOf(value, other), specOf(other, value)])
              for (const { verdict, message } of [
                await outcome('POST', kind.path(), objectOf(kind, 'new', spec)),
                await outcome('PATCH', kind.path(`stored-${nth}`), { spec }),
              ])
                if (!['stored', 'denied', 'called'].includes(verdict))
                  failures.push([RULES[index], spec, message]);
      expect(failures.slice(0, 3)).toEqual([]);

      const verdictOn = async (patch) => (await outcome('PATCH', `${CONFIG_MAPS}/frozen`, patch)).verdict;
      expect(await verdictOn({ metadata: { labels: { a: 'b' } } })).toBe('stored');
      expect(await verdictOn({ data: { a: 'c' } })).toBe(mode === 'webhook' ? 'called' : 'denied');
    });

    test('a comparison that does not test the type first does fail', async () => {
      const items = registrationObjects(
        rules({ match: [builtIn.configMaps], setOnce: { fields: ['data'] } }),
        {
          namespace: 'kube-usher',
          inProcess: MODES.validation,
        },
      );
      items[0].spec.validations[0].expression = '[object.data].all(v, !(v==""))';
      await install(items);
      const { message } = await outcome('PATCH', `${CONFIG_MAPS}/frozen`, {
        metadata: { labels: { a: 'b' } },
      });
      expect(message).toContain('division by zero');
    });
  },
  servesPolicies ? MUTATING_POLICY_FLAGS : [],
);
