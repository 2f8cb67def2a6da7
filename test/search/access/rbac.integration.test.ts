import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { loadClusters } from '../../../src/cluster/kubeconfig/clusters.js';
import { covers, grantFinder } from '../../../src/search/access/grants.js';
import { Collector } from '../../../src/search/collect/collector.js';
import { openStore } from '../../../src/search/store/open-store.js';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { seededRandom } from '../../support/differential/seeded-random.js';
import { scratch, until } from '../../support/processes.js';
import { grant, LIST_MAPS, RBAC, renewNamespace } from '../../support/served-index.js';

const NAMESPACES = ['a', 'b', 'c'];
const NAMES = ['one', 'two', '*'];
const RESOURCES = [
  { group: '', resource: 'configmaps', namespaced: true },
  { group: 'apps', resource: 'deployments', namespaced: true },
  { group: 'example.com', resource: 'deployments', namespaced: true },
  { group: '', resource: 'nodes', namespaced: false },
  { group: '', resource: 'namespaces', namespaced: false },
  { group: 'kube-usher.dev', resource: 'clusters', namespaced: false },
];

/** Roles, bindings and questions among names that no other seed has. */
function worldOf(seed) {
  const { pick, some, times, maybe, chance } = seededRandom('rbac', seed);
  const own = (...names) => names.map((name) => `${name}-${seed}`);
  const [people, accounts, roleNames] = [own('ann', 'Ann', 'bob'), own('ann', 'job'), own('r1', 'r2', 'r3')];
  const groups = own('ann', 'dev', 'ops');
  const users = [
    ...people,
    ...accounts.flatMap((name) => NAMESPACES.map((home) => `system:serviceaccount:${home}:${name}`)),
  ];
  const rule = () => ({
    verbs: some(['list', 'list', '*', 'get', 'watch', 'search', 'LIST'], 1, 3),
    apiGroups: some(['', '', 'apps', '*', 'example.com', 'kube-usher.dev'], 1, 3),
    resources: some(
      [...RESOURCES.map(({ resource }) => resource), '*', '*/status', 'deployments/scale', 'config*'],
      1,
      4,
    ),
    resourceNames: maybe(0.35, some([...NAMES, ''], 0, 2)),
  });
  const subject = (namespace) =>
    pick([
      { kind: 'User', name: pick([...users, '*']) },
      { kind: 'Group', name: pick([...groups, '*']) },
      {
        kind: 'ServiceAccount',
        name: pick(accounts),
        namespace: namespace && chance(0.5) ? undefined : pick(NAMESPACES),
      },
    ]);
  const objects = [undefined, ...NAMESPACES].flatMap((namespace) => {
    const base = namespace ? `${RBAC}/namespaces/${namespace}/` : `${RBAC}/cluster`;
    return [
      ...some(roleNames, 2, 3).map((name) => [
        `${base}roles`,
        { metadata: { name }, rules: times(0, 4, rule) },
      ]),
      ...times(2, 4, (index) => [
        `${base}rolebindings`,
        {
          metadata: { name: `b${index}-${seed}` },
          roleRef: { kind: namespace && chance(0.5) ? 'Role' : 'ClusterRole', name: pick(roleNames) },
          subjects: times(0, 3, () => subject(namespace)),
        },
      ]),
    ];
  });
  const questions = () =>
    times(150, 150, () => {
      const { namespaced, ...kind } = pick(RESOURCES);
      const verb = kind.resource === 'clusters' ? 'search' : 'list';
      const resourceAttributes = {
        ...kind,
        verb,
        name: pick([...NAMES, 'other']),
        namespace: namespaced ? pick(NAMESPACES) : undefined,
      };
      return { user: pick(users), groups: some(groups, 0, 3), resourceAttributes };
    });
  return { objects, questions, damaged: some(objects, 5) };
}

describeWithCluster('our reading of RBAC', (plane) => {
  const stop = new AbortController();
  let access, store, running;

  beforeAll(async () => {
    for (const name of NAMESPACES) await plane.createNamespace(name);
    const clusters = await loadClusters(plane.env.KUBECONFIG);
    store = await openStore(join(scratch(), 'index.db'));
    const collector = await Collector.open(
      {
        ...{ resourceArgs: [], contexts: ['test'], retainMs: 0, mode: 'serve', signal: stop.signal },
        connect: (context) => clusters.client({ context, requestTimeout: 30_000 }),
        onProgress: () => {},
        warn: () => {},
      },
      store,
    );
    [access, running] = [collector.localState.accessOf('test'), collector.run()];
  });
  afterAll(async () => {
    stop.abort();
    await running;
    await store?.close();
  });

  const review = async (spec) =>
    (await plane.create('/apis/authorization.k8s.io/v1/subjectaccessreviews', { spec })).status.allowed;

  function ours({ user, groups = [], resourceAttributes: { name, namespace, ...action } }) {
    const subjects = [`User:${user}`, ...groups.map((group) => `Group:${group}`)];
    return grantFinder(access, subjects)(action, namespace !== undefined).some((each) =>
      covers(each, namespace, name),
    );
  }

  const listing = (user, namespace) => ({
    user,
    resourceAttributes: { verb: 'list', group: '', resource: 'configmaps', name: 'one', namespace },
  });

  /** Watches deliver in order, so once a newer grant of each kind counts on both sides, all earlier changes do. */
  async function settled(name) {
    for (const namespace of [undefined, 'a']) {
      const question = listing(`marker-${name}-${namespace}`, 'a');
      await grant(plane, question.user, LIST_MAPS, namespace);
      await until(async () => ours(question) && (await review(question)));
    }
  }

  it("equals SubjectAccessReview's, before and after roles and bindings are emptied or deleted", async () => {
    const worlds = Array.from({ length: 16 }, (_, seed) => worldOf(seed));
    const verdicts = [];
    const compare = async (name) => {
      await settled(name);
      await Promise.all(
        worlds.map(async ({ questions }) => {
          for (const question of questions())
            verdicts.push({ question, ours: ours(question), theirs: await review(question) });
        }),
      );
    };
    for (const { objects } of worlds)
      await Promise.all(objects.map(([path, object]) => plane.create(path, object)));
    await compare('made');
    for (const [index, [path, { metadata, rules }]] of worlds.flatMap(({ damaged }) => damaged).entries())
      await (index % 2 === 0
        ? plane.must('DELETE', `${path}/${metadata.name}`)
        : plane.must(
            'PATCH',
            `${path}/${metadata.name}`,
            rules ? { rules: null } : { subjects: null },
            'merge',
          ));
    await compare('damaged');

    expect(verdicts.filter((verdict) => verdict.ours !== verdict.theirs).slice(0, 3)).toEqual([]);
    expect(verdicts).toHaveLength(4800);
    expect(verdicts.filter(({ theirs }) => theirs).length).toBeGreaterThan(300);
    expect(verdicts.filter(({ theirs }) => !theirs).length).toBeGreaterThan(300);
  });

  it("gives a recreated namespace's binding nothing while the watch of namespaces still shows the old one", async () => {
    const { namespaces } = access.caches;
    await plane.createNamespace('late');
    const old = await until(() => namespaces.items.get('late'));
    await renewNamespace(plane, 'late');
    await grant(plane, 'newcomer', LIST_MAPS, 'late');
    const { uid } = (await plane.get('/api/v1/namespaces/late')).metadata;
    await until(() => namespaces.items.get('late')?.uid === uid && ours(listing('newcomer', 'late')));

    namespaces.items.set('late', old);
    expect(ours(listing('newcomer', 'late'))).toBe(false);
  });
});
