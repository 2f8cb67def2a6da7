import { afterAll, beforeAll, expect, test } from 'vitest';
import { describeWithCluster } from '../support/cluster-suite.js';
import { builtIn } from '../support/kinds.js';
import { rulesFlag, startServer, succeed, until } from '../support/processes.js';
import {
  collectionOf,
  container,
  CONTROLLED,
  podSpecOf,
  urlOf,
  workload,
  WORKLOAD_KINDS,
} from '../support/workloads.js';

// rewriteImages, remove, prepend and exclude beside the real controllers and kubectl.

const NODE_IP = {
  name: 'NODE_IP',
  valueFrom: { fieldRef: { apiVersion: 'v1', fieldPath: 'status.hostIP' } },
};
const FREE = { free: 'yes' };
const RULES = [
  {
    name: 'mirror',
    match: ['workloads'],
    rewriteImages: { prefixes: [{ from: 'docker.io', to: 'mirror.example.com/hub' }] },
  },
  {
    name: 'tidy',
    match: ['workloads'],
    exclude: [{ objectSelector: { matchLabels: FREE } }],
    setFields: {
      fields: [
        { field: '$container.env[name=DEBUG]', remove: true },
        { field: '$container.env', prepend: [NODE_IP] },
        { field: '$pod.spec.hostname', remove: true },
        // The API server gives these two a default in place of the user's value.
        { field: '$pod.spec.terminationGracePeriodSeconds', remove: true },
        { field: '$container.imagePullPolicy', remove: true },
        { field: '$container.resources.requests.cpu', value: '10m' },
        { field: '$container.livenessProbe', value: { tcpSocket: { port: 80 } } },
        { field: '$pod.spec.volumes', append: [{ name: 'certs', emptyDir: {} }] },
        {
          field: '$container.volumeMounts',
          append: [
            { name: 'certs', mountPath: '/certs' },
            { name: 'certs', mountPath: '/ca.crt', subPath: 'ca.crt' },
          ],
        },
      ],
    },
  },
  {
    name: 'harden-debug',
    match: [builtIn.pods],
    setFields: {
      fields: ['privileged', 'allowPrivilegeEscalation'].map((key) => ({
        field: `spec.ephemeralContainers[*].securityContext.${key}`,
        value: false,
        overwrite: true,
      })),
    },
    exclude: [{ objectSelector: { matchLabels: FREE } }],
  },
];
const UNTIDY = {
  hostname: 'h',
  terminationGracePeriodSeconds: 5,
  initContainers: [container('init', { image: 'busybox', imagePullPolicy: 'Never' })],
  containers: [
    container('web', { image: 'nginx:1', env: [{ name: 'DEBUG' }, { name: 'TRACES', value: '$(NODE_IP)' }] }),
  ],
};
const untidy = (kind, age) => workload(kind, UNTIDY, { name: `${age}-${kind.toLowerCase()}` });
const PODS = '/api/v1/namespaces/default/pods';

