import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { classRecipe, expectForbidden } from '../support/class-recipes.js';
import { describeWithCluster } from '../support/cluster-suite.js';
import { customKind } from '../support/kinds.js';
import { runInstall } from '../support/local-install.js';
import { cli, succeed, until } from '../support/processes.js';

const recipe = classRecipe('restricted-classes');
const instances = customKind('database.example.com', 'MySQLInstance');
const CRDS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';
const [bank, blog, crd, role, ...classes] = recipe.read('objects');
const list = (...items) => ({ apiVersion: 'v1', kind: 'List', items });
const GOLD = { apiVersion: 'cloud.example.com/v1', kind: 'SQLClass', name: 'replicated' };
const selecting = (matchLabels) => ({ classSelector: { matchLabels } });
const manifests = (rules) => succeed(cli(['manifests', rules, '--image=example.com/usher:1']));

test('offline, the recipe gives its output.yaml', recipe.expectOffline);

test('only rules with classKinds get the aggregated role, and may read CRDs', async () => {
  const needs = /aggregate-to-classes|customresourcedefinitions/g;
  expect((await manifests(recipe.rules)).match(needs)).toEqual(
    expect.arrayContaining(['aggregate-to-classes', 'customresourcedefinitions']),
  );
  expect(await manifests('--preset=crossplane')).not.toMatch(needs);
});

