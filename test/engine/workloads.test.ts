import { describe, expect, test } from 'vitest';
import { resourceName } from '../../src/kubernetes/objects.js';
import { loadRules } from '../../src/index.js';
import { registrationObjects, planAdmission } from '../../src/registration/registration.js';
import { webhookApp } from '../../src/registration/app.js';
import { admit, patchOf, rules } from '../support/admit.js';
import { builtIn, rulesText, widgets } from '../support/kinds.js';
import { container, CONTROLLED, podSpecOf, workload, WORKLOAD_KINDS } from '../support/workloads.js';

const setting = (match, ...fields) => ({ match, setFields: { fields } });
const TTY = { field: '$container.tty', value: true };
const matched = (...match) => rules(setting(match, { field: 'spec.a', value: 1 })).declared[0].match;

describe('match', () => {
  test.each(['deployments', 'deploy', 'deployment', 'Deployment', 'deployments.apps'])('takes %s', (name) => {
    expect(matched(name)).toEqual([{ ...builtIn.deployments, position: 0 }]);
  });

  test('a version in a name is a pin, and the core group wins', () => {
    expect(matched('hpa.v2.autoscaling', 'events')).toMatchObject([{ version: 'v2' }, { group: '' }]);
  });

  test('workloads are six kinds, and a kind that is named twice counts once', () => {
    expect(matched('workloads', 'po', builtIn.jobs).map(({ kind }) => kind)).toEqual(WORKLOAD_KINDS);
  });

  test.each([
    ['deploymnets', 'match[1]: "deploymnets" is no built-in resource; did you mean "deployments"?'],
    ['workload', 'match[1]: "workload" is no built-in resource; did you mean "workloads"?'],
    [
      'rollouts.argoproj.io',
      'match[1]: "rollouts.argoproj.io" is no built-in resource; write a custom one as {group',
    ],
    ['deployments.v2.apps', 'is no built-in resource'],
    ['leases', 'match[1]: a webhook on leases.coordination.k8s.io can deadlock a cluster'],
    [{ ...widgets.match, podTemplate: 'spec.a[*]' }, 'match[1].podTemplate: this is one template'],
  ])('refuses %j', (entry, message) => {
    expect(() => matched('workloads', entry)).toThrow(message);
  });
});

