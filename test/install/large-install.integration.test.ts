import { readdirSync } from 'node:fs';
import { afterEach, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { issueCa } from '../../src/certificates/issue.js';
import { LIFETIMES } from '../support/certificates.js';
import { describeWithCluster } from '../support/cluster-suite.js';
import { removeClusterWideObjects } from '../support/installed.js';
import { rulesText } from '../support/kinds.js';
import { cli, scratch, scratchFile } from '../support/processes.js';

/** A message that starts with characters that take several bytes, in UTF-8 or once Go's JSON has escaped them. */
const message = (padding) => `${'<é&">'.repeat(500)}${'x'.repeat(padding)}`;
const manifests = (padding, ...args) =>
  cli([
    'manifests',
    `--rules=${scratchFile(rulesText({ setOnce: { fields: ['spec.id'], message: message(padding) } }))}`,
    ...args,
  ]);

describeWithCluster('an install with large rules', (plane) => {
  const tryApply = (text, ...args) => plane.kubectl(['apply', '-f', '-', ...args], text);
  afterEach(() => removeClusterWideObjects(plane));

  test('the warning starts at the very byte where a plain apply fails, and a server-side apply then works', async () => {
    await plane.apply((await manifests(1000, '-n', 'edge')).stdout);
    const { annotations } = (await plane.get('/api/v1/namespaces/edge/configmaps/kube-usher-rules')).metadata;
    const most = 1000 + 256 * 1024 - Buffer.byteLength(Object.entries(annotations).flat().join(''));

    const fits = await manifests(most, '-n', 'edge');
    expect([fits.stderr, (await tryApply(fits.stdout)).code]).toEqual(['', 0]);
    const over = await manifests(most + 1, '-n', 'edge');
    expect(over).toMatchObject({
      code: 0,
      stderr:
        'warning: too large for a plain "kubectl apply": ConfigMap kube-usher-rules; use "kubectl apply --server-side"\n',
    });
    expect((await tryApply(over.stdout)).stderr).toContain('Too long');
    for (const { stdout } of [over, over, await manifests(most + 1000, '-n', 'edge')])
      expect(await tryApply(stdout, '--server-side')).toMatchObject({ code: 0 });
    expect((await manifests(most + 1, '--only=registration')).stderr).toBe('');
  });

  test('a registration that is too large is named too', async () => {
    const { pem } = await issueCa(LIFETIMES);
    const { stdout, stderr } = await manifests(
      1,
      '--url=https://127.0.0.1:1',
      `--ca-file=${scratchFile(pem.repeat(400))}`,
    );
    expect(stderr).toMatch(/: ValidatingWebhookConfiguration kube-usher; .*--server-side/);
    expect((await tryApply(stdout)).stderr).toContain('Too long');
    for (let attempt = 0; attempt < 2; attempt++)
      expect(await tryApply(stdout, '--server-side')).toMatchObject({ code: 0 });
  });

  test('rules are refused from the very byte where they overflow a ConfigMap', async () => {
    const configMapOf = ({ stdout }) =>
      parseAllDocuments(stdout)
        .map((document) => document.toJS())
        .find(({ kind }) => kind === 'ConfigMap');
    const most = 1000 + 2 ** 20 - Buffer.byteLength(configMapOf(await manifests(1000)).data['rules.yaml']);
    const fits = await manifests(most, '--only=workload');
    expect(await tryApply(fits.stdout, '--server-side')).toMatchObject({ code: 0 });
    const configMap = configMapOf(fits);
    configMap.data['rules.yaml'] += 'x';
    expect((await tryApply(configMap, '--server-side')).stderr).toContain('Too long');

    const chart = scratch();
    for (const args of [[], [`--helm=${chart}`]]) {
      expect(await manifests(most + 1, ...args)).toMatchObject({
        code: 2,
        stdout: '',
        stderr: expect.stringMatching(
          /^error: the rules take 1048577 bytes, and a ConfigMap holds at most 1048576; .*\n$/,
        ),
      });
    }
    expect(readdirSync(chart)).toEqual([]);
  });
});
