import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { loadRules, staticLookups } from '../../../src/index.js';
import { defaultTunables } from '../../../src/install/tunables.js';
import { renderInstall } from '../../../src/operations/manifests/manifests.js';
import { objectEvaluator } from '../../../src/operations/mutate/object-evaluator.js';
import { NAMESPACE_NAME_LABEL } from '../../../src/rules/framework/namespace.js';
import { WEBHOOK_APP } from '../../../src/registration/names.js';
import { rules } from '../../support/admit.js';
import { foreignFiles } from '../../support/certificates.js';
import { describeWithMutatingPolicies, MODE_FLAGS } from '../../support/in-process-install.js';
import { builtIn } from '../../support/kinds.js';
import { cli, freePort, rulesFlag, scratch, scratchFile } from '../../support/processes.js';
import { numbered } from '../../support/sized.js';

// The webhook is registered at a closed port, so a create either skips it or fails.

const MODES = {
  none: undefined,
  validation: { mode: 'validation' },
  all: { mode: 'all', mutatingVersion: 'v1beta1' },
};
const [NEVER, UNLESS_ALL, ALWAYS] = [[], ['none', 'validation'], Object.keys(MODES)];
const revisions = { group: 'apps', kind: 'ControllerRevision', resource: 'controllerrevisions' };
const statefulSets = { group: 'apps', kind: 'StatefulSet', resource: 'statefulsets' };

const TEAM = 'metadata.labels.team';
const copy = (field, more) => ({ copyToLabels: { fields: [{ label: 'team', ...field }], ...more } });
const set = (...fields) => ({ setFields: { fields } });
const teamLabel = copy({ fromNamespace: TEAM });
const constant = set({ field: 'metadata.labels.app', value: 'a' });
const podSpec = { restartPolicy: 'Always', containers: [{ name: 'c', image: 'nginx:1.25' }] };
const template = { metadata: { labels: { app: 'a' } }, spec: podSpec };
const workload = { selector: { matchLabels: { app: 'a' } }, template };
const BODIES = {
  Pod: { spec: podSpec },
  Job: { spec: { template: { spec: { ...podSpec, restartPolicy: 'Never' } } } },
  PersistentVolumeClaim: {
    spec: {
      accessModes: ['ReadWriteOnce'],
      resources: { requests: { storage: '1Gi' } },
      storageClassName: 'fast',
    },
  },
  ControllerRevision: { revision: 1, data: {} },
  ReplicaSet: { spec: workload },
  Deployment: { spec: workload },
  StatefulSet: { spec: workload },
};
const selectClass = {
  selectorField: null,
  refField: 'spec.storageClassName',
  refFormat: 'name',
  classes: [{ group: 'storage.k8s.io', kind: 'StorageClass', resource: 'storageclasses' }],
};
const afterDefault = (source) => [
  set({ field: 'metadata.labels.app', value: 'a' }),
  {
    ...set({ field: 'metadata.annotations.owner', ...source }),
    objectSelector: { matchLabels: { app: 'a' } },
  },
];

/** Each case has a namespace of its name: its rules, the modes in which they block a conforming create, and its kind. */
const CASES = {
  'label-from-namespace': [[teamLabel], UNLESS_ALL],
  'annotation-from-namespace': [[copy({ fromNamespace: 'metadata.annotations.team' })], ALWAYS],
  'name-of-namespace': [[copy({ fromNamespace: 'metadata.name' })], NEVER],
  'hashed-name-of-namespace': [[copy({ fromNamespace: 'metadata.name' }, { encoding: 'sha224' })], ALWAYS],
  overwrite: [[set({ field: TEAM, fromNamespace: TEAM, overwrite: true })], UNLESS_ALL],
  'default-with-no-source': [[set({ field: TEAM, fromNamespace: 'metadata.labels.absent' })], UNLESS_ALL],
  'untrusted-overwrite': [afterDefault({ fromNamespace: TEAM, overwrite: true }), ALWAYS],
  'untrusted-default': [afterDefault({ fromNamespace: 'metadata.labels.absent' }), ALWAYS],
  constant: [[constant], NEVER],
  'plain-copy': [[copy({ field: 'spec.restartPolicy' })], NEVER],
  hash: [[copy({ field: 'spec.restartPolicy' }, { encoding: 'sha224' })], ALWAYS],
  image: [[copy({ field: 'spec.containers[0].image' })], ALWAYS],
  'valid-name': [[{ normalizeName: {} }], NEVER],
  'suffixed-name': [[{ normalizeName: { when: 'always', suffixFrom: 'spec.restartPolicy' } }], ALWAYS],
  frozen: [[{ setOnce: { fields: [TEAM] } }], NEVER],
  ignored: [[{ ...teamLabel, failurePolicy: 'Ignore' }], NEVER],
  'warn-mode': [[{ ...teamLabel, mode: 'warn' }], NEVER],
  'warn-mode-beside-fail': [[{ ...teamLabel, mode: 'warn' }, constant], ALWAYS],
  'ignored-beside-fail': [[{ ...teamLabel, failurePolicy: 'Ignore' }, constant], UNLESS_ALL],
  'too-large': [
    [
      set(
        ...numbered(20, (nth) => ({
          field: `metadata.annotations.a${nth}`,
          value: `${nth}`.padEnd(6000, 'v'),
          overwrite: true,
        })),
      ),
    ],
    ALWAYS,
  ],
  job: [[teamLabel], UNLESS_ALL, builtIn.jobs],
  'replica-set': [[teamLabel], UNLESS_ALL, builtIn.replicaSets],
  revision: [[teamLabel], UNLESS_ALL, revisions],
  claim: [[{ selectClass }], NEVER, builtIn.claims],
  'restricted-claim': [[{ selectClass: { ...selectClass, restrict: true } }], ALWAYS, builtIn.claims],
};

