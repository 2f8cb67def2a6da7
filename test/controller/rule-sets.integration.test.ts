import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { describeWithCluster } from '../support/cluster-suite.js';
import {
  applyRuleSet,
  controllerManifests,
  installController,
  labelRule,
  leaderOf,
  LEASE,
  RULE_SETS,
  RULES_CONFIG_MAP,
  ruleSet,
  sendRuleSet,
  untilReason,
} from '../support/controller.js';
import { CONFIGURATIONS } from '../support/installed.js';
import { customKind, widgetClasses, widgets } from '../support/kinds.js';
import { scratchFile, succeed, until } from '../support/processes.js';

const AUDIT_LOG = scratchFile('', 'audit.log');
const AUDIT_POLICY = scratchFile(
  JSON.stringify({
    apiVersion: 'audit.k8s.io/v1',
    kind: 'Policy',
    omitStages: ['RequestReceived'],
    rules: [
      {
        level: 'Metadata',
        users: ['system:serviceaccount:kube-usher:kube-usher'],
        verbs: ['create', 'update', 'patch', 'delete'],
      },
    ],
  }),
);
const TYPO = { name: 'typo', match: ['configmaps'], setFields: { feilds: [] } };
const large = (name) =>
  ruleSet(name, {
    name,
    match: [widgets.match],
    setFields: { fields: [{ field: `spec.${name}`, value: 'x'.repeat(600_000) }] },
  });

