import { afterAll, beforeAll, expect, test } from 'vitest';
import { hasPodResources } from '../support/awkward-pods.js';
import { describeWithCluster } from '../support/cluster-suite.js';
import { rulesFlag, succeed, until } from '../support/processes.js';
import { numbered } from '../support/sized.js';
import { collectionOf, container, CONTROLLED, urlOf, workload } from '../support/workloads.js';

// `require` beside the real controllers and kubectl, in the webhook and as a policy, and the ways round it that fail.

const FREE = { free: 'yes' };
const RULES = [
  {
    name: 'images',
    description: 'See the wiki',
    match: ['workloads'],
    exclude: [{ objectSelector: { matchLabels: FREE } }],
    require: {
      message: 'Use ours.',
      fields: [
        { field: '$container.image', operator: 'Matches', values: ['registry.example.com/*'] },
        { field: '$container.resources.limits.memory', operator: 'Lt', values: ['2Gi'], optional: true },
        { field: '$container.ports[*].hostPort', operator: 'DoesNotExist' },
      ],
    },
  },
  {
    name: 'tier',
    match: ['deploy', 'pods', 'namespaces'],
    require: { fields: [{ field: 'metadata.labels.tier', operator: 'NotIn', values: ['gold'] }] },
  },
  // A frozen field in the same policy must not judge a create.
  { name: 'frozen', match: ['deploy'], setOnce: { fields: ['spec.minReadySeconds'], from: 'create' } },
];
const BAD = { containers: [container('web', { image: 'nginx' })] };
const ports = (count) => numbered(count, (nth) => ({ containerPort: 1000 + nth, hostPort: 1000 + nth }));
const PODS = '/api/v1/namespaces/default/pods';
const OLD = {
  ...Object.fromEntries(
    ['scaled', 'deleted', 'orphaned', 'edited'].map((name) => [name, workload('Deployment', BAD, { name })]),
  ),
  rolled: workload('Deployment', {}, { name: 'rolled' }),
  pod: workload('Pod', BAD, { name: 'old', finalizers: ['example.com/hold'] }),
  debugged: workload('Pod', BAD, { name: 'debugged' }),
  huge: workload(
    'CronJob',
    { containers: numbered(250, (nth) => container(`c${nth}`, { image: 'nginx' })) },
    { name: 'huge' },
  ),
  many: workload(
    'CronJob',
    {
      containers: numbered(19, (nth) =>
        container(`c${nth}`, {
          image: 'nginx',
          ports: ports(20).map((port) => ({ ...port, hostPort: port.hostPort + 20 * nth })),
        }),
      ),
    },
    { name: 'many' },
  ),
};