describeWithCluster(
  'rules for whole workloads',
  (plane) => {
    let server;
    const podsOf = async (app) => (await plane.get(`${PODS}?labelSelector=app=${app}`)).items;
    const debug = (pod, name) =>
      plane.kubectl(['debug', pod, '--image=tools', '--profile=sysadmin', `--container=${name}`]);

    beforeAll(async () => {
      await plane.startControllers('cronjob');
      for (const kind of WORKLOAD_KINDS) await plane.apply(untidy(kind, 'old'));
      await plane.create(PODS, workload('Pod', {}, { name: 'debugged' }));
      await succeed(debug('debugged', 'before'));
      for (const app of ['old-deployment', 'old-statefulset', 'old-job'])
        await until(async () => (await podsOf(app)).length === 1);
      server = await plane.serve([rulesFlag(...RULES)]);
    });
    afterAll(() => server?.stop());

    test.each(WORKLOAD_KINDS)(
      'a new %s gets the rules, and applying its file again changes nothing',
      async (kind) => {
        const file = untidy(kind, 'new');
        await plane.apply(file);
        const { spec, metadata } = await plane.get(urlOf(file));
        expect(podSpecOf({ spec })).toMatchObject({
          initContainers: [{ image: 'mirror.example.com/hub/library/busybox', env: [NODE_IP] }],
          containers: [
            {
              image: 'mirror.example.com/hub/library/nginx:1',
              env: [NODE_IP, { name: 'TRACES' }],
              livenessProbe: {},
            },
          ],
        });
        expect([podSpecOf({ spec }).hostname, podSpecOf({ spec }).initContainers[0].livenessProbe]).toEqual([
          undefined,
          undefined,
        ]);
        for (const flags of [
          [],
          ['--server-side', '--force-conflicts'],
          ['--server-side', '--force-conflicts'],
        ]) {
          await plane.apply(file, ...flags);
          expect((await plane.get(urlOf(file))).spec).toEqual(spec);
        }
        // Any change of an annotation raises a Deployment's generation.
        if (kind !== 'Deployment')
          expect((await plane.get(urlOf(file))).metadata.generation).toBe(metadata.generation);
      },
    );

    test.each(WORKLOAD_KINDS)(
      'an older %s is not restarted by a label, or by applying its file again',
      async (kind) => {
        const file = untidy(kind, 'old');
        const uids = async () => (await podsOf(file.metadata.name)).map(({ metadata }) => metadata.uid);
        const before = [(await plane.get(urlOf(file))).spec, await uids()];
        await plane.must('PATCH', urlOf(file), { metadata: { labels: { touched: 'yes' } } }, 'merge');
        await plane.apply(file);
        await plane.apply(file, '--server-side');
        expect([(await plane.get(urlOf(file))).spec, await uids()]).toEqual(before);
      },
    );

    test('an older Deployment scales with no new ReplicaSet, and its new Pod gets the rules', async () => {
      const file = untidy('Deployment', 'scaled');
      await plane.apply({ ...file, metadata: { ...file.metadata, labels: FREE } });
      await succeed(plane.kubectl(['scale', 'deploy/scaled-deployment', '--replicas=2']));
      await until(async () => (await podsOf('scaled-deployment')).length === 2);
      expect((await podsOf('scaled-deployment')).map(({ spec }) => spec.hostname)).toEqual([
        undefined,
        undefined,
      ]);
      const { items } = await plane.get(
        '/apis/apps/v1/namespaces/default/replicasets?labelSelector=app=scaled-deployment',
      );
      expect(items.map(({ spec }) => spec.template.spec.hostname)).toEqual(['h']);
    });

    test('a container that joins an older Deployment gets its mounts with their volume', async () => {
      const older = workload('Deployment', {}, { name: 'joined', labels: FREE });
      await plane.create(collectionOf(older), older);
      const operations = [
        { op: 'remove', path: '/metadata/labels' },
        { op: 'add', path: '/spec/template/spec/containers/-', value: container('new') },
      ];
      const { volumes, containers } = podSpecOf(await plane.must('PATCH', urlOf(older), operations, 'json'));
      expect([volumes.length, ...containers.map(({ volumeMounts }) => volumeMounts?.length)]).toEqual([
        1,
        undefined,
        2,
      ]);
    });

    test('kubectl set image rewrites only that image of an older Pod', async () => {
      await plane.create(PODS, workload('Pod', {}, { name: 'imaged' }));
      await succeed(plane.kubectl(['set', 'image', 'pod/imaged', 'web=redis']));
      expect((await plane.get(`${PODS}/imaged`)).spec.containers[0].image).toBe(
        'mirror.example.com/hub/library/redis',
      );
    });

    test("an operator's CronJob keeps its template", async () => {
      const cronJob = workload('CronJob', UNTIDY, CONTROLLED);
      const stored = await plane.create(`${collectionOf(cronJob)}?dryRun=All`, cronJob);
      expect(podSpecOf(stored)).toMatchObject(UNTIDY);
    });

    test('kubectl debug gets the rules, as far as Kubernetes allows them', async () => {
      await plane.create(PODS, workload('Pod', {}, { name: 'mounting' }));
      for (const pod of ['debugged', 'mounting']) await succeed(debug(pod, 'after'));
      const [[before, after], [mounting]] = await Promise.all(
        ['debugged', 'mounting'].map(
          async (name) => (await plane.get(`${PODS}/${name}`)).spec.ephemeralContainers,
        ),
      );
      expect(before).toMatchObject({ image: 'tools', securityContext: { privileged: true } });
      expect(after).toMatchObject({
        image: 'mirror.example.com/hub/library/tools',
        env: [NODE_IP],
        resources: {},
      });
      expect(after.securityContext).toEqual({ allowPrivilegeEscalation: false, privileged: false });
      expect([after.volumeMounts, mounting.volumeMounts]).toEqual([
        undefined,
        [{ name: 'certs', mountPath: '/certs' }],
      ]);
    });

    test('a debug request cannot escape a rule by sending labels that will be dropped', async () => {
      const pod = await plane.create(PODS, workload('Pod', {}, { name: 'faked' }));
      pod.metadata.labels = FREE;
      pod.spec.ephemeralContainers = [container('dbg', { securityContext: { privileged: true } })];
      const { metadata, spec } = await plane.must('PUT', `${PODS}/faked/ephemeralcontainers`, pod);
      expect([metadata.labels, spec.ephemeralContainers[0].securityContext.privileged]).toEqual([
        undefined,
        false,
      ]);
    });

    test('check finds nothing wrong, and backfill names what it would change', async () => {
      const flag = rulesFlag(...RULES);
      expect(await plane.cli(['check', '--cluster', flag])).toMatchObject({
        code: 0,
        stderr: expect.stringContaining('3 rules, no problems'),
      });
      const old = {
        ...untidy('Deployment', 'filled'),
        metadata: { name: 'filled', namespace: 'kube-public' },
      };
      await plane.create(collectionOf(old), old);
      const other = rulesFlag(
        {
          name: 'move',
          match: ['workloads'],
          rewriteImages: { prefixes: [{ from: 'mirror.example.com', to: 'new.example.com' }] },
        },
        {
          name: 'owner',
          match: ['deploy'],
          require: { fields: [{ field: 'metadata.labels.owner', operator: 'Exists' }] },
        },
      );
      const backfill = (...args) => plane.cli(['backfill', 'deploy', '-n', 'kube-public', other, ...args]);
      const image = async () => podSpecOf(await plane.get(urlOf(old))).containers[0].image;
      const { stdout } = await backfill('--apply');
      expect(stdout).toContain(
        '--rule move would set spec.template.spec.containers[0].image to "new.example.com/hub/library/nginx:1"',
      );
      expect(stdout).toContain('metadata.labels.owner must be set');
      expect(await image()).toBe('mirror.example.com/hub/library/nginx:1');
      await backfill('--apply', '--rule=move');
      expect(await image()).toBe('new.example.com/hub/library/nginx:1');
    });
  },
  ['--allow-privileged'],
);

