import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { MUTATING_POLICY_FLAGS } from '../../support/control-plane.js';
import { builtIn, customKind, ownedBy, widgets } from '../../support/kinds.js';
import { cli, rulesFlag, startServer, succeed, until } from '../../support/processes.js';
import { recipe } from '../../support/recipes.js';

// The server is registered and then killed, so whatever succeeds was done by the API server alone.

const ALL = ['--in-process=all', '--kube-version=1.34'];
const servesPolicies = !process.env.KUBERNETES_VERSION?.startsWith('1.30');
const PODS = '/api/v1/namespaces/default/pods';
const DEPLOYMENTS = '/apis/apps/v1/namespaces/default/deployments';
const REFUSED = expect.stringContaining('connection refused');
const defaults = recipe('container-defaults');
const renamed = (deployment, name) =>
  JSON.parse(JSON.stringify({ ...deployment, metadata: { name } }).replaceAll('"shop"', `"${name}"`));

async function registerDead(plane, flags) {
  const server = await startServer();
  await server.stop();
  await plane.removePolicies();
  await plane.register(server, flags);
  await plane.policiesSettled();
}

const podOf = (plane, app) =>
  until(async () => (await plane.get(`${PODS}?labelSelector=app=${app}`)).items[0]);

describeWithCluster(
  'with the webhook down,',
  (plane) => {
    beforeAll(() => plane.startControllers());

    describe('and no policies', () => {
      afterAll(() => plane.unregister());

      test('a manifest that went through mutate is created, and so are its Pods', async () => {
        const flags = [
          defaults.flag,
          rulesFlag({
            match: [builtIn.deployments, builtIn.replicaSets, builtIn.pods],
            copyToLabels: { fields: [{ field: 'metadata.annotations.owner', label: 'owner' }] },
          }),
        ];
        await registerDead(plane, flags);
        const [bare] = defaults.input;
        expect((await plane.send('POST', DEPLOYMENTS, bare)).text).toEqual(REFUSED);

        // The recipe gives requests only to Pods, so a template that has none needs the webhook for those.
        const sized = structuredClone(bare);
        sized.spec.template.spec.containers[0].resources = { requests: { cpu: '50m', memory: '64Mi' } };
        await plane.apply(await succeed(cli(['mutate', ...flags, '-'], { input: JSON.stringify(sized) })));
        expect((await podOf(plane, 'shop')).spec.containers).toMatchObject(
          defaults.output[0].spec.template.spec.containers,
        );
      });
    });

    describe.runIf(servesPolicies)('a mutating policy', () => {
      const dry = async (path, object) => {
        const { status, json, text } = await plane.send('POST', `${path}?dryRun=All`, object);
        return status === 201 ? json : text;
      };
      const nested = customKind('example.com', 'Nested', {
        versions: {
          v1: {
            spec: {
              disk: {
                type: 'object',
                properties: { size: { type: 'integer' }, kind: { type: 'string', default: 'hdd' } },
              },
            },
          },
        },
      });

      const [moving, global, claims, warned] = [
        customKind('example.com', 'Moving'),
        customKind('example.com', 'Global', { namespaced: false }),
        customKind('example.com', 'Claim'),
        customKind('example.com', 'Warned'),
      ];
      const team = { fromNamespace: 'metadata.labels.team' };
      const hasTeam = { matchExpressions: [{ key: 'team', operator: 'Exists' }] };

      beforeAll(async () => {
        await plane.define(widgets, nested, moving, global, claims, warned);
        await plane.create(warned.path(), warned.object('old', { size: 1, text: 'unlabelled' }));
        await plane.create(
          claims.path(),
          claims.object('old', { classRef: { name: 'a' } }, { labels: { team: 'shoes' } }),
        );
        await plane.merge('/api/v1/namespaces/default', { metadata: { labels: { team: 'shoes' } } });
        const memory = (part) => `spec.initContainers[*].resources.${part}.memory`;
        await registerDead(plane, [
          ...ALL,
          defaults.flag,
          rulesFlag(
            {
              match: [builtIn.pods, builtIn.configMaps],
              copyToLabels: { fields: [{ fromNamespace: 'metadata.labels.team', label: 'team' }] },
            },
            {
              match: [builtIn.pods],
              setFields: {
                fields: [
                  { field: memory('limits'), value: '1Gi' },
                  {
                    field: memory('requests'),
                    value: '64Mi',
                    when: [{ field: memory('limits'), operator: 'Exists' }],
                  },
                ],
              },
            },
            {
              match: [nested.match],
              setFields: {
                fields: [
                  { field: 'spec.disk.size', value: 10 },
                  {
                    field: 'spec.disk.kind',
                    value: 'ssd',
                    when: [{ field: 'spec.disk.size', operator: 'Gt', values: [5] }],
                  },
                ],
              },
            },
            {
              fillFromOwner: { field: 'spec.cluster', owner: { group: 'cluster.x-k8s.io', kind: 'Cluster' } },
            },
            { setFields: { fields: [{ field: 'spec.copy', from: 'spec.source' }] } },
            { copyToLabels: { fields: ['spec.cluster', 'spec.text'] } },
            {
              match: [moving.match],
              objectSelector: { matchExpressions: [{ key: 'spec.size', operator: 'DoesNotExist' }] },
              copyToLabels: { fields: ['spec.size', 'spec.owner'] },
            },
            {
              match: [moving.match],
              setFields: {
                fields: [
                  {
                    field: 'spec.big',
                    fromNamespace: 'metadata.labels.none',
                    value: 2 ** 60,
                    when: [{ field: 'spec.wantsBig', operator: 'Exists' }],
                  },
                ],
              },
            },
            ...['a', 'b'].map((tier) => ({
              match: [global.match],
              namespaceSelector: { matchLabels: { tier } },
              setFields: { fields: [{ field: 'spec.tier', ...team, value: tier }] },
            })),
            { match: [claims.match], failurePolicy: 'Ignore', selectClass: { defaultSelector: { a: 'b' } } },
            {
              match: [claims.match],
              namespaceSelector: hasTeam,
              copyToLabels: { fields: [{ ...team, label: 'team' }] },
            },
            { match: [warned.match], setFields: { fields: [{ field: 'spec.size', value: 1 }] } },
            {
              match: [warned.match],
              mode: 'warn',
              namespaceSelector: { matchLabels: { team: 'hats' } },
              copyToLabels: { fields: ['spec.text'] },
            },
          ),
        ]);
        for (const kind of [widgets, nested, warned])
          await until(async () => typeof (await dry(kind.path(), kind.object('probe', {}))) === 'object');
      });

      test('gives a bare Deployment and its Pods what the engine would, and records their label', async () => {
        const created = await plane.create(DEPLOYMENTS, renamed(defaults.input[0], 'bare'));
        expect(created.spec.template.spec).toMatchObject(defaults.output[0].spec.template.spec);
        expect((await podOf(plane, 'bare')).metadata).toMatchObject({
          labels: { team: 'shoes' },
          annotations: { 'kube-usher.dev/written-labels': 'team=shoes' },
        });
      });

      test("takes no default of the API server's for a value that the user gave", async () => {
        const containers = [{ name: 'a', image: 'a' }];
        const spec = { containers, initContainers: [{ name: 'b', image: 'b' }] };
        expect((await dry(PODS, { metadata: { name: 'p' }, spec })).spec.initContainers[0].resources).toEqual(
          {
            limits: { memory: '1Gi' },
            requests: { memory: '64Mi' },
          },
        );
        expect((await dry(nested.path(), nested.object('n', {}))).spec).toEqual({
          disk: { size: 10, kind: 'ssd' },
        });
      });

      test('runs the rules in order, and makes a parent that two of them need once', async () => {
        const widget = widgets.object('w', { text: 'plain' }, { ownerReferences: [ownedBy('eu')] });
        expect((await dry(widgets.path(), widget)).metadata.labels).toEqual({
          'spec.cluster': 'eu',
          'spec.text': 'plain',
        });
      });

      test('leaves a hash, a large integer and the copy of a list to the webhook', async () => {
        const withSpec = (text) => JSON.stringify(widgets.object('w', 'SPEC')).replace('"SPEC"', text);
        expect(await dry(widgets.path(), withSpec('{"text": "not a label"}'))).toEqual(REFUSED);
        expect(await dry(widgets.path(), withSpec('{"source": 9007199254740993}'))).toEqual(REFUSED);
        expect(await dry(widgets.path(), withSpec('{"source": [1]}'))).toEqual(REFUSED);
        expect((await dry(widgets.path(), withSpec('{"source": 9007199254740991}'))).spec.copy).toBe(
          2 ** 53 - 1,
        );
      });

      test("makes no part of a rule that would put the rest outside the backstop's scope", async () => {
        expect(await dry(moving.path(), moving.object('m', { size: 'l', owner: 'Jo Bloggs' }))).toEqual(
          REFUSED,
        );
        expect(await dry(moving.path(), moving.object('m', { wantsBig: true }))).toEqual(REFUSED);
        expect(
          (await dry(moving.path(), moving.object('m', { size: 'l', owner: 'jo' }))).metadata.labels,
        ).toEqual({
          'spec.size': 'l',
          'spec.owner': 'jo',
        });
      });

      test('lets the first of two rival selectors win on a cluster-scoped object, which both take in', async () => {
        expect((await dry(global.path(), global.object('g', {}))).spec).toEqual({ tier: 'a' });
      });

      test('puts a label of the Namespace right even where another rule stops it', async () => {
        const patch = { metadata: { labels: { team: 'forged' } }, spec: { classRef: null } };
        const { json } = await plane.merge(`${claims.path('old')}?dryRun=All`, patch);
        expect(json.metadata.labels).toEqual({ team: 'shoes' });
      });

      test('needs no call for what a warn-mode rule of other namespaces would repair', async () => {
        const { json, text } = await plane.merge(`${warned.path('old')}?dryRun=All`, { spec: { size: 2 } });
        expect(json.spec?.size, text).toBe(2);
      });

      test('sees a Namespace that comes in the same apply as its objects', async () => {
        const names = Array.from({ length: 10 }, (_, index) => `new-${index}`);
        const items = names.flatMap((name) => [
          { apiVersion: 'v1', kind: 'Namespace', metadata: { name, labels: { team: name } } },
          { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'c', namespace: name } },
        ]);
        await plane.apply({ apiVersion: 'v1', kind: 'List', items }, '--server-side');
        for (const name of names)
          expect((await plane.get(`/api/v1/namespaces/${name}/configmaps/c`)).metadata.labels).toEqual({
            team: name,
          });
      });

      test('is backed by the webhook, which fails closed once the policy is gone', async () => {
        await plane.removePolicies();
        await plane.policiesSettled();
        expect(await dry(widgets.path(), widgets.object('w', { text: 'plain' }))).toEqual(REFUSED);
      });
    });
  },
  servesPolicies ? MUTATING_POLICY_FLAGS : [],
);
