import { once } from 'node:events';
import https from 'node:https';
import { beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { issueCertificateSet } from '../../../src/certificates/rotation.js';
import { loadClusters } from '../../../src/cluster/kubeconfig/clusters.js';
import { checkCluster } from '../../../src/operations/check/check.js';
import { rules } from '../../support/admit.js';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { builtIn, customKind, rulesText, widgetClasses } from '../../support/kinds.js';
import { cli, freePort, scratchFile, succeed, until } from '../../support/processes.js';

const MUTATING = '/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations';
const API_SERVICES = '/apis/apiregistration.k8s.io/v1/apiservices';
const [string, integer] = [{ type: 'string' }, { type: 'integer' }];
const typed = customKind('example.com', 'Typed', {
  versions: {
    v1: {
      spec: { size: string, count: integer, tags: { type: 'array', items: string } },
      subresources: { scale: { specReplicasPath: '.spec.count', statusReplicasPath: '.status.count' } },
    },
    v2: { spec: { dimension: string } },
  },
});
const v1 = [{ ...typed.match, version: 'v1' }];
const deployments = [{ group: 'apps', kind: 'Deployment', resource: 'deployments' }];
const setting = (...fields) => ({ match: [builtIn.pods], setFields: { fields } });
const freeze = (match, ...fields) => ({ match, setOnce: { fields } });
const describeProblem = ({ check, message }) => `${check}: ${message}`;
const certificatesFor = (lifetime) =>
  issueCertificateSet({ names: ['localhost'], lifetimes: { leaf: lifetime, ca: lifetime } }, []);

describeWithCluster('check --cluster', (plane) => {
  beforeAll(() => plane.define(typed, widgetClasses));
  // Schemas are published a moment after a CRD is defined, and after a restart.
  beforeEach(async () => {
    for (const version of ['v1', 'v2'])
      await until(async () =>
        (await plane.send('GET', `/openapi/v3/apis/example.com/${version}`)).text.includes('Typed'),
      );
  });

  const check = async (...args) => {
    // No server runs here. server.integration.test.ts has those checks.
    const { code, stdout } = await plane.cli([
      'check',
      '--cluster',
      '--skip=down',
      '--skip=other-rules',
      '-ojson',
      ...args,
    ]);
    return { code, problems: JSON.parse(stdout).problems.map(describeProblem) };
  };
  async function problemsOf(rule) {
    const client = await (await loadClusters(plane.env.KUBECONFIG)).client({ requestTimeout: 60_000 });
    const { problems } = await checkCluster(client, {
      rules: rules(rule),
      installNamespace: 'kube-usher',
      skip: ['down', 'other-rules', 'registration'],
      signal: new AbortController().signal,
    });
    return problems.map(describeProblem);
  }

  test.each([
    [freeze(v1, 'spec.size', 'spec.tags[0]', 'metadata.labels["a.b"]'), []],
    [freeze(deployments, 'spec.template.spec.containers[0].image'), []],
    [freeze([widgetClasses.match], 'spec.anything.at.all'), []],
    [freeze([{ ...typed.match, resource: 'typed' }], 'spec.size'), [/^resource: .*did you mean "typeds"/]],
    [freeze([{ ...typed.match, kind: 'Other' }], 'spec.size'), [/^resource: its kind is Typed/]],
    [freeze([{ ...typed.match, version: 'v3' }], 'spec.size'), [/^version: .*pin one of v2, v1/]],
    [freeze([typed.match], 'spec.size'), [/^schema: in v2.*spec has no field size/]],
    [freeze(v1, 'spec.tags.a', 'spec.size[0]'), [/spec.tags is a list/, /spec.size is not a list/]],
    [
      setting({ field: 'metadata.labels.team', value: 'a' }, { field: 'spec.nodeSelector.pool', value: 'a' }),
      [],
    ],
    [freeze(deployments, 'spec.pased'), [/did you mean "paused"/]],
    [
      { match: v1, fillFromOwner: { field: 'spec.cluster', owner: { group: '', kind: 'Pod' } } },
      [/^pruned: /],
    ],
    [
      {
        match: [builtIn.claims],
        selectClass: { selectorField: 'spec.selector', refField: 'spec.dataSource' },
      },
      [],
    ],
    [
      {
        match: [builtIn.claims],
        selectClass: {
          selectorField: 'spec.selector',
          refField: 'spec.storageClassName',
          classes: [widgetClasses.match],
          skipIfSet: ['spec.resourceRef'],
        },
      },
      [/^type: .*spec.storageClassName is a string, not a map/, /^schema: .*spec has no field resourceRef/],
    ],
    [
      { match: [builtIn.services], selectClass: { selectorField: 'spec.selector', refField: 'spec.type' } },
      [/^type: .*spec.selector.matchLabels is a string, not a map/],
    ],
    [
      { match: v1, fillFromOwner: { field: 'spec.tags', owner: { group: '', kind: 'Pod' } } },
      [/^type: .*spec.tags is a list, not a string/],
    ],
    [
      setting({ field: 'spec.containers[*].ports[*].protocol', value: 'UDP' }),
      [/^default: .*first gives it "TCP"; use overwrite/],
    ],
    [setting({ field: 'spec.containers[*].ports[*].protocol', value: 'UDP', overwrite: true }), []],
    [
      setting({ field: 'spec.containers[nam=web].image', value: 'a', overwrite: true }),
      [/^schema: .*did you mean "name"/],
    ],
    [setting({ field: 'spec.enableServiceLinks', value: 'no' }), [/^type: .*is a boolean, not a string/]],
    [setting({ field: 'spec.tolerations', append: [{ kye: 'a' }] }), [/^pruned: .*did you mean "key"/]],
    [freeze(v1, 'spec.count'), [/^scale: \/scale changes spec.count/]],
    [freeze(deployments, 'spec.replicas'), [/^scale: /]],
    [{ ...freeze([widgetClasses.match], 'spec.a'), namespaces: ['a'] }, [/^scope: /]],
    [
      {
        match: [widgetClasses.match],
        selectClass: { classes: [{ group: 'absent.example.com', kind: 'A', resource: 'as' }] },
      },
      [/^classes: /],
    ],
  ])('rule %#', async (rule, expected) => {
    await expect
      .poll(() => problemsOf(rule))
      .toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  });

  test('the installed registration is compared with the installed rules', async () => {
    const copying = (field) =>
      `--rules=${scratchFile(rulesText({ match: v1, copyToLabels: { fields: [field] } }))}`;
    const setBundle = async (lifetime) => {
      const value = btoa((await certificatesFor(lifetime)).ca.pem);
      await plane.must(
        'PATCH',
        `${MUTATING}/zz-kube-usher`,
        [{ op: 'add', path: '/webhooks/0/clientConfig/caBundle', value }],
        'json',
      );
    };
    onTestFinished(async () => {
      for (const name of ['earlier', 'zz-kube-usher', 'zzz-later'])
        await plane.send('DELETE', `${MUTATING}/${name}`);
    });
    const finds = async (pattern, ...args) =>
      expect(await check(...args)).toEqual({ code: 1, problems: [expect.stringMatching(pattern)] });

    expect(await plane.cli(['check', '--cluster'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('no rules are installed'),
    });
    await finds(/^registration: no webhook is registered/, copying('spec.size'));
    await plane.apply(await succeed(cli(['manifests', copying('spec.size')])));
    await finds(/^ca-bundle: caBundle is empty/);
    await setBundle(-1000);
    await finds(/^ca-bundle: caBundle has expired/);
    await setBundle(600_000);
    expect(await check()).toEqual({ code: 0, problems: [] });
    await finds(/^registration: .* differs from the rules in matchConditions/, copying('spec.tags'));
    expect(await check('--as=anyone')).toMatchObject({
      code: 2,
      problems: expect.arrayContaining([
        expect.stringMatching(/^incomplete: .*cannot list resource "mutatingwebhookconfigurations"/),
      ]),
    });

    const webhook = {
      name: 'other.example.com',
      clientConfig: { url: `https://127.0.0.1:${await freePort()}` },
      sideEffects: 'None',
      admissionReviewVersions: ['v1'],
      rules: [{ apiGroups: ['example.com'], apiVersions: ['*'], resources: ['*'], operations: ['UPDATE'] }],
    };
    for (const name of ['earlier', 'zzz-later'])
      await plane.create(MUTATING, { metadata: { name }, webhooks: [webhook] });
    await finds(/^order: zzz-later runs after ours on typeds.example.com/);
  });

  test('a rename rule on an aggregated API', async () => {
    const { leaf } = await certificatesFor(600_000);
    const discovery = {
      kind: 'APIResourceList',
      apiVersion: 'v1',
      groupVersion: 'extension.example.com/v1',
      resources: [{ name: 'things', kind: 'Thing', namespaced: true, verbs: ['get'] }],
    };
    const extension = https.createServer({ cert: leaf.pem, key: leaf.key }, (request, response) =>
      response
        .writeHead(request.url.startsWith('/apis/extension.example.com/v1') ? 200 : 404, {
          'content-type': 'application/json',
        })
        .end(JSON.stringify(discovery)),
    );
    await once(extension.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(async () => {
      await plane.send('DELETE', `${API_SERVICES}/v1.extension.example.com`);
      await until(async () => !(await plane.send('GET', '/apis')).text.includes('extension.example.com'));
      extension.close();
    });
    await plane.create('/api/v1/namespaces/default/services', {
      metadata: { name: 'extension' },
      spec: { type: 'ExternalName', externalName: '127.0.0.1' },
    });
    await plane.create(API_SERVICES, {
      metadata: { name: 'v1.extension.example.com' },
      spec: {
        group: 'extension.example.com',
        version: 'v1',
        groupPriorityMinimum: 1,
        versionPriority: 1,
        insecureSkipTLSVerify: true,
        service: { namespace: 'default', name: 'extension', port: extension.address().port },
      },
    });
    await until(async () => (await plane.send('GET', '/apis/extension.example.com/v1')).status === 200);

    const match = [{ group: 'extension.example.com', kind: 'Thing', resource: 'things' }];
    const noSchema = 'incomplete: v1 publishes no schema, so its paths are unchecked';
    expect(await problemsOf({ match, normalizeName: {} })).toEqual([
      expect.stringMatching(/^aggregated: /),
      noSchema,
    ]);
    expect(await problemsOf({ match, normalizeName: { action: 'deny' } })).toEqual([noSchema]);
  });

  test('an unreachable cluster is one line', async () => {
    await plane.stopApiServer();
    onTestFinished(() => plane.startApiServer());
    expect(await plane.cli(['check', '--cluster'])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/^error: cannot reach https:.*ECONNREFUSED.*\n$/),
    });
  });
});