describeWithCluster('with the webhook down', (plane) => {
  const create = async (object) =>
    (await plane.send('POST', `${collectionOf(object)}?dryRun=All`, object)).text;
  const ours = {
    field: '$container.image',
    operator: 'Matches',
    values: ['*.example.com/*', 'localhost/*', 'nginx'],
  };

  beforeAll(async () => {
    await plane.create('/api/v1/namespaces/default/serviceaccounts', { metadata: { name: 'default' } });
    const server = await startServer();
    await server.stop();
    const exclude = [{ names: ['agent-*'] }, { objectSelector: { matchLabels: FREE } }];
    await plane.register(server, [
      rulesFlag(
        { ...RULES[0], exclude },
        { match: ['workloads'], exclude, require: { fields: [ours] } },
        { match: ['workloads'], setFields: { fields: [RULES[1].setFields.fields[0]] } },
      ),
    ]);
  });

  test.each(WORKLOAD_KINDS)('a %s is created unless it needs the webhook', async (kind) => {
    const running = (image, metadata) =>
      workload(kind, { initContainers: [container('init', { image })] }, metadata);
    const spared = [
      running('mirror.example.com/hub/library/nginx'),
      running('localhost/app'),
      running('redis', { name: 'agent-1' }),
      running('redis', { labels: FREE }),
      ...(kind === 'Pod' ? [running('redis', { name: undefined, generateName: 'agent-' })] : []),
    ];
    for (const object of spared) expect(await create(object)).toContain('"uid"');
    for (const object of [
      running('nginx'),
      running('quay.io/a'),
      workload(kind, { containers: [container('web', { env: [{ name: 'DEBUG' }] })] }),
    ])
      expect(await create(object)).toContain('connection refused');
  });

  test('kubectl debug works with an image that needs nothing', async () => {
    await plane.create(PODS, workload('Pod'));
    await succeed(plane.kubectl(['debug', 'shop', '--image=mirror.example.com/tools', '--profile=general']));
    expect((await plane.kubectl(['debug', 'shop', '--image=nginx', '--profile=general'])).stderr).toContain(
      'connection refused',
    );
  });
});
