import { readFileSync } from 'node:fs';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { describeWithCluster } from '../support/cluster-suite.js';
import { bindings, clusters, customKind, ownedBy, rulesText, widgets } from '../support/kinds.js';
import { CLI, launch, scratchFile, startServer } from '../support/processes.js';

const SIZE = { name: 'size', copyToLabels: { fields: [{ field: 'spec.size', label: 'size' }] } };
const strict = customKind('example.com', 'Strict', {
  versions: { v1: { spec: { size: { type: 'string', maxLength: 3 } } } },
});
const fill = (field, match) => ({
  name: 'fill',
  match,
  fillFromOwner: { field, owner: { group: 'cluster.x-k8s.io', kind: 'Cluster' }, dropOwner: true },
});
const rulesFlag = (...rules) => `--rules=${scratchFile(rulesText(...rules))}`;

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
    await interrupted.stop('SIGINT');

    const done = await labelled();
    const running = backfill(...flags, '--qps=40');
    await expect.poll(labelled).toBeGreaterThan(done);
    // It has read this object with its first page, and is seconds away from patching it.
    const { name } = (await items())[199].metadata;
    await plane.merge(widgets.path(name, 'many'), { spec: { size: 'changed' } });
    expect((await running).code).toBe(0);
    expect(await labelled()).toBe(450);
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

  test('it works on built-in kinds, and names a missing permission', async () => {
    await plane.create('/api/v1/namespaces/default/configmaps', {
      metadata: { name: 'c' },
      data: { a: 'b' },
    });
    const flag = rulesFlag({
      match: [{ group: '', kind: 'ConfigMap', resource: 'configmaps' }],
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

  test('the drop-owner recipe migrates bindings with the webhook running', async () => {
    const items = await store('migration', bindings, [
      parse(readFileSync('examples/drop-owner/input.yaml', 'utf8')),
    ]);
    const flag = '--rules=examples/drop-owner/rules.yaml';
    const server = await startServer([flag]);
    onTestFinished(() => server.stop());
    await plane.register(server, [flag]);
    expect((await backfill('--apply', flag)).code).toBe(0);
    expect(await items()).toMatchObject([
      { spec: { clusterName: 'prod' }, metadata: { ownerReferences: [{ kind: 'ClusterResourceSet' }] } },
    ]);
  });
});