describeWithCluster('class kinds by CRD label, with restrict', (plane) => {
  let install;
  let replica;
  const attempt = (spec, namespace = 'blog') =>
    plane.send('POST', `${instances.path('', namespace)}?dryRun=All`, instances.object('tried', spec));
  const picked = async (...args) => (await attempt(...args)).json.spec?.classRef?.name;
  const check = () => plane.cli(['check', '--cluster', recipe.rules]);

  beforeAll(async () => {
    await plane.startControllers();
    await plane.define(instances);
    await plane.apply(list(bank, blog));
    await plane.apply(await manifests(recipe.rules), '--server-side');
    install = await runInstall(plane);
    replica = await install.startReplica();
    await until(async () => (await attempt({})).text.includes('matches no class'));
    await until(async () =>
      (await check()).stdout.includes('no CRD matches crossplane.io/resource-claim=MySQLInstance'),
    );

    // The provider is installed after the server starts. The server runs under its own ServiceAccount.
    await plane.apply(list(crd, role));
    await until(async () => (await plane.kubectl(['apply', '-f', '-'], list(...classes))).code === 0);
    await until(async () => (await picked({})) === 'single');
  });
  afterAll(() => install?.stop());

  /** Another provider's kind, for one test. */
  async function addProvider(group, kind) {
    const provider = customKind(group, kind, { namespaced: false });
    const { resource } = provider.match;
    provider.crd.metadata.labels = crd.metadata.labels;
    await plane.define(provider);
    onTestFinished(async () => {
      await plane.must('DELETE', `${CRDS}/${provider.crd.metadata.name}`);
      await expect.poll(replica.metrics).not.toContain(`${resource}.${group}`);
    });
    const rules = [{ apiGroups: [group], resources: [resource], verbs: ['list', 'watch'] }];
    const grant = () => plane.apply({ ...role, metadata: { ...role.metadata, name: resource }, rules });
    return { ...provider, grant };
  }

  test('the limited class goes to the gold namespace, and the other gets the next best', () =>
    recipe.expectApplied(plane));

  test('the install can be applied again after the role has been filled', async () => {
    await plane.apply(await manifests(recipe.rules), '--server-side');
    const { rules } = await plane.get('/apis/rbac.authorization.k8s.io/v1/clusterroles/kube-usher-classes');
    expect(rules).toContainEqual(role.rules[0]);
  });

  test('a kind that may not be read is a 503 for the claims that need it, and check names it', async () => {
    const provider = await addProvider('second.example.com', 'Plan');
    await plane.create(provider.path(), provider.object('tiny', {}, { labels: { size: 'tiny' } }));
    await expect.poll(async () => (await attempt({})).text).toContain('failed calling webhook');
    await expect
      .poll(replica.metrics)
      .toContain('kube_usher_cache_usable{resource="plans.second.example.com"} 0');
    expect((await attempt({ classRef: { ...GOLD, name: 'single' } })).status).toBe(201);
    expect((await check()).stdout).toContain('may not list and watch plans.second.example.com');

    await provider.grant();
    await expect.poll(() => picked(selecting({ size: 'tiny' }))).toBe('tiny');
    expect(await check()).toMatchObject({ code: 0 });
  });

  test.each([
    ['a reference', { classRef: GOLD }],
    ['a reference with no kind', { classRef: { name: GOLD.name } }],
    ['a reference in another version', { classRef: { ...GOLD, apiVersion: 'cloud.example.com/v2' } }],
    ['a reference with the kind in lower case', { classRef: { ...GOLD, kind: 'sqlclass' } }],
    ['a reference that is only text', { classRef: GOLD.name }],
    ['a reference beside a harmless selector', { classRef: GOLD, ...selecting({ zones: 'one' }) }],
    ['a reference beside skipIfSet', { classRef: GOLD, resourceRef: { name: 'db' } }],
    ['a reference to a class that does not exist yet', { classRef: { ...GOLD, name: 'next-year' } }],
  ])('%s is denied', async (_name, spec) => expectForbidden(await attempt(spec)));

  test.each([
    ['alone', {}],
    ['beside skipIfSet', { resourceRef: { name: 'db' } }],
    ['beside a harmless reference', { classRef: { name: 'single' } }],
  ])('a selector of the limited class is denied %s, and does not reveal it', async (_name, rest) => {
    const spec = { ...selecting({ zones: 'many' }), ...rest };
    const answer = await attempt(spec);
    expectForbidden(answer, /matches no class/);
    expect(answer.text).not.toContain(GOLD.name);
    expect((await attempt(spec, 'bank')).status).toBe(201);
  });

  test("a namespace's default selector does not get it, and its label does, at once", async () => {
    await plane.createNamespace('climber', { 'kube-usher.dev/default-class-selector': 'zones=many' });
    const label = (tier) => plane.merge('/api/v1/namespaces/climber', { metadata: { labels: { tier } } });
    expectForbidden(await attempt({}, 'climber'), /matches no class/);
    await label('gold');
    expect(await picked({}, 'climber')).toBe(GOLD.name);
    await label(null);
    expectForbidden(await attempt({ classRef: GOLD }, 'climber'));
  });

  test('an open class of the same name in another kind is no cover', async () => {
    const provider = await addProvider('third.example.com', 'Offer');
    await provider.grant();
    await plane.create(provider.path(), provider.object(GOLD.name, {}));
    const open = { apiVersion: provider.apiVersion, kind: 'Offer', name: GOLD.name };
    const path = instances.path('twin', 'blog');
    await expect.poll(() => picked({ classRef: open })).toBe(GOLD.name);
    await plane.create(instances.path('', 'blog'), instances.object('twin', { classRef: open }));
    expectForbidden(await attempt({ classRef: { name: GOLD.name } }));
    expectForbidden(await plane.merge(path, { spec: { classRef: GOLD } }));
    expectForbidden(await plane.merge(path, { spec: { classRef: { apiVersion: null, kind: null } } }));
  });

  test('no series of updates gets it', async () => {
    await plane.create(instances.path('', 'blog'), instances.object('patient', {}));
    const change = (spec) => plane.merge(instances.path('patient', 'blog'), { spec });
    expectForbidden(await change({ classRef: GOLD }));
    expectForbidden(await change(selecting({ zones: 'many' })), /matches no class/);
    expectForbidden(await change({ ...selecting({ zones: 'many' }), classRef: null }), /matches no class/);
    expect((await change({ classRef: null })).json.spec.classRef.name).toBe('single');
    const reselected = await change({ ...selecting({ zones: 'one' }), classRef: null });
    expect(reselected.json.spec.classRef.name).toBe('single');

    const dropped = await change({
      ...selecting({ zones: null }),
      classRef: null,
      resourceRef: { name: 'db' },
    });
    expect(dropped.json.spec).toEqual({ ...selecting({ engine: 'mysql' }), resourceRef: { name: 'db' } });
    expectForbidden(await change({ classRef: GOLD }));
  });
});