describeWithCluster(
  'RuleSets in a cluster',
  (plane) => {
    let install;
    const kubectl = (...args) => succeed(plane.kubectl(args));
    const newConfigMap = () =>
      plane.send('POST', '/api/v1/namespaces/default/configmaps?dryRun=All', { metadata: { name: 'new' } });
    const labels = async () => (await newConfigMap()).json.metadata.labels;
    const stopAll = () => Promise.all([...install.replicas].map((replica) => install.stopReplica(replica)));
    const startTwo = () => Promise.all([install.startReplica(), install.startReplica()]);

    beforeAll(async () => {
      await Promise.all([plane.startControllers(), plane.define(widgets, widgetClasses)]);
      install = await installController(plane, 2, ['--shutdown-delay=0s']);
      await applyRuleSet(plane, ruleSet('main', labelRule('main')));
    });
    afterAll(() => install.stop());
    // Whatever a test did to other sets, `main` is still in force.
    afterEach(async () => {
      await untilReason(plane, 'main');
      expect(await labels()).toMatchObject({ main: 'yes' });
      await plane.must('DELETE', `${RULE_SETS}?fieldSelector=metadata.name!=main`);
      await until(async () => !(await plane.get(RULES_CONFIG_MAP)).data['rules.yaml'].includes('---'));
      await applyRuleSet(
        plane,
        ruleSet('main', labelRule('main', 'yes', { description: crypto.randomUUID() })),
      );
    });

    test('kubectl applies, waits for, lists and explains one', async () => {
      await plane.apply({ ...ruleSet('trial', labelRule('a'), labelRule('b')), mode: 'warn' });
      await kubectl('wait', '--for=condition=Ready', 'ruleset/trial');
      expect((await newConfigMap()).headers.warning).toContain('a: would set');
      expect(await kubectl('get', 'rulesets')).toMatch(
        /NAME +RULES +MODE +READY.*\nmain +1 +enforce +True.*\ntrial +2 +warn +True/,
      );
      expect(await kubectl('explain', 'ruleset.rules.setFields.fields')).toMatch(/overwrite\s+<boolean>/);
    });

    test('every preset and example is stored with its meaning, and loads', async () => {
      const files = [
        ...readdirSync('presets')
          .filter((name) => !name.includes('.test.'))
          .map((name) => `presets/${name}`),
        ...readdirSync('examples', { recursive: true })
          .filter((name) => name.endsWith('/rules.yaml'))
          .map((name) => `examples/${name}`),
      ];
      const created = await kubectl(
        'apply',
        '--dry-run=server',
        '-oyaml',
        ...files.map((file) => `--filename=${file}`),
      );
      expect(created.match(/^ {2}kind: RuleSet$/gm)).toHaveLength(files.length);
      await plane.apply(await succeed(plane.cli(['init', 'deployments'])), '--dry-run=server');

      await kubectl('apply', '-f', 'examples/platform/rules.yaml');
      await untilReason(plane, 'platform');
      // `check` compares the digest of the rules that the pods run with that of the files.
      const main = scratchFile(await kubectl('get', 'ruleset/main', '-oyaml'));
      const { stdout } = await plane.cli([
        'check',
        '--cluster',
        '-ojson',
        // The example reads a Pod's spec.resources, which Kubernetes 1.30 lacks.
        '--skip=schema',
        `--rules=${main}`,
        '--rules=examples/platform/rules.yaml',
      ]);
      expect(JSON.parse(stdout).problems).toEqual([]);
    });

    test('sets apply in the order of their names', async () => {
      const adding = (name) =>
        ruleSet(name, {
          name: `add-${name}`,
          match: [widgets.match],
          setFields: { fields: [{ field: 'spec.list', append: [name] }] },
        });
      for (const name of ['b', 'c', 'a']) await applyRuleSet(plane, adding(name));
      expect((await plane.create(`${widgets.path()}?dryRun=All`, widgets.object('w', {}))).spec.list).toEqual(
        ['a', 'b', 'c'],
      );
    });

    test.each([
      [
        'a typo',
        ruleSet('bad', TYPO),
        'ruleset/bad: rules[0].setFields.feilds: unknown key; did you mean "fields"?',
      ],
      ['an unknown key at the top', { ...ruleSet('bad'), spec: {} }, 'ruleset/bad: spec: unknown key'],
      [
        'a rule for RuleSets',
        ruleSet(
          'bad',
          labelRule('lock', 'yes', {
            match: [{ group: 'kube-usher.dev', kind: 'RuleSet', resource: 'rulesets' }],
          }),
        ),
        'could block its own repair',
      ],
      ['a rule for Leases', ruleSet('bad', labelRule('lock', 'yes', { match: ['leases'] })), 'can deadlock'],
      [
        'too many bytes',
        ruleSet('bad', ...large('a').rules, ...large('b').rules),
        'size limit for all of them together is 1000000',
      ],
      [
        'too many rules',
        ruleSet('bad', ...Array.from({ length: 2001 }, (_, index) => labelRule(`r${index}`))),
        'it has 2001 rules',
      ],
      [
        'too many rules for the same kinds',
        ruleSet(
          'bad',
          ...Array.from({ length: 578 }, (_, index) =>
            labelRule(`r${index}`, 'yes', { match: ['workloads'] }),
          ),
        ),
        'pairs of rules for the same resource',
      ],
    ])('a set with %s is refused', async (_name, object, message) => {
      const { status, json } = await sendRuleSet(plane, object);
      expect([status, json.message]).toEqual([403, expect.stringContaining(message)]);
    });

    test('a conflict draws a warning, and what is in force stays, though the newcomer sorts first', async () => {
      const rival = ruleSet('a-rival', {
        name: 'rival',
        match: ['configmaps'],
        copyToLabels: { fields: [{ field: 'data.x', label: 'main', default: 'no' }] },
      });
      expect(await plane.kubectl(['apply', '-f', '-'], rival)).toMatchObject({
        code: 0,
        stderr: expect.stringContaining('conflicts with ruleset/main'),
      });
      expect(await untilReason(plane, 'a-rival', 'Conflict')).toMatch(
        /conflicts with ruleset\/main; change or delete one of them/,
      );
      expect(await plane.cli(['check', '--cluster'])).toMatchObject({
        code: 1,
        stdout: expect.stringMatching(/rulesets +ruleset +a-rival is not Ready/),
      });
      await applyRuleSet(plane, ruleSet('other', labelRule('other')));
    });

    test('the warnings of loading, and of a rule that ties Pods to the webhook, are shown on apply', async () => {
      const tying = {
        name: 'team',
        match: ['pods'],
        namespaces: ['kube-system', 'a'],
        setFields: { fields: [{ field: 'metadata.labels.team', fromNamespace: 'metadata.labels.team' }] },
      };
      const { stderr } = await plane.kubectl(
        ['apply', '--dry-run=server', '-f', '-'],
        ruleSet('team', tying),
      );
      expect(stderr).toContain('no rule applies in kube-system');
      expect(stderr).toContain('To avoid that, set failurePolicy: Ignore on team');
    });

    test('a set for a CRD that comes later says so, and applies to the first object', async () => {
      const later = customKind('later.example.com', 'Later');
      expect(
        await applyRuleSet(
          plane,
          ruleSet('later', labelRule('later', 'yes', { match: [later.match] })),
          'KindNotServed',
        ),
      ).toContain('does not serve Later (laters.later.example.com); install the CRD');
      await plane.define(later);
      expect((await plane.create(later.path(), later.object('first'))).metadata.labels).toEqual({
        later: 'yes',
      });
      await untilReason(plane, 'later');
    });

    test('a set that needs a permission fails no write, and comes into force once a ClusterRole grants it', async () => {
      await plane.create(
        widgetClasses.path(),
        widgetClasses.object('gold', {}, { labels: { tier: 'gold' } }),
      );
      const classes = ruleSet('classes', {
        name: 'class',
        match: [widgets.match],
        selectClass: { classes: [widgetClasses.match] },
      });
      const claim = async () =>
        (
          await plane.create(
            `${widgets.path()}?dryRun=All`,
            widgets.object('w', { classSelector: { matchLabels: { tier: 'gold' } } }),
          )
        ).spec.classRef;
      expect(await applyRuleSet(plane, classes, 'MissingPermission')).toContain(
        'list and watch widgetclasses.example.com; grant both in a ClusterRole labelled kube-usher.dev/aggregate-to-classes',
      );
      expect(await claim()).toBeUndefined();
      await plane.create('/apis/rbac.authorization.k8s.io/v1/clusterroles', {
        metadata: { name: 'widget-classes', labels: { 'kube-usher.dev/aggregate-to-classes': 'true' } },
        rules: [{ apiGroups: ['example.com'], resources: ['widgetclasses'], verbs: ['list', 'watch'] }],
      });
      await untilReason(plane, 'classes');
      expect(await claim()).toMatchObject({ name: 'gold' });
    });

    test('the set that would take them all past the size limit is the one that fails', async () => {
      await applyRuleSet(plane, large('b'));
      expect(await applyRuleSet(plane, large('a'), 'TooLarge')).toContain('merge or remove rules');
      await untilReason(plane, 'b');
    });

    test('a set whose webhooks the API server would refuse fails alone', async () => {
      const group = `${Array(4).fill('g'.repeat(60)).join('.')}.com`;
      const long = ruleSet(
        'long',
        labelRule('long', 'yes', { match: [{ group, kind: 'Long', resource: 'longs' }] }),
      );
      expect(await applyRuleSet(plane, long, 'Invalid')).toContain('would refuse its webhooks');
      await applyRuleSet(plane, ruleSet('other', labelRule('other')));
    });

    test('while the ConfigMap is missing, running pods keep their rules and a new one stays unready', async () => {
      await plane.must('DELETE', RULES_CONFIG_MAP);
      expect(await untilReason(plane, 'main', 'NotRegistered')).toContain('no ConfigMap kube-usher-rules');
      const starting = install.startReplica();
      expect(await Promise.race([starting, sleep(3000, 'unready')])).toBe('unready');
      expect(await labels()).toMatchObject({ main: 'yes' });
      await plane.apply(await controllerManifests());
      await install.stopReplica(await starting);
    });

    test('rules for ConfigMaps and Secrets do not apply to those that the controller writes', async () => {
      const never = {
        name: 'never',
        match: ['configmaps', 'secrets'],
        excludeNamespaces: ['default'],
        require: { fields: [{ field: 'metadata.labels.never', operator: 'Exists' }] },
      };
      await applyRuleSet(
        plane,
        ruleSet('never', never, { name: 'frozen', match: ['configmaps'], setOnce: { fields: ['data'] } }),
      );
      await applyRuleSet(plane, ruleSet('other', labelRule('other')));
      expect(await labels()).toMatchObject({ other: 'yes' });
    });

    test('a damaged ConfigMap or registration is put right, and the rules stay in force meanwhile', async () => {
      const { data } = await plane.get(RULES_CONFIG_MAP);
      for (const damage of [{ 'rules.yaml': 'rules: [' }, { 'rules.yaml': '' }, null]) {
        await plane.merge(RULES_CONFIG_MAP, { data: damage });
        expect(await labels()).toMatchObject({ main: 'yes' });
        await expect.poll(async () => (await plane.get(RULES_CONFIG_MAP)).data).toEqual(data);
      }
      const { webhooks } = await plane.get(CONFIGURATIONS[0]);
      await plane.merge(CONFIGURATIONS[0], { webhooks: null });
      await expect.poll(async () => (await plane.get(CONFIGURATIONS[0])).webhooks).toEqual(webhooks);
      await plane.admissionSettled();
    });

    test('a list of RuleSets that fails is not taken for an empty one', async () => {
      const role = '/apis/rbac.authorization.k8s.io/v1/clusterroles/kube-usher';
      const { rules } = await plane.get(role);
      await plane.merge(role, { rules: rules.filter(({ resources }) => !resources.includes('rulesets')) });
      await stopAll();
      await startTwo();
      const leader = await leaderOf(install);
      await until(() => leader.output.stdout.includes('cannot reconcile the RuleSets'));
      expect(await labels()).toMatchObject({ main: 'yes' });
      await plane.merge(role, { rules });
    });

    describe('with every pod down', () => {
      test('a set can be broken, mended or deleted, and the last good version of a broken one stays through restarts', async () => {
        for (const name of ['broken', 'deleted', 'mended'])
          await applyRuleSet(plane, ruleSet(name, labelRule(name, 'one')));
        await stopAll();
        await plane.apply(ruleSet('broken', TYPO), '--server-side', '--force-conflicts');
        await plane.apply(
          ruleSet('mended', labelRule('mended', 'two')),
          '--server-side',
          '--force-conflicts',
        );
        await kubectl('delete', 'ruleset/deleted');
        for (let restart = 0; restart < 2; restart++) {
          await stopAll();
          await startTwo();
          expect(await untilReason(plane, 'broken', 'Invalid')).toMatch(
            /did you mean "fields"\?[^]*last good version stays in force/,
          );
          await untilReason(plane, 'mended');
          expect(await labels()).toEqual({ main: 'yes', broken: 'one', mended: 'two' });
        }
        await kubectl('label', 'ruleset/broken', 'a=b');
      });

      test('the one-line recovery keeps the RuleSets, and stays in effect until the install is applied again', async () => {
        await stopAll();
        expect((await newConfigMap()).status).toBe(500);
        const [line] = /^kubectl delete api-extensions .*/m.exec(readFileSync('docs/install.md', 'utf8'));
        await plane.kubectl(line.split(' ').slice(1));
        await expect.poll(async () => (await newConfigMap()).status).toBe(201);

        await startTwo();
        expect(await untilReason(plane, 'main', 'NotRegistered')).toMatch(
          /not in force.*zz-kube-usher.*apply the install again/,
        );
        for (const path of CONFIGURATIONS) expect((await plane.send('GET', path)).status).toBe(404);

        // An apply creates the mutating configuration first. Nothing can be probed yet, so it must get no rule.
        await plane.apply((await controllerManifests('--only=registration')).split('---\n')[1]);
        await until(
          async () => !(await untilReason(plane, 'main', 'NotRegistered')).includes('zz-kube-usher'),
        );
        expect((await plane.get(CONFIGURATIONS[0])).webhooks).toBeUndefined();
        await plane.apply(await controllerManifests());
      });
    });

    test('no rule is registered while the API server cannot reach the pods', async () => {
      const service = '/api/v1/namespaces/kube-usher/services/kube-usher';
      const { spec } = await plane.get(service);
      await stopAll();
      await plane.merge(service, { spec: { ports: [{ name: 'webhook', port: 1 }] } });
      for (const path of CONFIGURATIONS) await plane.merge(path, { webhooks: null });
      await startTwo();
      expect(await untilReason(plane, 'main', 'Unreachable')).toContain('firewall');
      expect((await newConfigMap()).status).toBe(201);
      await plane.merge(service, { spec: { ports: spec.ports } });
    });

    test('applying the install again changes nothing, and an idle controller writes only its Lease', async () => {
      const manifests = await controllerManifests();
      const versions = () =>
        succeed(
          plane.kubectl(
            ['get', '-f', '-', '-ojsonpath={range .items[*]}{.kind} {.metadata.resourceVersion}{"\\n"}{end}'],
            manifests,
          ),
        );
      const writes = () =>
        readFileSync(AUDIT_LOG, 'utf8')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line).objectRef.resource);
      await sleep(500);
      const [{ length }, { webhooks }] = [writes(), await plane.get(CONFIGURATIONS[0])];
      // The first server-side apply records its own field manager.
      for (const flags of [[], ['--server-side']]) {
        if (flags.length > 0) await plane.apply(manifests, ...flags);
        const before = await versions();
        await plane.apply(manifests, ...flags);
        expect(await versions()).toBe(before);
        expect(await plane.kubectl(['diff', '-f', '-', ...flags], manifests)).toMatchObject({
          code: 0,
          stdout: '',
        });
      }
      const renewals = new Set();
      await until(async () => renewals.add((await plane.get(LEASE)).spec.renewTime).size > 2);
      expect([...new Set(writes().slice(length))]).toEqual(['leases']);
      expect((await plane.get(CONFIGURATIONS[0])).webhooks).toEqual(webhooks);
    });
  },
  [`--audit-policy-file=${AUDIT_POLICY}`, `--audit-log-path=${AUDIT_LOG}`],
);