describe('$pod and $container', () => {
  const both = { initContainers: [container('init')] };

  test.each([...WORKLOAD_KINDS, 'ReplicaSet', 'ReplicationController'])('reach into a %s', async (kind) => {
    const ruleSet = rules(
      setting(['workloads', 'rs', 'rc'], TTY, { field: '$pod.spec.hostname', value: 'h' }),
    );
    expect(podSpecOf((await admit(ruleSet, workload(kind, both))).object)).toMatchObject({
      hostname: 'h',
      containers: [{ tty: true }],
      initContainers: [{ tty: true }],
    });
  });

  test('reach into the podTemplate of a custom kind', async () => {
    const ruleSet = rules(setting([{ ...widgets.match, podTemplate: 'spec.worker' }], TTY));
    const { object } = await admit(ruleSet, widgets.object('w', { worker: { spec: { containers: [{}] } } }));
    expect(object.spec.worker.spec.containers).toEqual([{ tty: true }]);
  });

  test('are ordinary keys, with a warning, on a kind with no pod template or in brackets', async () => {
    const ruleSet = rules(setting([widgets.match], { field: '$pod.a', from: '$container.b' }));
    expect(ruleSet.warnings).toEqual([
      expect.stringContaining(
        'fields[0].field: Widget.example.com has no pod template, so $pod is an ordinary key',
      ),
      expect.stringContaining('fields[0].from: Widget.example.com has no pod template, so $container is'),
    ]);
    expect((await admit(ruleSet, { ...widgets.object('w', {}), $container: { b: 1 } })).object.$pod).toEqual({
      a: 1,
    });
    const inBrackets = rules(setting(['pods'], { field: '["$pod"].a', value: 1 }));
    expect((await admit(inBrackets, workload('Pod'))).object.$pod).toEqual({ a: 1 });
  });

  test('in when and from are the container of field', async () => {
    const when = [{ field: '$container.name', operator: 'NotIn', values: ['skipped'] }];
    const ruleSet = rules(
      setting(['jobs'], { field: '$container.workingDir', from: '$container.name', when }),
    );
    const { object } = await admit(
      ruleSet,
      workload('Job', { containers: [container('skipped'), container('b')], ...both }),
    );
    const { containers, initContainers } = podSpecOf(object);
    expect([...containers, ...initContainers].map(({ workingDir }) => workingDir)).toEqual([
      undefined,
      'b',
      'init',
    ]);
  });

  test('$pod works in the other types', async () => {
    const ruleSet = rules({
      match: ['cronjobs'],
      copyToLabels: { fields: [{ field: '$pod.spec.hostname', label: 'host' }] },
    });
    expect((await admit(ruleSet, workload('CronJob', { hostname: 'h' }))).object.metadata.labels).toEqual({
      host: 'h',
    });
  });

  test('$container freezes each container, and a denial shows the real place', async () => {
    const ruleSet = rules({
      match: ['workloads'],
      setOnce: { fields: ['$container'], except: ['$container.image'] },
    });
    const withInit = (more) => workload('Deployment', { initContainers: [container('init', more)] });
    expect((await admit(ruleSet, withInit({ image: 'other' }), { old: withInit() })).allowed).toBe(true);
    const { status } = await admit(ruleSet, withInit({ tty: true }), { old: withInit() });
    expect(status.message).toContain('spec.template.spec.initContainers[0].tty');
  });

  test.each([
    [
      setting(['pods'], { field: 'spec.hostname', from: '$container.name' }),
      'fields[0].from: $container works in the field of',
    ],
    [
      setting(['jobs'], {
        field: '$pod.spec.a',
        value: 1,
        when: [{ field: '$container.tty', operator: 'Exists' }],
      }),
      'when[0].field: $container works',
    ],
    [
      { match: ['pods'], copyToLabels: { fields: [{ field: '$container.name', label: 'a.io/' }] } },
      'here write $pod.spec.containers[*]',
    ],
    [
      setting(['workloads'], {
        ...TTY,
        when: [{ field: '$pod.spec.initContainers[*].name', operator: 'Exists' }],
      }),
      'when[0].field: beside $container, write $container for the same container, or [name=x]',
    ],
    [
      setting(
        ['a', 'b'].map((key) => ({ ...widgets.match, podTemplate: `spec.${key}` })),
        TTY,
      ),
      'match[1]: match[0] gives this kind another podTemplate; write a rule for each',
    ],
    [setting(['workloads'], { field: '$pod', value: 1 }), 'name a field of the pod'],
    [setting(['workloads'], { field: '$pod.metadata.name', value: 'a' }), 'this rule cannot write there'],
  ])('loading refuses case %#', (rule, message) => {
    expect(() => rules(rule)).toThrow(message);
  });

  test('a conflict is reported once, for all kinds and lists', () => {
    const forced = { ...TTY, overwrite: true };
    expect(() => rules(setting(['workloads'], forced, forced))).toThrow(/^[^\n]*fields\[1\]\.field[^\n]*$/);
    expect(() => rules(setting(['workloads'], forced), setting(['workloads'], forced))).toThrow(
      /^[^\n]*rule "rule-0"$/,
    );
  });

  test('only a sidecar among init containers gets a probe, or must have one', async () => {
    const probe = { tcpSocket: { port: 80 } };
    const pod = workload('Pod', {
      initContainers: [container('init'), container('side', { restartPolicy: 'Always' })],
    });
    const { object } = await admit(
      rules(setting(['pods'], { field: '$container.livenessProbe', value: probe })),
      pod,
    );
    expect(object.spec.initContainers.map(({ livenessProbe }) => livenessProbe)).toEqual([undefined, probe]);
    const required = rules({
      match: ['pods'],
      require: { fields: [{ field: '$container.livenessProbe', operator: 'Exists' }] },
    });
    expect((await admit(required, pod)).status.message).toBe(
      'rule rule-0: spec.containers[0].livenessProbe must be set; spec.initContainers[1].livenessProbe must be set',
    );
  });
});

