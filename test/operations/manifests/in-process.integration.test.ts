import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { issueCertificateSet } from '../../../src/certificates/rotation.js';
import { FREEZE_ID, MIXED_RULES, MODE_FLAGS, POLICY_KINDS } from '../../support/in-process-install.js';
import { cli, rulesFlag, scratchFile } from '../../support/processes.js';

const [mixed, frozen] = [rulesFlag(...MIXED_RULES), rulesFlag(FREEZE_ID)];
const CONFIGURATIONS = ['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'];

async function manifests(...args: string[]) {
  const result = await cli(['manifests', ...args]);
  const objects = parseAllDocuments(result.stdout).map((document) => document.toJS());
  return { ...result, objects, kinds: objects.map(({ kind }) => kind) };
}

test.each([
  [['--in-process=all'], 'needs --kube-version'],
  [['--in-process=all', '--kube-version=1.33'], 'on 1.33, use --in-process validation'],
  [['--in-process=validation', '--kube-version=1.29'], 'needs Kubernetes 1.30'],
  [['--kube-version=new'], 'Give a version such as'],
  [['--in-process=some'], 'validation, all'],
])('%j is refused', async (args, message) => {
  expect(await cli(['manifests', mixed, ...args])).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test('--kube-version alone changes nothing, and says so', async () => {
  expect(await cli(['manifests', mixed, '--kube-version=1.36'])).toMatchObject({
    stdout: (await cli(['manifests', mixed])).stdout,
    stderr: expect.stringContaining('no effect'),
  });
});

test('v1 is v1beta1 under another name, and needs no feature gate', async () => {
  const [beta, stable] = await Promise.all(
    ['1.35', '1.36'].map((version) => manifests(mixed, '--in-process=all', `--kube-version=${version}`)),
  );
  expect(beta.stdout.match(/k8s\.io\/v1beta1/g)).toHaveLength(2);
  expect(stable.stdout).toBe(beta.stdout.replaceAll('k8s.io/v1beta1', 'k8s.io/v1'));
  expect([beta.stderr, stable.stderr]).toEqual([expect.stringMatching(/feature-gates.*runtime-config/), '']);
});

test('policies belong to the registration, also for a server at a URL', async () => {
  const { ca } = await issueCertificateSet(
    { names: ['localhost'], lifetimes: { leaf: 600_000, ca: 600_000 } },
    [],
  );
  const url = ['--url=https://127.0.0.1:8443', `--ca-file=${scratchFile(ca.pem)}`];
  for (const args of [['--only=registration'], url])
    expect((await manifests(mixed, ...MODE_FLAGS.all, ...args)).kinds).toEqual([
      ...POLICY_KINDS.all,
      ...CONFIGURATIONS,
    ]);
  expect((await manifests(mixed, ...MODE_FLAGS.all, '--only=workload')).stdout).toBe(
    (await manifests(mixed, '--only=workload')).stdout,
  );
});

test('with no call left there are no pods, and their flags are said to have no effect', async () => {
  const workload = ['Namespace', 'Role', 'RoleBinding', 'ConfigMap'];
  const plain = await manifests(frozen, ...MODE_FLAGS.validation);
  expect(plain.kinds).toEqual([...workload, ...POLICY_KINDS.validation, ...CONFIGURATIONS]);
  expect(plain.objects.slice(-2).map(({ webhooks }) => webhooks)).toEqual([[], []]);
  expect(plain.stderr).not.toContain('warning');
  expect((await manifests(frozen, ...MODE_FLAGS.validation, '--only=workload')).kinds).toEqual(workload);

  const flags = ['--image=a', '--cert-manager', '--host-network', '--service-monitor-label=a=b'];
  const tuned = await manifests(frozen, ...MODE_FLAGS.validation, ...flags);
  expect(tuned.stdout).toBe(plain.stdout);
  expect(tuned.stderr.match(/--[\w-]+(?= has no effect)/g)).toEqual(flags.map((flag) => flag.split('=')[0]));
});
