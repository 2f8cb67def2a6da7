import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import { helm } from '../support/cluster-suite.js';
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
import { cli, rulesFlag, run, scratch, succeed, until } from '../support/processes.js';

const BRACES = '{{ .Values.image }}';
const DEPLOYMENT = '/apis/apps/v1/namespaces/kube-usher/deployments/kube-usher';

const byName = (text: string): Record<string, unknown> =>
  Object.fromEntries(
    parseAllDocuments(text)
      .map((document) => document.toJS())
      .filter((object) => object?.apiVersion.startsWith('admissionregistration'))
      .map((object) => [`${object.kind}/${object.metadata.name}`, object]),
  );

describeWithMutatingPolicies('a chart with policies', (plane) => {
  const folder = scratch();
  const chart = join(folder, 'chart');
  const runHelm = (...args: string[]): Promise<string> => succeed(run(helm, args, { env: plane.env }));
  const write = (...args: string[]): Promise<string> =>
    succeed(cli(['manifests', `--helm=${chart}`, ...args]));
  const file = (name: string): Record<string, unknown> => parse(readFileSync(join(chart, name), 'utf8'));

  test.runIf(helm)('it renders what manifests prints, and braces in CEL stay text', async () => {
    const braces = {
      match: [builtIn.configMaps],
      setFields: { fields: [{ field: 'data.note', value: BRACES }] },
    };
    const flags = [rulesFlag(...MIXED_RULES, braces), ...MODE_FLAGS.all];
    await write(...flags);
    expect(file('Chart.yaml').kubeVersion).toBe('>=1.34.0-0');
    const rendered = byName(await runHelm('template', chart, '-n', 'elsewhere'));
    expect(rendered).toEqual(byName(await succeed(cli(['manifests', '-n', 'elsewhere', ...flags]))));
    expect(JSON.stringify(rendered['MutatingAdmissionPolicy/configmaps.kube-usher.dev'])).toContain(BRACES);
    expect(byName(await runHelm('template', chart, '--set=registration=false'))).toEqual({});

    await write(...flags, '--kube-version=1.36');
    expect(file('Chart.yaml').kubeVersion).toBe('>=1.36.0-0');
  });

  test.runIf(helm)(
    'a release goes from pods to none with the rules applied to every write, and on to mutating policies',
    async () => {
      const release = ['kube-usher', chart, '-n', 'kube-usher'];
      const upgradeInOrder = (): Promise<void> => follow(plane, documented('Helm')[1], folder);
      await write(rulesFlag(FREEZE_ID));
      await runHelm('install', ...release, '--create-namespace');
      const install = await runInstall(plane);
      try {
        await install.startReplica();
        await until(async () => (await plane.cli(['check', '--cluster'])).code === 0);
        await plane.admissionSettled();

        await write(rulesFlag(FREEZE_ID), ...MODE_FLAGS.validation);
        expect([file('values.yaml'), file('Chart.yaml').kubeVersion]).toEqual([
          { readers: [expect.objectContaining({ name: 'system:authenticated' })], registration: true },
          '>=1.30.0-0',
        ]);
        await runHelm('lint', '--strict', chart);
        const { faults } = await writeDuring(
          plane,
          'default',
          () => true,
          async () => {
            await upgradeInOrder();
            await plane.policiesSettled();
          },
        );
        expect(faults).toEqual([]);
      } finally {
        await install.stop();
      }
      expect((await plane.send('GET', DEPLOYMENT)).status).toBe(404);
      await succeed(plane.cli(['check', '--cluster']));

      await write(rulesFlag(...MIXED_RULES), ...MODE_FLAGS.all);
      await upgradeInOrder();
      expect(await installedPolicyKinds(plane)).toEqual(POLICY_KINDS.all);
      expect((await plane.send('GET', DEPLOYMENT)).status).toBe(200);

      await write(rulesFlag(...MIXED_RULES));
      await runHelm('upgrade', ...release);
      expect(await installedPolicyKinds(plane)).toEqual([]);

      await write(rulesFlag(FREEZE_ID), ...MODE_FLAGS.validation);
      await upgradeInOrder();
      await runHelm('uninstall', 'kube-usher', '-n', 'kube-usher');
      expect(await installedPolicyKinds(plane)).toEqual([]);
    },
  );
});