const apiVersionOf = ({ group }) => (group ? `${group}/v1` : 'v1');
const pathOf = (match, namespace) =>
  `/${match.group ? 'apis' : 'api'}/${apiVersionOf(match)}/namespaces/${namespace}/${match.resource}`;
const namespaceOf = (name) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name, labels: { team: 'payments' }, annotations: { team: 'payments' } },
});
const objectOf = (match, namespace) => ({
  apiVersion: apiVersionOf(match),
  kind: match.kind,
  metadata: { name: 'a', namespace },
  ...BODIES[match.kind],
});

/** The object as `mutate` leaves it, with its Namespace in `--objects`. */
async function mutated(ruleSet, object) {
  const lookups = staticLookups(ruleSet, [namespaceOf(object.metadata.namespace)]);
  const { result } = await objectEvaluator(
    { ruleSet, lookups, installNamespace: 'kube-usher', stored: [] },
    [],
  )(object);
  expect(result.denial).toBeUndefined();
  return result.object;
}

describeWithMutatingPolicies('rules that tie Pods to the webhook', (plane) => {
  let external;
  beforeAll(async () => {
    external = { url: `https://127.0.0.1:${await freePort()}`, caBundle: (await foreignFiles())['ca.crt'] };
    await plane.startControllers();
  });

  /** Puts each registration in force in the namespace of its key alone, so that many can be tried at once. */
  async function register(byNamespace) {
    const items = Object.entries(byNamespace).flatMap(([name, objects]) =>
      structuredClone(objects).map((object) => {
        const { metadata, spec, webhooks = [] } = object;
        metadata.name = `${name}.${metadata.name}`;
        if (spec?.policyName) spec.policyName = `${name}.${spec.policyName}`;
        for (const { namespaceSelector } of spec?.matchConstraints ? [spec.matchConstraints] : webhooks)
          namespaceSelector.matchExpressions.push({
            key: NAMESPACE_NAME_LABEL,
            operator: 'In',
            values: [name],
          });
        return object;
      }),
    );
    const apply = (some) => plane.apply({ apiVersion: 'v1', kind: 'List', items: some }, '--server-side');
    // Policies go first, as in the docs, or a Pod could get past both them and the webhook.
    const policies = items.filter(({ spec }) => spec);
    if (policies.length > 0) await apply(policies).then(plane.policiesSettled);
    await apply(items.filter(({ webhooks }) => webhooks)).then(plane.admissionSettled);
  }
  const render = (ruleList, mode) =>
    renderInstall(rules(...ruleList), {
      namespace: 'kube-usher',
      external,
      inProcess: MODES[mode],
      tunables: defaultTunables(WEBHOOK_APP, 'image'),
    });
  const podWarningsOf = ({ warnings }) =>
    warnings.filter((text) => text.includes('While the webhook is down'));
  async function newNamespace(name) {
    await plane.create('/api/v1/namespaces', namespaceOf(name));
    await plane.send('POST', `/api/v1/namespaces/${name}/serviceaccounts`, { metadata: { name: 'default' } });
  }
  /** Whether a create fails for lack of the webhook. Any other refusal fails the test. */
  async function isBlocked(match, object) {
    const { status, text } = await plane.send(
      'POST',
      `${pathOf(match, object.metadata.namespace)}?dryRun=All`,
      object,
    );
    if (status !== 201) expect(text).toContain('failed calling webhook');
    return status !== 201;
  }

  test('there is a warning exactly where a conforming create fails, and each way out that it names works', async () => {
    const cases = [];
    for (const [name, [given, blockedIn, match = builtIn.pods]] of Object.entries(CASES)) {
      await newNamespace(name);
      const ruleList = given.map((rule, nth) => ({ name: `rule-${nth}`, match: [match], ...rule }));
      const object = await mutated(rules(...ruleList), objectOf(match, name));
      const [warning = ''] = podWarningsOf(render(ruleList, 'none'));
      expect.soft(warning.includes('--in-process all'), name).toBe(blockedIn === UNLESS_ALL);
      const named = warning.split('failurePolicy: Ignore on ')[1]?.split(', ') ?? [];
      const ignoring = ruleList.map((rule) =>
        named.includes(rule.name) ? { ...rule, failurePolicy: 'Ignore' } : rule,
      );
      cases.push({ name, blockedIn, match, object, ruleList, ignoring });
    }

    // No round takes a policy away, so none has to be deleted.
    for (const round of ['ignoring', ...ALWAYS]) {
      const installs = cases.map(({ ruleList, ignoring }) =>
        round === 'ignoring' ? render(ignoring, 'none') : render(ruleList, round),
      );
      await register(Object.fromEntries(cases.map(({ name }, nth) => [name, installs[nth].objects])));
      for (const [nth, { name, blockedIn, match, object }] of cases.entries()) {
        const found = {
          warned: podWarningsOf(installs[nth]).length > 0,
          blocked: await isBlocked(match, object),
        };
        const expected = blockedIn.includes(round);
        expect.soft(found, `${name}, ${round}`).toEqual({ warned: expected, blocked: expected });
      }
    }
  });

  test.each([
    [builtIn.deployments, builtIn.pods],
    [builtIn.deployments, builtIn.replicaSets],
    [statefulSets, revisions],
  ])('a $kind gets no Pod under such a rule, until a policy runs it: %#', async (owner, match) => {
    const namespace = `controller-${match.resource}`;
    await newNamespace(namespace);
    const pods = async () => (await plane.get(pathOf(builtIn.pods, namespace))).items;
    const refusals = async () =>
      (await plane.send('GET', '/metrics')).text
        .match(/^apiserver_admission_webhook_rejection_count.*/gm)
        ?.filter((line) => line.includes(`"${match.resource}.`))
        .join();
    await register({ [namespace]: render([{ ...teamLabel, match: [match] }], 'none').objects });
    const before = await refusals();
    await plane.create(pathOf(owner, namespace), objectOf(owner, namespace));
    await expect.poll(refusals, { interval: 500 }).not.toBe(before);
    expect(await pods()).toEqual([]);

    await register({ [namespace]: render([{ ...teamLabel, match: [match] }], 'all').objects });
    await expect.poll(pods).toHaveLength(1);
    expect((await plane.get(pathOf(match, namespace))).items).toMatchObject([
      { metadata: { labels: { team: 'payments' } } },
    ]);
  });

  test("a rule on the workload's template draws no warning, and its Pods need no webhook", async () => {
    await newNamespace('template');
    const rule = {
      match: [builtIn.deployments, builtIn.replicaSets],
      ...set({ field: `spec.template.${TEAM}`, fromNamespace: TEAM, overwrite: true }),
    };
    const deployment = await mutated(rules(rule), objectOf(builtIn.deployments, 'template'));
    const path = pathOf(builtIn.deployments, 'template');
    await plane.create(path, { ...deployment, spec: { ...deployment.spec, paused: true } });
    const install = render([rule], 'none');
    await register({ template: install.objects });
    await plane.must('PATCH', `${path}/a`, { spec: { paused: false } }, 'merge');
    expect(install.warnings).toEqual([]);
    await expect
      .poll(async () => (await plane.get(pathOf(builtIn.pods, 'template'))).items)
      .toMatchObject([{ metadata: { labels: { team: 'payments' } } }]);
  });

  test("the README's first rule needs the webhook only for a Deployment that it would change", async () => {
    const [, text] = /```yaml\n([^`]*)/.exec(readFileSync('README.md', 'utf8'));
    const flag = `--rules=${scratchFile(text)}`;
    const url = [`--url=${external.url}`, `--ca-file=${scratchFile(external.caBundle)}`];
    const { stdout, stderr } = await cli(['manifests', flag, ...url]);
    await register({ default: parseAllDocuments(stdout).map((document) => document.toJS()) });
    const deployment = objectOf(builtIn.deployments, 'default');
    expect([
      stderr,
      await isBlocked(builtIn.deployments, deployment),
      await isBlocked(
        builtIn.deployments,
        await mutated(loadRules([{ name: 'README.md', text }]), deployment),
      ),
    ]).toEqual(['', true, false]);
  });
});

test('the warning goes to standard error, for a chart too, and not with --only workload', async () => {
  const flag = rulesFlag({ name: 'team', match: [builtIn.pods], ...teamLabel });
  const warning =
    'warning: the rule team sends the webhook every new Pod in its scope, since a call condition cannot read fromNamespace. ' +
    'While the webhook is down, no such Pod can be created. ' +
    'To avoid that, pass --in-process all (Kubernetes 1.34 or later), or set failurePolicy: Ignore on team\n';
  expect(await cli(['manifests', flag])).toMatchObject({ code: 0, stderr: warning });
  expect((await cli(['manifests', flag, `--helm=${scratch()}`])).stderr).toContain(warning);
  for (const args of [['--only=workload'], MODE_FLAGS.all])
    expect((await cli(['manifests', flag, ...args])).stderr).not.toContain('every new Pod');
});
