import { afterAll, beforeAll, expect, test } from 'vitest';
import { describeWithCluster } from '../support/cluster-suite.js';
import {
  applyRuleSet,
  installController,
  labelRule,
  leaderOf,
  RULE_SETS,
  RULES_CONFIG_MAP,
  ruleSet,
  sendRuleSet,
  untilReason,
} from '../support/controller.js';
import { CONFIGURATIONS } from '../support/installed.js';
import { builtIn, customKind } from '../support/kinds.js';
import { until } from '../support/processes.js';
import { writeDuring } from '../support/writes-during.js';

const gadgets = customKind('example.com', 'Gadget', { versions: { v1: {}, v2: {} } });

const STEADY = [
  { name: 'size', match: ['configmaps'], copyToLabels: { fields: [{ field: 'data.size', label: 'size' }] } },
  {
    name: 'zone',
    match: [builtIn.configMaps],
    setFields: { fields: [{ field: 'data.zone', fromNamespace: 'metadata.annotations.zone' }] },
  },
  {
    name: 'id',
    match: ['configmaps'],
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'shop' } },
    setOnce: { fields: ['data.id'] },
  },
];
const isJudged = ({ metadata, data }) => metadata.labels?.size === data.size && data.zone === 'eu';

/** Each version differs from the last in its value, and in its webhook entries, its lookups or its pinned API version. */
const changing = (version) =>
  ruleSet(
    'changing',
    labelRule(
      'version',
      `v${version}`,
      version % 3 === 0 && {
        namespaceSelector: { matchExpressions: [{ key: `k${version}`, operator: 'DoesNotExist' }] },
      },
    ),
    ...(version % 4 === 0
      ? [
          {
            name: 'has-id',
            match: ['configmaps'],
            namespaces: ['shop'],
            require: { fields: [{ field: 'data.id', operator: 'Exists' }] },
          },
        ]
      : []),
    ...(version % 5 === 0
      ? [
          {
            name: 'note',
            match: ['configmaps'],
            setFields: {
              fields: [{ field: 'data.note', fromNamespace: `metadata.annotations.n${version}` }],
            },
          },
        ]
      : []),
  );

describeWithCluster('changes of rules under a stream of writes', (plane) => {
  let install;
  beforeAll(async () => {
    await plane.createNamespace('shop', { zone: 'eu' });
    await plane.define(gadgets);
    install = await installController(plane);
    await applyRuleSet(plane, ruleSet('steady', ...STEADY));
  });
  afterAll(() => install.stop());

  const labelsOfNew = async () =>
    (
      await plane.create('/api/v1/namespaces/shop/configmaps?dryRun=All', {
        metadata: { name: 'new' },
        data: { id: '1' },
      })
    ).metadata.labels;

  test(
    'through 200 changes and restarts of both replicas, each is in force once Ready, and no write fails',
    { timeout: 400_000 },
    async () => {
      const late = [];
      const { rounds, faults } = await writeDuring(plane, 'shop', isJudged, async () => {
        for (let version = 1; version <= 200; version++) {
          await applyRuleSet(plane, changing(version));
          if ((await labelsOfNew()).version !== `v${version}`) late.push(version);
          if (version !== 100) continue;
          for (const replica of [...install.replicas]) {
            await install.startReplica();
            expect((await install.stopReplica(replica)).code).toBe(0);
          }
        }
      });
      expect({ faults, late }).toEqual({ faults: [], late: [] });
      expect(rounds).toBeGreaterThan(100);
    },
  );

  test('a leader that is killed between the ConfigMap and the registration is succeeded, even if both replicas restart', async () => {
    await applyRuleSet(plane, changing(1));
    const leader = await leaderOf(install);
    // Taking away the right to patch the registration holds the leader at that step.
    const role = '/apis/rbac.authorization.k8s.io/v1/clusterroles/kube-usher';
    const { rules } = await plane.get(role);
    const withoutPatch = rules.map((rule) =>
      rule.resourceNames ? { ...rule, verbs: ['get', 'list', 'watch'] } : rule,
    );
    await plane.merge(role, { rules: withoutPatch });
    const before = await plane.get(CONFIGURATIONS[0]);
    expect(await applyRuleSet(plane, changing(300), 'NotRegistered')).toContain('cannot patch');
    expect((await plane.get(RULES_CONFIG_MAP)).data['rules.yaml']).toContain('v300');
    // A call that is in flight to a killed pod fails, whatever the server, so the writes start after the kill.
    await install.stopReplica(leader, 'SIGKILL');
    expect((await plane.get(CONFIGURATIONS[0])).webhooks).toEqual(before.webhooks);
    expect((await labelsOfNew()).version).toBe('v1');

    const { faults } = await writeDuring(plane, 'shop', isJudged, async () => {
      const [survivor] = install.replicas;
      await Promise.all([install.startReplica(), install.startReplica()]);
      await install.stopReplica(survivor);
      await plane.merge(role, { rules });
      await untilReason(plane, 'changing');
    });
    expect(faults).toEqual([]);
    expect((await labelsOfNew()).version).toBe('v300');
  });

  test('a rule that moves to another set, or whose set is renamed, judges every write meanwhile', async () => {
    const [size, ...others] = STEADY;
    const { faults } = await writeDuring(plane, 'shop', isJudged, async () => {
      await applyRuleSet(plane, ruleSet('a-size', size), 'Conflict');
      await applyRuleSet(plane, ruleSet('steady', ...others));
      await untilReason(plane, 'a-size');

      await applyRuleSet(plane, ruleSet('renamed', ...others), 'Conflict');
      await plane.must('DELETE', `${RULE_SETS}/steady`);
      await untilReason(plane, 'renamed');

      await sendRuleSet(plane, ruleSet('steady', ...STEADY));
      await untilReason(plane, 'steady', 'Conflict');
    });
    expect(faults).toEqual([]);
    for (const name of ['a-size', 'renamed']) await plane.must('DELETE', `${RULE_SETS}/${name}`);
    await untilReason(plane, 'steady');
  });

  test('a change of the pinned version fails no write, though the old and the new rules cannot share a registration', async () => {
    const pinned = (version) =>
      ruleSet('pinned', {
        name: 'pinned',
        match: [{ ...gadgets.match, version }],
        copyToLabels: { fields: [{ field: 'spec.size', label: 'size' }] },
      });
    await applyRuleSet(plane, pinned('v1'));
    let isOver = false;
    const changes = (async () => {
      for (let turn = 0; turn < 10; turn++) await applyRuleSet(plane, pinned(turn % 2 ? 'v1' : 'v2'));
    })().finally(() => (isOver = true));
    const answers = new Set();
    while (!isOver) {
      const { json } = await plane.send(
        'POST',
        `${gadgets.path()}?dryRun=All`,
        gadgets.object('g', { size: 's' }),
      );
      answers.add(json.metadata.labels?.size ?? json.message);
    }
    await changes;
    expect([...answers]).toEqual(['s']);
    await plane.must('DELETE', `${RULE_SETS}/pinned`);
    await until(async () => !JSON.stringify(await plane.get(CONFIGURATIONS[0])).includes('gadgets'));
  });
});
