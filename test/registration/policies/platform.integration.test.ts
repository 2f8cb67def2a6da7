import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { loadRules } from '../../../src/index.js';
import { admit } from '../../support/admit.js';
import { describeWithMutatingPolicies, MODE_FLAGS } from '../../support/in-process-install.js';
import { startServer } from '../../support/processes.js';

// A realistic rule set, whose policies share code between lists, rules and kinds. The webhook is dead.

const RULES = 'bench/platform-rules.yaml';
const ruleSet = loadRules([{ name: RULES, text: readFileSync(RULES, 'utf8') }]);
const NAMESPACES = Object.entries({ shop: { team: 'shop', 'example.com/pool': 'gpu' }, vendor: {} }).map(
  ([name, labels]) => ({
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name, labels },
  }),
);

const optional = (model) => fc.record(model, { requiredKeys: [], noNullPrototype: true });
const settings = optional({
  resources: fc.constantFrom({ limits: { cpu: '1' } }, { requests: { memory: '1Gi' } }),
  securityContext: optional({
    allowPrivilegeEscalation: fc.boolean(),
    runAsNonRoot: fc.boolean(),
    capabilities: fc.constantFrom({ drop: ['NET_RAW'] }, { drop: ['ALL'] }, { add: ['KILL'] }),
  }),
});
const containers = (names, minLength) =>
  fc
    .tuple(fc.shuffledSubarray(names, { minLength }), fc.array(settings, { minLength: 3, maxLength: 3 }))
    .map(([chosen, more]) => chosen.map((name, nth) => ({ name, image: 'app', ...more[nth] })));
const podSpec = fc.record(
  { containers: containers(['a', 'b', 'c'], 1), initContainers: containers(['i', 'j'], 0) },
  { noNullPrototype: true },
);

function objectOf(kind, name, namespace, app, spec) {
  const metadata = { name, namespace, labels: { app } };
  if (kind === 'Pod') return { apiVersion: 'v1', kind, metadata, spec };
  const template = { metadata: { labels: { app } }, spec };
  return { apiVersion: 'apps/v1', kind, metadata, spec: { selector: { matchLabels: { app } }, template } };
}

describeWithMutatingPolicies("a platform team's policies", (plane) => {
  const flags = [`--rules=${RULES}`, ...MODE_FLAGS.all];
  beforeAll(async () => {
    for (const namespace of NAMESPACES) {
      await plane.create('/api/v1/namespaces', namespace);
      await plane.create(`/api/v1/namespaces/${namespace.metadata.name}/serviceaccounts`, {
        metadata: { name: 'default' },
        automountServiceAccountToken: false,
      });
    }
    const server = await startServer();
    await server.stop();
    await plane.register(server, flags);
    await plane.policiesSettled();
  });

  test.each(['Pod', 'Deployment', 'StatefulSet', 'DaemonSet'])(
    'give a %s what the engine does, on create and on replace',
    async (kind) => {
      const samples = fc.sample(
        fc.tuple(fc.constantFrom('shop', 'vendor'), fc.constantFrom('web', 'vendor-agent'), podSpec, podSpec),
        {
          seed: 22,
          numRuns: 25,
        },
      );
      let updates = 0;
      for (const [nth, [namespace, app, first, second]] of samples.entries()) {
        const collection = `${kind === 'Pod' ? '/api/v1' : '/apis/apps/v1'}/namespaces/${namespace}/${kind.toLowerCase()}s`;
        // The API server's own tolerations come before a policy's, and after those that were sent.
        const ruled = ({ metadata, spec }) => [
          metadata.labels,
          { ...spec, tolerations: new Set(spec.tolerations) },
        ];
        const engine = async (object, old) =>
          (await admit(ruleSet, structuredClone(object), { old, objects: NAMESPACES })).object;
        const bare = objectOf(kind, `o${nth}`, namespace, app, first);
        const expected = await plane.create(`${collection}?dryRun=All`, await engine(bare));
        const stored = await plane.create(collection, bare);
        expect(ruled(stored)).toEqual(ruled(expected));

        // A Pod cannot change, so it gets back what it had.
        const next = objectOf(kind, `o${nth}`, namespace, app, second);
        const update = kind === 'Pod' ? { ...stored, spec: { ...stored.spec, ...first } } : next;
        const put = (object) => plane.send('PUT', `${collection}/o${nth}?dryRun=All`, object);
        const [got, wanted] = [
          await put(update),
          await put(kind === 'Pod' ? stored : await engine(update, stored)),
        ];
        // The engine leaves a default unfilled where only its `when` has changed, and a condition cannot tell that.
        if (wanted.text.includes('connection refused')) continue;
        expect(got.status, got.text).toBe(200);
        expect(ruled(got.json)).toEqual(ruled(wanted.json));
        updates++;
      }
      expect(updates).toBeGreaterThan(10);
    },
  );

  test('are what check expects, with one for the three kinds that have the same', async () => {
    const { stdout } = await plane.cli(['check', '--cluster', '-ojson', ...flags.slice(0, 2)]);
    expect(stdout).toContain('"down"');
    expect(stdout).not.toMatch(/differs|is not installed|left from/);
    const { items } = await plane.get('/apis/admissionregistration.k8s.io/v1beta1/mutatingadmissionpolicies');
    expect(items.map(({ metadata }) => metadata.name)).toContain(
      'daemonsets.apps.deployments.apps.statefulsets.apps.kube-usher.dev',
    );
  });
});
