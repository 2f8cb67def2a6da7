import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { beforeAll, describe, expect, inject, onTestFinished, test } from 'vitest';
import { describeWithCluster, helm, programs } from '../support/cluster-suite.js';
import { applyRuleSet, labelRule, RULE_SETS, ruleSet, untilReason } from '../support/controller.js';
import { CONFIGURATIONS, SECRET } from '../support/installed.js';
import { builtIn } from '../support/kinds.js';
import { runInstall } from '../support/local-install.js';
import { CLI, run, scratch, succeed, until } from '../support/processes.js';
import { releasedCli } from '../support/released.js';
import { writeDuring } from '../support/writes-during.js';

const trees = inject('released');
const match = [builtIn.configMaps];
const RULES = ruleSet(
  'platform',
  { name: 'size', match, copyToLabels: { fields: [{ field: 'data.size', label: 'size' }] } },
  {
    name: 'zone',
    match,
    setFields: { fields: [{ field: 'data.zone', fromNamespace: 'metadata.annotations.zone' }] },
  },
  {
    name: 'id',
    match,
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'shop' } },
    setOnce: { fields: ['data.id'] },
  },
);
const isJudged = ({ metadata, data }) => metadata.labels?.size === data.size && data.zone === 'eu';

/** The two scripts of the manual. */
const [WITH_KUBECTL, WITH_HELM] = readFileSync('docs/rule-sets.md', 'utf8')
  .split('## Move over')[1]
  .match(/(?<=^```sh\n)[^`]*/gm);

describeWithCluster('moving over from an install made by 8bab2aa', (plane) => {
  beforeAll(() => plane.createNamespace('shop', { zone: 'eu' }));

  /** Runs shell commands in a folder that has the rules. `released` is the command of 8bab2aa. */
  function shellFor(helmProgram, applyFlags = '') {
    const cwd = scratch({ 'rules.yaml': JSON.stringify(RULES) });
    const prelude = `set -eo pipefail
      kube-usher() { "${process.execPath}" "${CLI}" "$@"; }
      released() { "${process.execPath}" "${releasedCli(trees['8bab2aa'])}" "$@"; }
      helm() { "${helmProgram}" "$@"; }`;
    const env = {
      ...plane.env,
      IMAGE: 'example.com/kube-usher:2',
      PATH: `${dirname(programs.kubectl)}:${process.env.PATH}`,
    };
    return (script) =>
      succeed(
        run(
          'bash',
          ['-c', `${prelude}\n${script.replaceAll('kubectl apply', `kubectl apply ${applyFlags}`)}`],
          { env, cwd },
        ),
      );
  }

  async function startOldPods() {
    const install = await runInstall(plane, ['--shutdown-delay=1s']);
    onTestFinished(async () => {
      await install.stop();
      await plane.kubectl([
        'delete',
        'api-extensions,clusterroles,clusterrolebindings',
        '-l',
        'app.kubernetes.io/name=kube-usher',
      ]);
      await plane.kubectl(['delete', 'crd/rulesets.kube-usher.dev']);
      await plane.kubectl([
        '-n',
        'kube-usher',
        'delete',
        'deploy,svc,pdb,cm,secret,sa,role,rolebinding,lease',
        '--all',
      ]);
    });
    await Promise.all([0, 1].map(() => install.startReplica({}, releasedCli(trees['8bab2aa']))));
    await until(async () =>
      (await Promise.all(CONFIGURATIONS.map(plane.get))).every(
        ({ webhooks }) => webhooks[0].clientConfig.caBundle,
      ),
    );
    await plane.admissionSettled();
    return install;
  }

  /** Replaces one pod at a time, as the Deployment does. */
  async function rollOut(install) {
    await install.reloadTemplate();
    for (const old of [...install.replicas]) {
      await install.startReplica();
      await install.stopReplica(old);
    }
  }

  async function moveOver(sh, script) {
    const install = await startOldPods();
    const { data } = await plane.get(SECRET);
    const [before, after] = script.split(/^.*rollout status.*$/m);
    const { rounds, faults } = await writeDuring(plane, 'shop', isJudged, async () => {
      await sh(before);
      await rollOut(install);
      await sh(`${before.match(/^\w+\(\) \{.*|^\w+=.*/gm).join('\n')}\n${after}`);
      await applyRuleSet(plane, ruleSet('new', labelRule('new')));
    });
    expect(faults).toEqual([]);
    expect(rounds).toBeGreaterThan(10);
    expect((await plane.get(SECRET)).data).toEqual(data);
    // The new pods wrote each object once for the move, and once for the new set. More would mean that a field was deleted.
    const written = [...install.replicas]
      .flatMap((replica) => replica.logs())
      .filter(({ msg }) => msg === 'wrote webhooks');
    expect(written).toHaveLength(4);
  }

  describe.runIf(trees)('fails no write, leaves none unjudged, and keeps the certificate', () => {
    test.each(['', '--server-side'])('with kubectl apply %s', async (flags) => {
      const sh = shellFor(helm, flags);
      await sh('released manifests --rules rules.yaml | kubectl apply -f -');
      await moveOver(sh, WITH_KUBECTL);
    });

    test.for([
      ['Helm 3', inject('helm3')],
      ['Helm 4', helm],
    ])(
      'with %s, whose uninstall then leaves the RuleSets and no registration',
      async ([, program], { skip }) => {
        skip(!program);
        const sh = shellFor(program);
        await sh(
          'released manifests --rules rules.yaml --helm old && helm install kube-usher ./old -n kube-usher --create-namespace',
        );
        await moveOver(sh, WITH_HELM);
        await sh('helm uninstall kube-usher -n kube-usher');
        for (const path of CONFIGURATIONS) expect((await plane.send('GET', path)).status).toBe(404);
        expect((await plane.get(RULE_SETS)).items).toHaveLength(2);
      },
    );

    test('if the RuleSets are missing or broken, the old rules stay in force until they can all replace them', async () => {
      const sh = shellFor(helm);
      await sh('released manifests --rules rules.yaml | kubectl apply -f -');
      const install = await startOldPods();
      const { faults } = await writeDuring(plane, 'shop', isJudged, async () => {
        await sh(
          'for part in crd workload; do kube-usher manifests controller --only $part | kubectl apply -f -; done',
        );
        await rollOut(install);
        const unpermitted = { name: 'class', match: ['pvc'], selectClass: { classes: [builtIn.services] } };
        await applyRuleSet(plane, ruleSet('broken', unpermitted), 'MissingPermission');
        await applyRuleSet(plane, RULES, 'Waiting');
        await plane.must('DELETE', `${RULE_SETS}/broken`);
        await untilReason(plane, 'platform');
      });
      expect(faults).toEqual([]);
    });
  });
});
