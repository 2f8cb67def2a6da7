import { afterAll, beforeAll, expect, test } from 'vitest';
import { describeWithCluster } from '../support/cluster-suite.js';
import {
  describeWithMutatingPolicies,
  documented,
  follow,
  FREEZE_ID,
  installedPolicyKinds,
  MIXED_RULES,
  MODE_FLAGS,
  POLICY_KINDS,
} from '../support/in-process-install.js';
import { writeDuring } from '../support/writes-during.js';
import { builtIn } from '../support/kinds.js';
import { runInstall } from '../support/local-install.js';
import { rulesFlag, scratch, succeed, until } from '../support/processes.js';
import { printedManifests } from './install-fixtures.js';

const DEPLOYMENT = '/apis/apps/v1/namespaces/kube-usher/deployments/kube-usher';
const CONFIG_MAPS = '/api/v1/namespaces/shop/configmaps';

const conforms = ({ metadata: { labels }, data }): boolean =>
  labels?.size === data.size && labels.team === 'blue' && data.tier === 'basic';

function switchTo(plane, ...flags: string[]): Promise<void> {
  const [, steps] = documented('Switch modes or change the rules');
  return follow(plane, steps, scratch(), `render() { kube-usher manifests ${flags.join(' ')} "$@"; }`);
}

describeWithMutatingPolicies('the documented steps, with pods', (plane) => {
  const rules = rulesFlag(...MIXED_RULES);
  let install;

  beforeAll(async () => {
    await plane.create('/api/v1/namespaces', { metadata: { name: 'shop', labels: { team: 'blue' } } });
    await plane.apply(await printedManifests(rules));
    install = await runInstall(plane);
    await install.startReplica();
    // What the Deployment's controller would report, for `kubectl rollout status`.
    const status = {
      observedGeneration: 99,
      replicas: 2,
      updatedReplicas: 2,
      readyReplicas: 2,
      availableReplicas: 2,
    };
    await plane.must('PATCH', `${DEPLOYMENT}/status`, { status }, 'merge');
    await until(async () => (await plane.cli(['check', '--cluster'])).code === 0);
    await plane.admissionSettled();
  });
  afterAll(() => install?.stop());

  test('no write fails or escapes the rules through all six switches', async () => {
    const { rounds, faults } = await writeDuring(plane, 'shop', conforms, async () => {
      for (const mode of ['validation', 'all', 'none', 'all', 'validation', 'none']) {
        await switchTo(plane, rules, ...MODE_FLAGS[mode]);
        expect(await installedPolicyKinds(plane)).toEqual(POLICY_KINDS[mode]);
      }
      await plane.policiesSettled();
    });
    expect(faults).toEqual([]);
    expect(rounds).toBeGreaterThan(12);
  }, 300_000);

  test('backfill works under policies with the server dead, and the recovery takes everything away', async () => {
    await switchTo(plane, rules, ...MODE_FLAGS.all);
    await install.stop();
    await plane.create('/api/v1/namespaces', { metadata: { name: 'lab', labels: { team: 'red' } } });
    const path = '/api/v1/namespaces/lab/configmaps';
    await plane.create(path, { metadata: { name: 'a' }, data: { id: '1', size: 's' } });
    await plane.merge('/api/v1/namespaces/lab', { metadata: { labels: { team: 'green' } } });
    await until(
      async () =>
        (await plane.create(`${path}?dryRun=All`, { metadata: { name: 'b' } })).metadata.labels.team ===
        'green',
    );
    await succeed(plane.cli(['backfill', '-n', 'lab', '--apply']));
    expect((await plane.get(`${path}/a`)).metadata.labels).toEqual({ size: 's', team: 'green' });

    await follow(plane, documented('When the webhook is in the way')[0], scratch());
    expect(await installedPolicyKinds(plane)).toEqual([]);
    await expect
      .poll(async () => (await plane.merge(`${path}/a`, { data: { id: '2', size: 'not a label' } })).status)
      .toBe(200);
  });
});

describeWithCluster('an install with no pods, where mutating policies are not served', (plane) => {
  const rules = rulesFlag(FREEZE_ID);
  const change = async (data): Promise<number> =>
    (await plane.merge(`${CONFIG_MAPS}/a?dryRun=All`, { data })).status;

  beforeAll(async () => {
    await plane.createNamespace('shop');
    await plane.create(CONFIG_MAPS, { metadata: { name: 'a' }, data: { id: '1', size: 's' } });
  });

  test('it is installed, and its rules are changed, by the same steps', async () => {
    const ofSecrets = {
      ...FREEZE_ID,
      name: 'secrets',
      match: [{ ...builtIn.configMaps, kind: 'Secret', resource: 'secrets' }],
      setOnce: { fields: ['type'] },
    };
    await switchTo(
      plane,
      rulesFlag({ ...FREEZE_ID, setOnce: { fields: ['data.size'] } }, ofSecrets),
      ...MODE_FLAGS.validation,
    );
    expect([await change({ id: '2' }), await change({ size: 'l' })]).toEqual([200, 422]);
    expect(await installedPolicyKinds(plane)).toHaveLength(4);

    await switchTo(plane, rules, ...MODE_FLAGS.validation);
    expect([await change({ id: '2' }), await change({ size: 'l' })]).toEqual([422, 200]);
    expect(await installedPolicyKinds(plane)).toEqual(POLICY_KINDS.validation);
  });

  test('what an earlier install ran is removed, and the commands still find the rules', async () => {
    await plane.apply(await printedManifests(rules, '--only=workload'));
    await plane.apply(await printedManifests(rules, ...MODE_FLAGS.validation));
    await follow(plane, documented('An install with no pods')[0], scratch());
    const kinds =
      'all,pdb,secrets,configmaps,serviceaccounts,roles,rolebindings,clusterroles,clusterrolebindings';
    const left = await succeed(
      plane.kubectl(['get', kinds, '-A', '-l', 'app.kubernetes.io/name=kube-usher', '-oname']),
    );
    expect(
      left
        .replace(/\.rbac[^/]*/g, '')
        .trim()
        .split('\n'),
    ).toEqual(['configmap', 'role', 'rolebinding'].map((kind) => `${kind}/kube-usher-rules`));

    expect(await plane.cli(['check', '--cluster'])).toMatchObject({
      code: 0,
      stderr: '1 rule with --in-process validation, no problems\n',
    });
    expect((await plane.cli(['backfill'])).code).toBe(0);
    // This message shows that an unprivileged user could read the rules, none of which writes a label.
    expect((await plane.cli(['find', 'configmaps', 'data.id=1', '--as=anyone'])).stderr).toMatch(
      /no rule .*label/,
    );
  });

  test.each([0, 1])('form %i of the recovery works', async (form) => {
    await plane.apply(await printedManifests(rules, ...MODE_FLAGS.validation));
    await expect.poll(() => change({ id: '2' })).toBe(422);
    await follow(plane, documented('When the webhook is in the way')[form], scratch());
    await expect.poll(() => change({ id: '2' })).toBe(200);
  });
});
