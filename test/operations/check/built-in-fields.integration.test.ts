import { expect, test } from 'vitest';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { builtIn, widgets } from '../../support/kinds.js';
import { cli, rulesFlag, scratchFile } from '../../support/processes.js';

const fields = [
  { field: 'spec.template.spec.securityContext.runAsNonroot', value: true },
  { field: 'spec.template.spec.imagePullSecrets', append: [{ nmae: 'mirror' }] },
  { field: 'spec.paused', from: 'spec.template.spec.hostPid' },
  { field: 'spec.replicas', value: 2 },
];
const misspelt = () => rulesFlag({ match: [builtIn.deployments], setFields: { fields } });

test('check with no cluster warns of unknown fields, also beside --crds, and its exit code stays 0', async () => {
  const crds = `--crds=${scratchFile(JSON.stringify(widgets.crd))}`;
  for (const flags of [[], [crds, '--skip=incomplete']]) {
    const { code, stderr } = await cli(['check', misspelt(), ...flags]);
    expect([code, stderr.match(/^warning: .*did you mean/gm).length]).toEqual([0, 3]);
    expect(stderr).toContain('3 warnings');
  }
});

describeWithCluster('beside a cluster', (plane) => {
  test('the warnings are what check --cluster finds in the published schema', async () => {
    const { warnings } = JSON.parse((await cli(['check', misspelt(), '-ojson'])).stdout);
    const { problems } = JSON.parse((await plane.cli(['check', misspelt(), '--cluster', '-ojson'])).stdout);
    const found = problems.filter(({ check }) => ['schema', 'pruned'].includes(check));
    expect(found).toHaveLength(3);
    expect(warnings).toEqual(
      found.map(({ subject, message }) => `${subject} of Kubernetes 1.34: ${message}`),
    );
  });
});

test('check lists a rule for workloads once, with its description, and finds a typo in each list of containers', async () => {
  const fields = [{ field: '$container.imag', operator: 'Exists' }];
  const flag = rulesFlag({ name: 'a', description: 'Why.\n', match: ['pods', 'jobs'], require: { fields } });
  const { stdout, stderr } = await cli(['check', flag]);
  expect(stdout).toMatch(
    /^RULE .* DESCRIPTION\na +require +enforce +pods,jobs.batch +policy +policy +Why.\n$/,
  );
  expect(stderr).toContain('spec.template.spec.initContainers[*] has no field imag; did you mean "image"?');
  expect(stderr).toContain('1 rule, 5 warnings');
});
