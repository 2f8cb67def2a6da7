import { afterEach, beforeAll, expect, test } from 'vitest';
import { issueCertificateSet } from '../../../src/certificates/rotation.js';
import { describeWithCluster } from '../../support/cluster-suite.js';
import {
  describeWithMutatingPolicies,
  FREEZE_ID,
  MIXED_RULES,
  MODE_FLAGS,
} from '../../support/in-process-install.js';
import { cli, freePort, rulesFlag, scratchFile, succeed, until } from '../../support/processes.js';

const GROUP = '/apis/admissionregistration.k8s.io';
const NAME = 'configmaps.kube-usher.dev';
const rules = rulesFlag(...MIXED_RULES);

test('check says where each rule would run, and for one mode why', async () => {
  const flag = rulesFlag(MIXED_RULES[0], FREEZE_ID, {
    ...FREEZE_ID,
    name: 'trial',
    mode: 'warn',
    setOnce: { fields: ['data.b'] },
  });
  const table = async (...args: string[]): Promise<string[][]> =>
    (await succeed(cli(['check', flag, ...args])))
      .trim()
      .split('\n')
      .map((line) => line.split(/ {3,}/));
  expect(await table()).toEqual([
    ['RULE', 'TYPE', 'MODE', 'RESOURCES', 'IN-PROCESS=VALIDATION', 'IN-PROCESS=ALL'],
    ['labels', 'copyToLabels', 'enforce', 'configmaps', 'webhook', 'both'],
    ['freeze', 'setOnce', 'enforce', 'configmaps', 'policy', 'policy'],
    ['trial', 'setOnce', 'warn', 'configmaps', 'webhook', 'webhook'],
  ]);
  expect((await table('--in-process=all')).at(-1).slice(4)).toEqual([
    'webhook',
    expect.stringContaining('warn'),
  ]);
  expect(JSON.parse(await succeed(cli(['check', flag, '-ojson']))).rules[0].placements).toEqual([
    {
      inProcess: 'validation',
      resource: 'configmaps',
      runsIn: 'webhook',
      reason: expect.stringContaining('--in-process all'),
    },
    { inProcess: 'all', resource: 'configmaps', runsIn: 'both', reason: expect.any(String) },
  ]);
});

async function check(
  plane,
  ...args: string[]
): Promise<{ code: number; inProcess?: string; problems: string[] }> {
  // No server runs behind these registrations.
  const { code, stdout } = await plane.cli(['check', '--cluster', '--skip=down', '-ojson', rules, ...args]);
  const { inProcess, problems } = JSON.parse(stdout);
  return { code, inProcess, problems: problems.map(({ check: kind, message }) => `${kind}: ${message}`) };
}

async function register(plane, mode: keyof typeof MODE_FLAGS): Promise<void> {
  const { ca } = await issueCertificateSet(
    { names: ['localhost'], lifetimes: { leaf: 600_000, ca: 600_000 } },
    [],
  );
  const server = [`--url=https://127.0.0.1:${await freePort()}`, `--ca-file=${scratchFile(ca.pem)}`];
  await plane.apply(await succeed(cli(['manifests', rules, ...server, ...MODE_FLAGS[mode]])));
}

const matching = (...patterns: RegExp[]): unknown[] =>
  patterns.map((pattern) => expect.stringMatching(pattern));

describeWithMutatingPolicies('check --cluster with policies', (plane) => {
  beforeAll(async () => {
    await succeed(
      plane.kubectl([
        'create',
        'clusterrole',
        'hooks',
        '--verb=list',
        '--resource=mutatingwebhookconfigurations,validatingwebhookconfigurations',
      ]),
    );
    await succeed(
      plane.kubectl(['create', 'clusterrolebinding', 'hooks', '--clusterrole=hooks', '--user=auditor']),
    );
    await until(
      async () => (await plane.kubectl(['get', 'mutatingwebhookconfigurations', '--as=auditor'])).code === 0,
    );
  });
  afterEach(() =>
    succeed(plane.kubectl(['delete', 'api-extensions', '-l', 'app.kubernetes.io/name=kube-usher'])),
  );

  test.each(['validation', 'all'] as const)(
    'it recognises %s, and says when it may not read its policies',
    async (mode) => {
      await register(plane, mode);
      expect(await check(plane)).toEqual({ code: 0, inProcess: mode, problems: [] });
      expect(await check(plane, '--as=auditor')).toMatchObject({
        code: 2,
        problems: matching(/^incomplete: .*admissionpolicies/),
      });
    },
  );

  test('an install with no policies takes no permission on them, and a flag demands a mode', async () => {
    await register(plane, 'none');
    expect(await check(plane, '--as=auditor')).toEqual({ code: 0, problems: [] });
    expect((await check(plane, '--in-process=validation')).problems).toEqual(
      matching(
        /^registration: .* has no rule; .*--in-process validation"/,
        /^policy: \w+Policy .* is not installed/,
        /^policy: \w+Binding .* is not installed/,
      ),
    );
  });

  test('it reports what was changed or deleted', async () => {
    await register(plane, 'all');
    const edit = (path: string, spec: object): Promise<unknown> =>
      plane.must('PATCH', `${GROUP}/${path}/${NAME}`, { spec }, 'merge');
    await edit('v1/validatingadmissionpolicybindings', { validationActions: ['Deny', 'Audit'] });
    expect((await check(plane)).problems).toEqual([]);

    await edit('v1beta1/mutatingadmissionpolicies', {
      failurePolicy: 'Ignore',
      matchConstraints: { objectSelector: { matchLabels: { a: 'b' } } },
    });
    await plane.must('DELETE', `${GROUP}/v1beta1/mutatingadmissionpolicybindings/${NAME}`);
    await edit('v1/validatingadmissionpolicybindings', { validationActions: ['Warn'] });
    expect(await check(plane)).toMatchObject({
      code: 1,
      problems: matching(
        /^policy: MutatingAdmissionPolicy .* differs from the rules in matchConstraints, failurePolicy; .*--in-process all/,
        /^policy: MutatingAdmissionPolicyBinding .* is not installed/,
        /^policy: ValidatingAdmissionPolicyBinding .* does not deny/,
      ),
    });
  });

  test('policies that a plain apply left behind are leftovers', async () => {
    await register(plane, 'all');
    await register(plane, 'none');
    expect(await check(plane)).toEqual({
      code: 1,
      problems: matching(...Array(4).fill(/^leftover: .*kubectl delete \w+ configmaps/)),
    });
  });
});

describeWithCluster('check --cluster where mutating policies are not served', (plane) => {
  test('that is a problem only when they are needed', async () => {
    await register(plane, 'validation');
    expect(await check(plane)).toEqual({ code: 0, inProcess: 'validation', problems: [] });
    expect((await check(plane, '--in-process=all')).problems).toContainEqual(
      expect.stringMatching(/^policy: the cluster does not serve .*feature-gates/),
    );
  });
});
