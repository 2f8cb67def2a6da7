import { readFileSync } from 'node:fs';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { bindings, builtIn, clusters, customKind, ownedBy, widgets } from '../../support/kinds.js';
import { CLI, launch, rulesFlag, run, succeed } from '../../support/processes.js';

const SIZE = { name: 'size', copyToLabels: { fields: [{ field: 'spec.size', label: 'size' }] } };
const strict = customKind('example.com', 'Strict', {
  versions: { v1: { spec: { size: { type: 'string', maxLength: 3 } } } },
});
const fill = (field, match) => ({
  name: 'fill',
  match,
  fillFromOwner: { field, owner: { group: 'cluster.x-k8s.io', kind: 'Cluster' }, dropOwner: true },
});

describeWithCluster('backfill', (plane) => {
  beforeAll(() => plane.define(widgets, strict, bindings, clusters));

  async function store(namespace, kind, objects) {
    await plane.createNamespace(namespace);
    await plane.create(clusters.path('', namespace), clusters.object('prod'));
    await plane.create(clusters.path('', namespace), clusters.object('dev'));
    for (const object of objects) await plane.create(kind.path('', namespace), object);
    return async () => (await plane.get(kind.path('', namespace))).items;
  }
  async function backfill(...args) {
    const { code, stdout } = await plane.cli(['backfill', '-ojson', '--qps=1000', ...args]);
    const { findings, summary } = JSON.parse(stdout);
    return {
      code,
      summary,
      rows: findings.map(
        ({ name, rule, status, details }) => `${name} ${rule} ${status}: ${details.join('; ')}`,
      ),
    };
  }
  const sized = (count) =>
    Array.from({ length: count }, (_, index) => widgets.object(`w${index}`, { size: 's' }));

  test('it reports each kind of drift and changes nothing; --apply fixes what can be fixed', async () => {
    const items = await store('drift', widgets, [
      widgets.object('fine', { size: 's' }, { labels: { size: 's' } }),
      widgets.object('gone', { cluster: 'deleted' }),
      widgets.object('missing', { size: 's', colour: 'red' }),
      widgets.object('name.with.dots', {}),
      widgets.object('owned', {}, { ownerReferences: [ownedBy('prod')] }),
      widgets.object('stale', { size: 's' }, { labels: { size: 'm' } }),
    ]);
    const flags = [
      '-n',
      'drift',
      rulesFlag(
        SIZE,
        fill('spec.cluster', [widgets.match]),
        { name: 'name', normalizeName: { format: 'label' } },
        { name: 'trial', mode: 'warn', copyToLabels: { fields: ['spec.colour'] } },
      ),
    ];
    const before = await items();
    const report = await backfill(...flags);
    expect(report).toMatchObject({
      code: 1,
      summary: expect.arrayContaining([{ rule: 'size', pending: 2, fixed: 0, failed: 0, reported: 0 }]),
    });
    expect(report.rows).toEqual([
      'gone fill reported: spec.cluster names Cluster "deleted", which is gone',
      'missing size pending: missing label size',
      'missing trial reported: would set metadata.labels["spec.colour"] to "red"',
      expect.stringMatching(/^name.with.dots name reported: .*"name-with-dots-[0-9a-f]{8}"/),
      'owned fill pending: set spec.cluster to "prod"',
      'stale size pending: stale label size',
    ]);
    expect(parse((await plane.cli(['backfill', '-oyaml', ...flags])).stdout).findings).toHaveLength(6);
    expect((await plane.cli(['backfill', '-oname', '--rule=size', ...flags])).stdout).toBe(
      'widgets.example.com/missing\nwidgets.example.com/stale\n',
    );
    expect((await plane.cli(['backfill', ...flags])).stdout).toMatch(
      /^RULE +RESOURCE[^]*\nsize +2 +0 +0 +0\n/,
    );
    expect(await items()).toEqual(before);

    expect((await backfill('--apply', ...flags)).rows).toContain(
      'owned fill fixed: set spec.cluster to "prod"; remove metadata.ownerReferences[0]',
    );
    expect((await backfill(...flags)).rows).toEqual(report.rows.filter((row) => row.includes('reported')));
    expect(await backfill('--rule=size', ...flags)).toEqual({ code: 0, rows: [], summary: [] });
  });

  test("it carries on past one object's failure, and keeps an owner whose field is pruned", async () => {
    const items = await store(
      'failing',
      strict,
      ['prod', 'dev'].map((owner, index) =>
        strict.object(`s${index}`, {}, { ownerReferences: [ownedBy(owner)] }),
      ),
    );
    const pruned = await backfill('--apply', rulesFlag(fill('spec.unknown', [strict.match])));
    expect(pruned).toMatchObject({
      code: 1,
      rows: [0, 1].map(() => expect.stringContaining('failed: the API server dropped the change')),
    });
    expect((await items()).map(({ metadata }) => metadata.ownerReferences.length)).toEqual([1, 1]);
    expect((await backfill('--apply', rulesFlag(fill('spec.size', [strict.match])))).rows).toEqual([
      expect.stringMatching(/^s0 fill failed: .*Too long/),
      expect.stringMatching(/^s1 fill fixed/),
    ]);
  });

  test('it pages, stops at --limit, survives an interrupt, and retries conflicts with the newer object', async () => {
    const items = await store('many', widgets, sized(450));
    const labelled = async () =>
      (await items()).filter(({ metadata, spec }) => metadata.labels?.size === spec.size).length;
    const flags = ['-n', 'many', '--apply', rulesFlag(SIZE)];
    await backfill(...flags, '--limit=7');
    expect(await labelled()).toBe(7);

    const interrupted = launch(process.execPath, [CLI, 'backfill', ...flags, '--qps=5'], { env: plane.env });
    await expect.poll(labelled).toBeGreaterThan(8);
    const { code, stdout, stderr } = await interrupted.stop('SIGINT');
    const done = await labelled();
    expect([code, stderr]).toEqual([
      130,
      expect.stringMatching(`^interrupted: \\d+ objects checked, ${done - 7} changed; run it again`),
    ]);
    expect(stdout.match(/ fixed /g)).toHaveLength(done - 7);

    const running = backfill(...flags, '--qps=40');
    await expect.poll(labelled).toBeGreaterThan(done);
    // It has read this object with its first page, and is seconds away from patching it.
    const { name } = (await items())[199].metadata;
    await plane.merge(widgets.path(name, 'many'), { spec: { size: 'changed' } });
    expect((await running).code).toBe(0);
    expect(await labelled()).toBe(450);
  });

  test('when its reader goes away it stops, says what was done, and exits 2', async () => {
    const items = await store('piped', widgets, sized(420));
    const { code, stdout, stderr } = await run(
      'bash',
      [
        '-c',
        'set -o pipefail; "$@" | head -1',
        'bash',
        process.execPath,
        CLI,
        'backfill',
        '-npiped',
        '--apply',
        '-oname',
        '--qps=1000',
        rulesFlag(SIZE),
      ],
      { env: plane.env },
    );
    const done = (await items()).filter(({ metadata }) => metadata.labels).length;
    expect(done).toBeLessThan(420);
    expect([code, stdout, stderr]).toEqual([
      2,
      'widgets.example.com/w0\n',
      `the output could not be written: ${done} objects checked, ${done} changed; run it again for the rest\n`,
    ]);
  });

  test.each([
    ['this release', (flags) => backfill('--apply', ...flags)],
    [
      'a release that kept the field',
      async (flags, path) => {
        await plane.merge(`${path}?fieldManager=kube-usher`, { metadata: { labels: { size: 's' } } });
        expect((await backfill('--apply', ...flags)).rows).toEqual([
          'w managedFields fixed: an earlier backfill still owns fields',
        ]);
      },
    ],
  ])('after a backfill by %s, server-side apply can change the label', async (release, label) => {
    const namespace = release.replaceAll(' ', '-');
    await plane.createNamespace(namespace);
    const [path, flag] = [widgets.path('w', namespace), rulesFlag(SIZE)];
    const managers = async () => (await plane.get(path)).metadata.managedFields;
    await plane.apply(widgets.object('w', { size: 's' }, { namespace }), '--server-side');
    const before = await managers();
    await label(['-n', namespace, flag], path);
    expect([(await plane.get(path)).metadata.labels, await managers()]).toEqual([{ size: 's' }, before]);

    const input = JSON.stringify(widgets.object('w', { size: 'm' }, { namespace }));
    await plane.apply(await succeed(plane.cli(['mutate', flag, '-'], { input })), '--server-side');
    expect((await plane.get(path)).metadata.labels).toEqual({ size: 'm' });
  });

  test('it leaves no ownership where it would be the only owner', async () => {
    const items = await store('sole', widgets, [
      widgets.object('w', undefined, { labels: { size: 'stale' } }),
    ]);
    const copy = { copyToLabels: { fields: [{ field: 'metadata.name', label: 'size' }] } };
    await plane.must(
      'PATCH',
      widgets.path('w', 'sole'),
      [{ op: 'replace', path: '/metadata/managedFields/0/manager', value: 'kube-usher' }],
      'json',
    );
    expect((await backfill('--apply', '-nsole', rulesFlag(copy))).code).toBe(0);
    expect((await items()).map(({ metadata }) => [metadata.labels, metadata.managedFields])).toEqual([
      [{ size: 'w' }, undefined],
    ]);
  });

  test("setFields is applied to the object's own labels, and reported elsewhere", async () => {
    const items = await store('assigned', widgets, [widgets.object('w', {})]);
    const flag = rulesFlag({
      setFields: {
        fields: [
          { field: 'metadata.labels.in', fromNamespace: 'metadata.labels["kubernetes.io/metadata.name"]' },
          { field: 'spec.a', value: 1 },
        ],
      },
    });
    expect((await backfill('-nassigned', '--apply', flag)).rows).toEqual([
      'w rule-0 fixed: missing label in',
      'w rule-0 reported: --rule rule-0 would set spec.a to 1',
    ]);
    expect((await items()).map(({ metadata, spec }) => [metadata.labels, spec])).toEqual([
      [{ in: 'assigned' }, {}],
    ]);
  });

  test('--remove-label cleans up after a rule, even with nothing installed, but not while a rule writes it', async () => {
    const items = await store('cleanup', widgets, [
      widgets.object('w', { size: 's' }, { labels: { size: 's', 'old.io/a': 'true', kept: 'yes' } }),
    ]);
    expect(await plane.cli(['backfill', '--remove-label=size', rulesFlag(SIZE)])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('rule size still writes size'),
    });
    expect(
      (await backfill('wg', '-n', 'cleanup', '--remove-label=size', '--remove-label=old.io/', '--apply'))
        .code,
    ).toBe(0);
    expect((await items())[0].metadata.labels).toEqual({ kept: 'yes' });
  });

  test('a resource that is named twice is counted once', async () => {
    await store('twice', widgets, sized(1));
    expect(await backfill('widgets', 'wg', '-ntwice', rulesFlag(SIZE))).toMatchObject({
      rows: ['w0 size pending: missing label size'],
      summary: [{ rule: 'size', pending: 1 }],
    });
  });

  test('it works on built-in kinds, and names a missing permission', async () => {
    await plane.create('/api/v1/namespaces/default/configmaps', {
      metadata: { name: 'c' },
      data: { a: 'b' },
    });
    const flag = rulesFlag({
      match: [builtIn.configMaps],
      copyToLabels: { fields: ['data.a'] },
    });
    expect((await backfill('--apply', flag)).rows).toEqual(['c rule-0 fixed: missing label data.a']);
    expect(await plane.cli(['backfill', flag, '--as=anyone'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('User "anyone" cannot list resource "configmaps"'),
    });
  });

  test('a control character in a name is escaped in JSON', async () => {
    const name = 'a\u009bb';
    await plane.create('/apis/rbac.authorization.k8s.io/v1/namespaces/default/roles', { metadata: { name } });
    const flag = rulesFlag({
      match: [{ group: 'rbac.authorization.k8s.io', kind: 'Role', resource: 'roles' }],
      normalizeName: {},
    });
    const { stdout } = await plane.cli(['backfill', '-ojson', '-ndefault', flag]);
    expect(JSON.parse(stdout).findings).toMatchObject([{ name }]);
    expect(stdout).not.toContain('\u009b');
  });

  test('Namespaces are fixed first, so that one run settles what reads their labels', async () => {
    const items = await store('ordered', widgets, sized(1));
    const scope = { namespaces: ['ordered'] };
    const team = 'metadata.labels.team';
    const flag = rulesFlag(
      { ...scope, setFields: { fields: [{ field: team, fromNamespace: team }] } },
      {
        ...scope,
        match: [{ group: '', kind: 'Namespace', resource: 'namespaces' }],
        setFields: { fields: [{ field: team, value: 'a' }] },
      },
    );
    await backfill('--apply', flag);
    expect(await items()).toMatchObject([{ metadata: { labels: { team: 'a' } } }]);
  });

  test('the drop-owner recipe migrates bindings with the webhook running', async () => {
    const items = await store('migration', bindings, [
      parse(readFileSync('examples/drop-owner/input.yaml', 'utf8')),
    ]);
    const flag = '--rules=examples/drop-owner/rules.yaml';
    const server = await plane.serve([flag]);
    onTestFinished(() => Promise.all([server.stop(), plane.unregister()]));
    expect((await backfill('--apply', flag)).code).toBe(0);
    expect(await items()).toMatchObject([
      { spec: { clusterName: 'prod' }, metadata: { ownerReferences: [{ kind: 'ClusterResourceSet' }] } },
    ]);
  });
});
