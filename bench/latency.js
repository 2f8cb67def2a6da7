import assert from 'node:assert/strict';
import { loadRules } from '../dist/index.js';
import { print } from '../dist/cel/print.js';
import { concernsRules } from '../dist/registration/update-condition.js';
import { MUTATING_POLICY_FLAGS } from '../test/support/control-plane.js';
import { customKind, rulesText } from '../test/support/kinds.js';
import { until } from '../test/support/processes.js';
import { controlPlane, FIELDS, LABEL_RULE, median, round, rulesFlag, SPEC, timed, usher } from './harness.js';

const WRITES = 1000;
const POLICIES = '/apis/admissionregistration.k8s.io/v1beta1';

/** CEL has no hashes, so the policy copies the values as they are. It gets the same call condition. */
async function installPolicy(plane, { match }) {
  const labels = FIELDS.map((field) => `"example.com/spec.${field}": object.spec.${field}`).join(', ');
  const metadata = { name: 'labels' };
  const spec = {
    matchConstraints: {
      resourceRules: [
        {
          apiGroups: [match.group],
          apiVersions: ['v1'],
          resources: [match.resource],
          operations: ['CREATE', 'UPDATE'],
        },
      ],
    },
    matchConditions: [
      {
        name: 'has-work',
        expression: print(
          concernsRules(loadRules([{ name: 'rules', text: rulesText(LABEL_RULE) }]).rules, match).test,
        ),
      },
    ],
    reinvocationPolicy: 'IfNeeded',
    mutations: [
      {
        patchType: 'JSONPatch',
        jsonPatch: { expression: `[JSONPatch{op: "add", path: "/metadata/labels", value: {${labels}}}]` },
      },
    ],
  };
  await plane.create(`${POLICIES}/mutatingadmissionpolicies`, { metadata, spec });
  await plane.create(`${POLICIES}/mutatingadmissionpolicybindings`, {
    metadata,
    spec: { policyName: metadata.name },
  });
}

export default async function latency() {
  const plane = await controlPlane(MUTATING_POLICY_FLAGS);
  const kinds = {
    'no webhook': customKind('example.com', 'Plain'),
    'kube-usher': customKind('example.com', 'Hooked'),
    MutatingAdmissionPolicy: customKind('example.com', 'Policed'),
  };
  await plane.define(...Object.values(kinds));
  const flags = [rulesFlag({ ...LABEL_RULE, match: [kinds['kube-usher'].match] })];
  const server = await usher(flags);
  await plane.register(server, flags);
  const policed = kinds.MutatingAdmissionPolicy;
  await installPolicy(plane, policed);
  await until(
    async () =>
      (await plane.send('POST', `${policed.path()}?dryRun=All`, policed.object('probe', SPEC))).json.metadata
        ?.labels,
  );

  const writes = {
    'create ms': (kind, name) => plane.create(kind.path(), kind.object(name, SPEC)),
    'unrelated update ms': (kind, name) =>
      plane.must('PATCH', kind.path(name), { spec: { unrelated: 1 } }, 'merge'),
    'related update ms': (kind, name) =>
      plane.must('PATCH', kind.path(name), { spec: { className: 'other' } }, 'merge'),
  };
  const times = Object.fromEntries(
    Object.keys(kinds).map((setup) => [
      setup,
      Object.fromEntries(Object.keys(writes).map((write) => [write, []])),
    ]),
  );
  for (let index = 0; index < WRITES * 1.5; index++) {
    for (const [write, send] of Object.entries(writes)) {
      // Each setup takes each place in the order, since a write is slowed by the one before it.
      const setups = Object.entries(kinds);
      for (const [setup, kind] of [...setups.splice(index % 3), ...setups]) {
        let stored;
        times[setup][write].push(await timed(async () => (stored = await send(kind, `o${index}`))));
        assert.equal(Object.keys(stored.metadata.labels ?? {}).length, setup === 'no webhook' ? 0 : 4);
      }
    }
  }
  await Promise.all([server.stop(), plane.stop()]);
  const summarize = (byWrite) =>
    Object.fromEntries(
      Object.entries(byWrite).map(([write, values]) => [write, round(median(values.slice(-WRITES)))]),
    );
  return Object.fromEntries(Object.entries(times).map(([setup, byWrite]) => [setup, summarize(byWrite)]));
}