describe('the template of an object that has a controller', () => {
  const owner = { group: 'example.com', kind: 'Operator' };
  test.each([
    setting(['workloads'], TTY),
    setting(['workloads'], { field: '$container.image', remove: true }),
    {
      match: ['workloads'],
      rewriteImages: { prefixes: [{ from: 'registry.example.com', to: 'mirror.example.com' }] },
    },
    { match: ['workloads'], fillFromOwner: { field: '$pod.spec.hostname', owner } },
  ])('is changed by no rule type: %#', async (rule) => {
    for (const kind of WORKLOAD_KINDS) {
      const response = await admit(rules(rule), workload(kind, {}, CONTROLLED));
      expect([kind, patchOf(response).length]).toEqual([kind, Number(kind === 'Pod')]);
      if (kind !== 'Pod') expect(response.warnings.join()).toContain('the object has a controller');
    }
  });
});

describe('a new ephemeral container', () => {
  const mounts = ['kept', 'lacking', 'sub'].map((name) => ({
    name,
    mountPath: `/${name}`,
    ...(name === 'sub' && { subPath: 'a' }),
  }));
  const ruleSet = rules(
    setting(
      ['workloads'],
      TTY,
      { field: '$container.resources.limits.cpu', value: '1' },
      { field: '$container.volumeMounts', append: mounts },
      { field: '$pod.spec.volumes', append: mounts.map(({ name }) => ({ name })) },
    ),
    {
      match: ['pods'],
      exclude: [{ objectSelector: { matchLabels: { free: 'yes' } } }],
      ...setting(['pods'], { field: '$container.stdin', value: true }),
    },
  );
  const old = workload('Pod', {
    ephemeralContainers: [container('old')],
    volumes: [{ name: 'kept' }, { name: 'sub' }],
  });
  const debugged = (metadata) =>
    workload('Pod', { ...old.spec, ephemeralContainers: [container('old'), container('new')] }, metadata);
  const expected = [
    container('old'),
    container('new', { tty: true, stdin: true, volumeMounts: [mounts[0]] }),
  ];

  test.each([{ subResource: 'ephemeralcontainers' }, {}])(
    'gets what Kubernetes allows it, with %j',
    async (request) => {
      const { object } = await admit(ruleSet, debugged(), { old, request });
      expect(object.spec).toEqual({ ...old.spec, ephemeralContainers: expected });
    },
  );

  test('an entry that could only give it what is forbidden draws a warning', () => {
    const { warnings } = rules(setting(['pods'], { field: 'spec.ephemeralContainers[*].ports', value: [] }));
    expect(warnings).toEqual([
      expect.stringContaining('fields[0].field: Kubernetes lets no ephemeral container have this'),
    ]);
  });

  test('is judged by the labels of the stored Pod', async () => {
    const { object } = await admit(ruleSet, debugged({ labels: { free: 'yes' } }), {
      old,
      request: { subResource: 'ephemeralcontainers' },
    });
    expect(object.spec.ephemeralContainers).toEqual(expected);
  });
});

describe("a RuleSet's mode", () => {
  const text = JSON.stringify({
    ...JSON.parse(rulesText(setting(['workloads'], TTY), { mode: 'enforce', normalizeName: {} })),
    mode: 'warn',
  });
  const modesOf = ({ declared }) => declared.map(({ name, mode }) => [name, mode]).sort();
  const ruleSet = loadRules([{ name: 'rules.yaml', text }]);

  test('is the default of its rules, and an install keeps it', () => {
    const options = { namespace: 'kube-usher' };
    const [installed] = Object.values(
      webhookApp(ruleSet, planAdmission(ruleSet, options), options).config.files,
    );
    for (const each of [ruleSet, loadRules([{ name: 'installed', text: installed }])])
      expect(modesOf(each)).toEqual([
        ['rule-0', 'warn'],
        ['rule-1', 'enforce'],
      ]);
  });
});

test('workloads share a webhook only if a rule gives a short name', () => {
  const namesFor = (match) => {
    const [{ webhooks }] = registrationObjects(rules(setting(match, TTY)), { namespace: 'kube-usher' });
    return webhooks.map(({ name, rules: served }) => [name, served.flatMap(({ resources }) => resources)]);
  };
  expect(namesFor(['deploy', 'sts'])).toEqual([
    ['workloads.kube-usher.dev', ['deployments', 'statefulsets']],
  ]);
  const longForm = [builtIn.deployments, builtIn.jobs];
  expect(namesFor(longForm)).toEqual(
    longForm.map((kind) => [`${resourceName(kind)}.kube-usher.dev`, [kind.resource]]),
  );
});
