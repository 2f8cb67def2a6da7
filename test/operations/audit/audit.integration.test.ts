import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { labelRule, ruleSet } from '../../support/controller.js';
import { widgets } from '../../support/kinds.js';
import { CLI, run, rulesFlag, scratch, scratchFile, succeed, until } from '../../support/processes.js';
import { collectionOf, container, workload } from '../../support/workloads.js';

const hasScript = spawnSync('script', ['--version']).stdout?.includes('util-linux');
const REPORTS = '/apis/openreports.io/v1alpha1';
const exists = (field) => ({ fields: [{ field, operator: 'Exists' }] });

const OWNER = {
  name: 'owner',
  description: 'Ask in #platform.',
  mode: 'warn',
  match: ['deployments'],
  require: exists('metadata.labels.owner'),
};
const REGISTRY = {
  name: 'registry',
  match: ['workloads'],
  require: {
    fields: [{ field: '$container.image', operator: 'Matches', values: ['registry.example.com/*'] }],
  },
};
const POD_LABEL = labelRule('cost', 'secret-value', { match: ['pods'] });
const RULES = `--rules=${scratchFile(JSON.stringify(ruleSet('platform', OWNER, REGISTRY, POD_LABEL)))}`;

describeWithCluster('audit', (plane) => {
  const audit = (...args) => plane.cli(['audit', ...args]);
  const findings = async (...args) => JSON.parse((await audit('-ojson', ...args)).stdout).findings;
  const brief = async (...args) =>
    (await findings(...args)).map(
      (each) => `${each.result} ${each.rule} ${each.resource} ${each.namespace}/${each.name}`,
    );
  const create = (object) => plane.create(collectionOf(object), object);
  const reports = async () => [
    ...(await plane.get(`${REPORTS}/reports`)).items,
    ...(await plane.get(`${REPORTS}/clusterreports`)).items,
  ];

  beforeAll(async () => {
    await plane.startControllers();
    for (const name of ['shop', 'bank'])
      await plane.create('/api/v1/namespaces', { metadata: { name, labels: { team: `team-${name}` } } });
    await until(
      async () =>
        (await plane.get('/api/v1/serviceaccounts')).items.filter(({ metadata }) =>
          /shop|bank/.test(metadata.namespace),
        ).length === 2,
    );
    const foreign = { containers: [container('a'), container('b', { image: 'docker.io/secret-value' })] };
    const web = workload('Deployment', foreign, { name: 'web', namespace: 'shop' });
    await create({ ...web, spec: { ...web.spec, replicas: 2 } });
    await create(
      workload('Pod', foreign, { name: 'loose', namespace: 'bank', labels: { team: 'own', cost: 'low' } }),
    );
    const good = workload('Deployment', {}, { name: 'good', namespace: 'bank', labels: { owner: 'a' } });
    await create({ ...good, spec: { ...good.spec, replicas: 0 } });
    await create(workload('Deployment', foreign, { name: 'system', namespace: 'kube-system' }));
    await until(async () => (await plane.get('/api/v1/namespaces/shop/pods')).items.length === 2);
  });

  test('finds what would be denied or changed, folds Pods into their Deployment, and shows no value', async () => {
    const { code, stdout, stderr } = await audit(RULES, '-ojson');
    const web = { cluster: 'test', resource: 'deployments.apps', namespace: 'shop', name: 'web' };
    expect(JSON.parse(stdout)).toEqual({
      findings: [
        { ...web, result: 'deny', rule: 'owner', paths: ['metadata.labels.owner'] },
        { ...web, result: 'deny', rule: 'registry', paths: ['spec.template.spec.containers[1].image'] },
        { ...web, result: 'change', rule: 'cost', paths: ['spec.template.metadata.labels.cost'] },
        {
          cluster: 'test',
          resource: 'pods',
          namespace: 'bank',
          name: 'loose',
          result: 'deny',
          rule: 'registry',
          paths: ['spec.containers[1].image'],
        },
      ],
    });
    expect([code, stderr]).toEqual([1, expect.stringContaining('2 would be denied, and 0 more changed')]);
  });

  test('agrees with what the webhook does to the same objects', async () => {
    const enforced = rulesFlag({ ...OWNER, mode: 'enforce' }, REGISTRY);
    const server = await plane.serve([enforced]);
    const verdicts = [];
    for (const { metadata, spec } of (await plane.get('/apis/apps/v1/deployments')).items) {
      const copy = { metadata: { name: 'copy', labels: metadata.labels }, spec };
      const { status } = await plane.send(
        'POST',
        `/apis/apps/v1/namespaces/${metadata.namespace}/deployments?dryRun=All`,
        copy,
      );
      if (status !== 201) verdicts.push(metadata.name);
    }
    await plane.unregister();
    await server.stop();
    const denied = (await findings(enforced)).filter(({ resource }) => resource === 'deployments.apps');
    expect([...new Set(denied.map(({ name }) => name))]).toEqual(verdicts);
  });

  test('the table starts with counts for each rule, and --by takes the label of the object before that of its namespace', async () => {
    const { stdout } = await audit(RULES, '--by=team');
    expect(stdout.replace(/ +/g, ' ').split('\n')).toEqual([
      'RULE DENY CHANGE DESCRIPTION',
      'cost 0 1 -',
      'owner 1 0 Ask in #platform.',
      'registry 2 0 -',
      '',
      'TEAM DENY CHANGE',
      'own 1 0',
      'team-shop 2 1',
      '',
      'TEAM RESULT RESOURCE NAMESPACE NAME RULE PATHS',
      'own deny pods bank loose registry spec.containers[1].image',
      'team-shop deny deployments.apps shop web owner metadata.labels.owner',
      'team-shop deny deployments.apps shop web registry spec.template.spec.containers[1].image',
      'team-shop change deployments.apps shop web cost spec.template.metadata.labels.cost',
      '',
    ]);
  });

  test('--rule, -n and -l narrow it, and changes alone exit 0', async () => {
    expect(await brief(RULES, '-n', 'bank')).toEqual(['deny registry pods bank/loose']);
    expect(await brief(RULES, '-l', 'team=own')).toEqual(['deny registry pods bank/loose']);
    // Deployments are not audited now, so each Pod stands for itself.
    expect(await brief(RULES, '--rule=cost')).toEqual(
      Array(2).fill(expect.stringMatching(/^change cost pods shop\/web-/)),
    );
    expect(await audit(RULES, '--rule=cost')).toMatchObject({ code: 0 });
    expect(await audit(RULES, '--rule=ownr')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('did you mean "owner"'),
    });
  });

  test('what another rule would mend is no denial, even with --rule', async () => {
    const flag = rulesFlag(OWNER, labelRule('owner', 'x', { name: 'default-owner', match: ['deployments'] }));
    expect(await brief(flag)).toEqual(['change default-owner deployments.apps shop/web']);
    expect(await brief(flag, '--rule=owner')).toEqual([]);
  });

  test('a denial while mutating hides no other finding, and a label made from a value is not shown', async () => {
    await plane.define(widgets);
    await plane.create(widgets.path(), widgets.object('a.b', { tags: ['secret-value'] }));
    const flag = rulesFlag(
      { name: 'names', normalizeName: { action: 'deny', format: 'label' } },
      { name: 'tags', copyToLabels: { fields: [{ field: 'spec.tags[*]', label: 'tag.example.com/' }] } },
      { name: 'size', require: exists('spec.size') },
    );
    expect(Object.fromEntries((await findings(flag)).map(({ rule, paths }) => [rule, paths]))).toEqual({
      names: ['metadata.name'],
      tags: ['metadata.labels["tag.example.com/*"]'],
      size: ['spec.size'],
    });
  });

  test('sees a claim, and a claim template, whose class restrict would refuse', async () => {
    await plane.create('/apis/storage.k8s.io/v1/storageclasses', {
      metadata: { name: 'fast', annotations: { 'kube-usher.dev/allowed-namespaces': 'team=team-bank' } },
      provisioner: 'example.com/x',
    });
    const spec = {
      storageClassName: 'fast',
      accessModes: ['ReadWriteOnce'],
      resources: { requests: { storage: '1Gi' } },
    };
    for (const namespace of ['shop', 'bank']) {
      await plane.create(`/api/v1/namespaces/${namespace}/persistentvolumeclaims`, {
        metadata: { name: 'data' },
        spec,
      });
      const db = workload('StatefulSet', {}, { name: 'db', namespace });
      await create({
        ...db,
        spec: { ...db.spec, replicas: 0, volumeClaimTemplates: [{ metadata: { name: 'data' }, spec }] },
      });
    }
    const restrict = {
      selectorField: false,
      refField: 'spec.storageClassName',
      refFormat: 'name',
      restrict: true,
      classes: [{ group: 'storage.k8s.io', kind: 'StorageClass', resource: 'storageclasses' }],
    };
    expect(await brief(rulesFlag({ name: 'storage', match: ['pvc'], selectClass: restrict }))).toEqual([
      'deny storage persistentvolumeclaims shop/data',
      'deny storage statefulsets.apps shop/db',
    ]);
  });

  test('no CSV cell is a formula', async () => {
    for (const name of ['=1+1', '@a,"b"', '-x'])
      await plane.create('/apis/rbac.authorization.k8s.io/v1/clusterroles', {
        metadata: { name, labels: { csv: 'yes' } },
      });
    const { stdout } = await audit(
      rulesFlag({ name: 'owner', match: ['clusterroles'], require: exists('metadata.labels.owner') }),
      '-lcsv',
      '-ocsv',
    );
    const row = (name) =>
      `deny,test,clusterroles.rbac.authorization.k8s.io,,${name},owner,metadata.labels.owner`;
    expect(stdout.split('\n')).toEqual([
      'result,cluster,resource,namespace,name,rule,paths',
      row("'-x"),
      row("'=1+1"),
      row(`"'@a,""b"""`),
      '',
    ]);
  });

  test('a cluster that cannot be read gives exit 2, and the others are still audited', async () => {
    const config = parse(readFileSync(plane.env.KUBECONFIG, 'utf8'));
    config.users.push({ name: 'guest', user: { token: plane.tokens.guest } });
    config.contexts.unshift({ name: 'denied', context: { cluster: 'test', user: 'guest' } });
    const { code, stdout, stderr } = await audit(
      RULES,
      '--all-contexts',
      '-ojson',
      `--kubeconfig=${scratchFile(stringify(config))}`,
    );
    const answer = JSON.parse(stdout);
    expect([code, answer.findings.length, answer.errors[0].cluster]).toEqual([2, 4, 'denied']);
    expect(stderr).toMatch(/error: denied: pods: .*forbidden[^]*the audit is incomplete/);
  });

  test('a lookup that fails loses no finding that does not need it', async () => {
    await succeed(plane.kubectl(['create', 'clusterrole', 'pods', '--verb=list', '--resource=pods']));
    await succeed(
      plane.kubectl(['create', 'clusterrolebinding', 'pods', '--clusterrole=pods', '--user=lister']),
    );
    const { code, stdout } = await audit(RULES, '--rule=cost', '--by=team', '--as=lister', '-ojson');
    const { findings, errors } = JSON.parse(stdout);
    expect([code, findings.length, errors]).toEqual([
      2,
      2,
      [{ cluster: 'test', error: expect.stringContaining('namespaces is forbidden') }],
    ]);
  });

  test.skipIf(!hasScript)('shows progress on a terminal', async () => {
    const cwd = scratch({ 'run.sh': `'${process.execPath}' '${CLI}' audit ${RULES} --rule=cost` });
    await succeed(run('script', ['-qec', 'sh run.sh', 'typescript'], { cwd, env: plane.env }));
    expect(readFileSync(join(cwd, 'typescript'), 'utf8')).toMatch(/ (\d+)\/\1 pods/);
  });

  test.each(['--rule=owner', '-lteam'])('--write-reports refuses %s', async (flag) => {
    expect(await audit(RULES, '--write-reports', flag)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('cannot be used with'),
    });
  });

  describe('--write-reports', () => {
    const versions = async () =>
      (await reports()).map(({ metadata }) => `${metadata.namespace} ${metadata.resourceVersion}`);
    const NOTHING = rulesFlag({ name: 'none', match: ['pods'], require: exists('metadata.name') });
    beforeAll(async () => {
      expect(await audit(RULES, '--write-reports')).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('install the CRDs of OpenReports'),
      });
      await succeed(plane.kubectl(['apply', '-f', 'test/operations/audit/openreports']));
      await until(
        async () => (await plane.send('GET', REPORTS)).text.match(/"(cluster)?reports"/g)?.length === 2,
      );
    });

    test('keeps a Report in each namespace with findings, and writes none again', async () => {
      expect(await audit(RULES, '--write-reports')).toMatchObject({ code: 0 });
      const [bank, shop, ...others] = await reports();
      expect([bank.metadata.namespace, shop.summary, others]).toEqual([
        'bank',
        { pass: 0, fail: 2, warn: 1, error: 0, skip: 0 },
        [],
      ]);
      expect(shop.results[0]).toMatchObject({
        policy: 'platform',
        rule: 'owner',
        result: 'fail',
        message: 'would deny metadata.labels.owner (Ask in #platform.)',
        resources: [{ apiVersion: 'apps/v1', kind: 'Deployment', namespace: 'shop', name: 'web' }],
      });
      const before = await versions();
      expect((await audit(RULES, '--write-reports')).stderr).toContain(
        '0 reports written, 2 unchanged, 0 removed',
      );
      expect(await versions()).toEqual(before);
    });

    test('removes those that are no longer true, but none outside -n, after a failed read, or of another tool', async () => {
      await audit(RULES, '--write-reports');
      await plane.create(`${REPORTS}/namespaces/shop/reports`, {
        apiVersion: 'openreports.io/v1alpha1',
        kind: 'Report',
        metadata: { name: 'theirs' },
      });
      const before = await versions();
      await plane.apply(
        readFileSync('examples/audit-cronjob.yaml', 'utf8').split('---').slice(1, 3).join('---'),
      );
      const unreadable = rulesFlag({ name: 'none', match: ['secrets'], require: exists('metadata.name') });
      expect(
        await audit(unreadable, '--write-reports', '--as=system:serviceaccount:kube-usher:kube-usher-audit'),
      ).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('the reports are left as they are'),
      });
      expect(await versions()).toEqual(before);
      await audit(NOTHING, '--write-reports', '-n', 'bank');
      expect(await versions()).toEqual(before.slice(1));
      await audit(NOTHING, '--write-reports');
      expect((await reports()).map(({ metadata }) => metadata.name)).toEqual(['theirs']);
      await plane.must('DELETE', `${REPORTS}/namespaces/shop/reports/theirs`);
    });

    test('removes many reports in one run', async () => {
      const everywhere = rulesFlag({
        name: 'owner',
        match: ['serviceaccounts'],
        require: exists('metadata.labels.owner'),
      });
      await audit(everywhere, '--write-reports');
      const { length } = await reports();
      expect(length).toBeGreaterThan(3);
      expect(await audit(NOTHING, '--write-reports')).toMatchObject({
        code: 0,
        stderr: expect.stringContaining(`${length} removed`),
      });
      expect(await reports()).toEqual([]);
    });

    test('a report stays below the size limit, keeps denials first, and says what it left out', async () => {
      const many = Array.from({ length: 20 }, (_, index) =>
        labelRule(`l${index}`, 'x', { match: ['clusterroles'], description: 'd'.repeat(1000) }),
      );
      const flag = rulesFlag(...many, {
        name: 'owner',
        match: ['clusterroles'],
        require: exists('metadata.labels.owner'),
      });
      const { length } = (await plane.get('/apis/rbac.authorization.k8s.io/v1/clusterroles')).items;
      const { code, stderr } = await audit(flag, '--write-reports');
      const [{ kind, summary, results, metadata }, ...others] = await reports();
      const omitted = 21 * length - results.length;
      expect([code, kind, others, summary.fail, summary.warn]).toEqual([
        0,
        'ClusterReport',
        [],
        length,
        20 * length,
      ]);
      expect(results.filter(({ result }) => result === 'fail')).toHaveLength(length);
      expect(metadata.annotations).toEqual({ 'kube-usher.dev/omitted-results': String(omitted) });
      expect(stderr).toContain(`${omitted} results did not fit`);
      expect((await audit(flag, '--write-reports')).stderr).toContain('0 reports written');
    });

    test("the CronJob's command audits the installed rules under its own account", async () => {
      await plane.apply(
        await succeed(plane.cli(['manifests', '--rules=examples/platform/rules.yaml', '--only=workload'])),
      );
      const recipe = readFileSync('examples/audit-cronjob.yaml', 'utf8');
      expect(await plane.kubectl(['apply', '-f', '-'], recipe)).toMatchObject({ code: 0, stderr: '' });
      const pod = parseAllDocuments(recipe).at(-1).toJS().spec.jobTemplate.spec.template.spec;
      const { status } = await plane.create(
        `/api/v1/namespaces/kube-usher/serviceaccounts/${pod.serviceAccountName}/token`,
        { spec: {} },
      );
      await succeed(
        plane.cli(pod.containers[0].args, { env: { KUBECONFIG: plane.kubeconfigFor(status.token) } }),
      );
      expect((await reports()).map(({ metadata }) => metadata.namespace)).toEqual(
        expect.arrayContaining(['bank', 'shop']),
      );
    });
  });
});