for (const [mode, flags] of Object.entries({ 'the webhook': [], 'a policy': ['--in-process=validation'] }))
  describeWithCluster(`require in ${mode}`, (plane) => {
    const isPolicy = flags.length > 0;
    let server;
    const kubectl = (command) => plane.kubectl(command.split(' '));
    const podsOf = async (app) => (await plane.get(`${PODS}?labelSelector=app=${app}`)).items;
    const create = (object) => plane.send('POST', collectionOf(object), object);
    const patch = (object, ...operations) => plane.send('PATCH', urlOf(object), operations, 'json');
    const add = (path, value) => ({ op: 'add', path, value });
    const expectDenied = ({ text, stderr }, words = 'rule images: ') =>
      expect(text ?? stderr).toContain(words);
    const expectAllowed = ({ status, text }) => expect(status, text).toBeLessThan(300);

    beforeAll(async () => {
      await plane.startControllers();
      for (const object of Object.values(OLD)) await plane.create(collectionOf(object), object);
      for (const name of ['scaled', 'deleted', 'orphaned', 'rolled'])
        await until(async () => (await podsOf(name)).length === 1);
      await succeed(kubectl('set image deploy/rolled web=nginx'));
      await until(async () => (await podsOf('rolled')).length === 2);
      const flag = rulesFlag(...RULES);
      server = await plane.serve([flag]);
      if (!isPolicy) return;
      await server.stop();
      await plane.register(server, [flag, ...flags]);
      await plane.policiesSettled();
    });
    afterAll(() => server?.stop());

    test('a denial is a 403 that says what is wrong', async () => {
      const { status, json } = await create(
        workload('Deployment', { initContainers: [container('init', { image: 'busybox' })] }),
      );
      const place = `spec.template.spec.initContainers[${isPolicy ? 'name=init' : 0}].image`;
      expect(status).toBe(403);
      expect(json.message).toContain(
        `rule images: ${place} must match "registry.example.com/*". Use ours. (See the wiki)`,
      );
    });

    test('an older Deployment can be scaled, and its new Pods are denied', async () => {
      await succeed(kubectl('scale deploy/scaled --replicas=2'));
      expectAllowed(
        await plane.merge(urlOf(OLD.scaled), { metadata: { labels: { a: 'b' } }, spec: { replicas: 3 } }),
      );
      await expect
        .poll(async () => JSON.stringify((await plane.get(urlOf(OLD.scaled))).status))
        .toContain('rule images: ');
      expect(await podsOf('scaled')).toHaveLength(1);
    });

    test('it can be rolled back to a revision that passes, and not forward again', async () => {
      await succeed(kubectl('rollout undo deploy/rolled'));
      await until(
        async () =>
          (await plane.get(urlOf(OLD.rolled))).metadata.annotations['deployment.kubernetes.io/revision'] ===
          '3',
      );
      expectDenied(await kubectl('rollout undo deploy/rolled'));
    });

    test('it can be deleted, with its Pods or without', async () => {
      await succeed(kubectl('delete deploy/deleted --cascade=foreground'));
      await succeed(kubectl('delete deploy/orphaned --cascade=orphan'));
      expect([(await podsOf('deleted')).length, (await podsOf('orphaned')).length]).toEqual([0, 1]);
    });

    test('an old violation cannot be changed, copied, renamed or moved', async () => {
      const spec = '/spec/template/spec';
      for (const operation of [
        add(`${spec}/containers/0/image`, 'redis'),
        add(`${spec}/containers/-`, container('second', { image: 'nginx' })),
        add(`${spec}/containers/0/name`, 'renamed'),
        add(`${spec}/containers/0/ports`, ports(1)),
      ])
        expectDenied(await patch(OLD.edited, operation));
      expectDenied(
        await patch(
          OLD.edited,
          add(`${spec}/initContainers`, BAD.containers),
          add(`${spec}/containers`, [container('other')]),
        ),
      );
      expectAllowed(
        await patch(
          OLD.edited,
          add(`${spec}/containers/0`, container('first')),
          add(`${spec}/containers/1/tty`, true),
        ),
      );
    });

    test('a Pod that is being deleted is still judged, and can lose its finalizer', async () => {
      await plane.must('DELETE', urlOf(OLD.pod));
      expectDenied(await patch(OLD.pod, add('/spec/containers/0/image', 'redis')));
      expectAllowed(await patch(OLD.pod, { op: 'remove', path: '/metadata/finalizers' }));
    });

    test('kubectl debug is judged for its own container alone', async () => {
      expectDenied(
        await kubectl('debug debugged --profile=general --image=busybox'),
        'rule images: spec.ephemeralContainers[',
      );
      await succeed(kubectl('debug debugged --profile=general --image=registry.example.com/tools'));
    });

    test.runIf(hasPodResources)('/resize cannot pass it', async () => {
      const pod = workload(
        'Pod',
        { containers: [container('web', { resources: { limits: { memory: '1Gi' } } })] },
        { name: 'resized' },
      );
      expectAllowed(await create(pod));
      const resize = (memory) =>
        plane.send(
          'PATCH',
          `${urlOf(pod)}/resize`,
          [add('/spec/containers/0/resources/limits/memory', memory)],
          'json',
        );
      expectDenied(await resize('2048Mi'), 'resources.limits.memory must be less than 2Gi');
      expectAllowed(await resize('1536Mi'));
    });

    test('a label cannot come in through /status or /finalize', async () => {
      const gold = { metadata: { labels: { tier: 'gold' } } };
      for (const url of [urlOf(OLD.debugged), urlOf(OLD.edited), '/api/v1/namespaces/kube-public']) {
        const answer = await plane.merge(`${url}/status`, gold);
        // A Deployment's status drops labels.
        if (answer.status !== 200) expectDenied(answer, 'rule tier: ');
        expect((await plane.get(url)).metadata.labels?.tier).toBeUndefined();
      }
      const { metadata } = await plane.get('/api/v1/namespaces/kube-public');
      expectDenied(
        await plane.send('PUT', '/api/v1/namespaces/kube-public/finalize', {
          metadata: { ...metadata, ...gold.metadata },
        }),
        'rule tier: ',
      );
    });

    test('a violation cannot be made outside the scope and brought in, or made on the way out', async () => {
      const [outside, inside] = [
        workload('CronJob', BAD, { name: 'outside', labels: FREE }),
        workload('CronJob', {}, { name: 'inside' }),
      ];
      for (const object of [outside, inside]) expectAllowed(await create(object));
      for (const url of [urlOf(outside), `${urlOf(outside)}/status`])
        expectDenied(await plane.merge(url, { metadata: { labels: null } }));
      expectDenied(
        await patch(
          inside,
          add('/metadata/labels', FREE),
          add('/spec/jobTemplate/spec/template/spec/containers', BAD.containers),
        ),
      );
    });

    test('a made-up controller or a bare ReplicaSet gets a template stored, and no Pod', async () => {
      const { metadata } = await plane.create('/api/v1/namespaces/default/configmaps', {
        metadata: { name: 'o' },
      });
      const ownerReferences = [
        { ...CONTROLLED.ownerReferences[0], apiVersion: 'v1', kind: 'ConfigMap', uid: metadata.uid },
      ];
      for (const object of [
        workload('Deployment', BAD, { name: 'owned', ownerReferences }),
        workload('ReplicaSet', BAD, { name: 'bare' }),
      ]) {
        expectAllowed(await create(object));
        await expect
          .poll(async () => JSON.stringify((await plane.get(urlOf(object))).status))
          .toContain('rule images: ');
        expect(await podsOf(object.metadata.name)).toEqual([]);
      }
    });

    test('an object at the limits of a policy is judged within the cost that CEL allows', async () => {
      const containers = numbered(100, (nth) =>
        container(`c${nth}`, {
          image: `registry.example.com/${'a'.repeat(1000)}`,
          ports: ports(30).map(({ containerPort }) => ({ containerPort })),
        }),
      );
      const object = workload('CronJob', { containers }, { name: 'large' });
      expectAllowed(await create(object));
      const path = '/spec/jobTemplate/spec/template/spec/containers';
      expectDenied(await patch(object, add(`${path}/99/ports/29/hostPort`, 80)), 'hostPort must not be set');
      expectAllowed(await patch(OLD.many, { op: 'remove', path: `${path}/0` }, add(`${path}/0/tty`, true)));
    });

    test('past them an older object can still be relabelled, and only the webhook judges a change', async () => {
      expectAllowed(
        await plane.merge(urlOf(OLD.huge), { metadata: { labels: { a: 'b' } }, spec: { suspend: true } }),
      );
      const answer = await patch(
        OLD.huge,
        add('/spec/jobTemplate/spec/template/spec/containers/249/image', 'redis'),
      );
      expectDenied(answer, isPolicy ? 'more than the policy can compare' : 'containers[249].image');
    });

    test('a frozen field beside it may be set on create', async () => {
      const object = workload('Deployment', {}, { name: 'frozen' });
      expectAllowed(await create({ ...object, spec: { ...object.spec, minReadySeconds: 5 } }));
    });
  });
