import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { admit, rules } from '../../support/admit.js';
import { describeWithCluster } from '../../support/cluster-suite.js';
import { MUTATING_POLICY_FLAGS, NODE_NAME } from '../../support/control-plane.js';
import { builtIn, ownedBy } from '../../support/kinds.js';
import { rulesFlag, scratch, startServer, until } from '../../support/processes.js';
import {
  containers,
  expression,
  replicationControllers,
  rollouts,
  RULES,
  workload,
  WORKLOADS,
} from './safeguards-fixtures.js';

// The edits that the engine withholds, through the webhook and through mutating policies.

const servesPolicies = !process.env.KUBERNETES_VERSION?.startsWith('1.30');

describeWithCluster(
  'beside NodeRestriction',
  (plane) => {
    let node;
    beforeAll(async () => {
      await plane.define(rollouts);
      for (const name of ['whole', 'lookup', 'both', 'owned', 'classes'])
        await plane.create('/api/v1/namespaces', { metadata: { name, labels: { team: 'shoes' } } });
      node = await plane.create('/api/v1/nodes', { metadata: { name: NODE_NAME } });
    });

    /** A dry run. A mutating policy answers 503 until the API server has the OpenAPI of a new kind. */
    function create({ group, resource }, object, { namespace = 'default', user } = {}) {
      const path = `${group ? `/apis/${group}` : '/api'}/v1/namespaces/${namespace}/${resource}?dryRun=All`;
      return until(async () => {
        const answer = await plane.send('POST', path, object, undefined, user);
        return answer.status !== 503 && answer;
      });
    }

    const mirrorPod = (name) => ({
      metadata: {
        name,
        annotations: { 'kubernetes.io/config.mirror': 'hash' },
        ownerReferences: [
          { apiVersion: 'v1', kind: 'Node', name: NODE_NAME, uid: node.metadata.uid, controller: true },
        ],
      },
      spec: { nodeName: NODE_NAME, containers },
    });

    for (const mode of ['webhook', 'all'])
      describe.runIf(mode === 'webhook' || servesPolicies)(`in the mode ${mode}`, () => {
        const flags = [rulesFlag(...RULES)];
        let server;
        const restart = async () => {
          const { port } = new URL(server.url);
          server = await startServer([...flags, '--cluster', `--port=${port}`], options);
        };
        const options = {};
        beforeAll(async () => {
          Object.assign(options, { env: plane.env, certDir: scratch() });
          server = await startServer([...flags, '--cluster'], options);
          await plane.removePolicies();
          await plane.register(server, [
            ...flags,
            ...(mode === 'all' ? ['--in-process=all', '--kube-version=1.34'] : []),
          ]);
          await plane.policiesSettled();
        });
        afterAll(() => server?.stop());

        async function withServerDown(action) {
          await server.stop();
          await action().finally(restart);
        }
        /** In the mode `all`, runs the action with the server down, to prove that a policy does the work. */
        const unaided = (action) => (mode === 'all' ? withServerDown(action) : action());

        async function expectLabels(
          match,
          selector,
          labels,
          expected,
          { namespace, metadata, warning } = {},
        ) {
          const { json, text, headers } = await create(match, workload(match, selector, labels, metadata), {
            namespace,
          });
          expect(json.spec?.template.metadata.labels, text).toEqual(expected);
          if (warning) expect(headers.warning).toContain(warning);
        }

        test('each kind of workload keeps the template label that its selector needs', async () => {
          const labels = { app: 'shop', tier: 'gold' };
          for (const match of WORKLOADS) {
            const selector =
              match === replicationControllers ? { app: 'shop' } : { matchLabels: { app: 'shop' } };
            const warning = `left as it is: the ${match.kind}'s selector needs it`;
            await expectLabels(match, selector, labels, labels, { warning });
            await expectLabels(match, selector, { app: 'shop', tier: 'tin' }, labels, { warning });
          }
        });

        test('an expression keeps a label only from a value that it rules out', async () => {
          for (const [selector, given, app] of [
            [expression('app', 'In', 'shop', 'cart'), 'shop', 'shop'],
            [expression('app', 'In', 'shop', 'ruled'), 'shop', 'ruled'],
            [expression('app', 'NotIn', 'ruled'), 'shop', 'shop'],
            [expression('app', 'NotIn', 'ruled'), undefined, undefined],
            [expression('app', 'NotIn', 'cart'), undefined, 'ruled'],
            [expression('app', 'Exists'), 'shop', 'ruled'],
            [expression('app', 'DoesNotExist'), undefined, undefined],
            [expression('other', 'DoesNotExist'), 'shop', 'ruled'],
            [{ matchLabels: { app: 'ruled' } }, 'shop', 'ruled'],
          ])
            await expectLabels(builtIn.deployments, selector, { app: given }, { app, tier: 'gold' });
        });

        test('a value from the Namespace or from an owner is held to the selector too', async () => {
          const [hats, namespace] = [{ team: 'hats' }, 'lookup'];
          await expectLabels(builtIn.deployments, { matchLabels: hats }, hats, hats, { namespace });
          await expectLabels(
            builtIn.deployments,
            expression('team', 'Exists'),
            hats,
            { team: 'shoes' },
            { namespace },
          );
          await expectLabels(builtIn.deployments, expression('cluster', 'DoesNotExist'), hats, hats, {
            namespace: 'owned',
            metadata: { ownerReferences: [ownedBy('eu')] },
            warning: "is not added: the Deployment's selector rules it out",
          });
        });

        test('a template label that the selector does not name is written', () =>
          unaided(async () => {
            const selector = { matchLabels: { app: 'shop' } };
            const labels = { app: 'shop', team: 'hats' };
            await expectLabels(
              builtIn.deployments,
              selector,
              labels,
              { ...labels, team: 'shoes' },
              { namespace: 'lookup' },
            );
          }));

        test('the webhook handles a whole map, a selector that a rule changes too, and a very large one', async () => {
          const [match, hats] = [builtIn.deployments, { team: 'hats' }];
          await expectLabels(
            match,
            { matchLabels: hats },
            { ...hats, a: 'b' },
            { ...hats, tier: 'gold' },
            { namespace: 'whole' },
          );
          await expectLabels(match, { matchLabels: hats }, hats, { team: 'shoes' }, { namespace: 'both' });
          const many = Array.from({ length: 300 }, (_, index) => `app-${index}`);
          await expectLabels(
            match,
            expression('app', 'In', ...many),
            { app: 'app-1' },
            { app: 'app-1', tier: 'gold' },
          );
        });

        test("a kubelet's mirror Pod is created as it is, with no call", () =>
          withServerDown(async () => {
            for (const namespace of ['default', 'classes']) {
              const { status, json, text } = await create(builtIn.pods, mirrorPod('static'), {
                namespace,
                user: 'node',
              });
              expect(status, text).toBe(201);
              expect(json.spec.containers[0].envFrom).toBeUndefined();
            }
          }));

        test('a mirror Pod still gets what rules write outside its spec', () =>
          unaided(async () => {
            const { json, text } = await create(builtIn.pods, mirrorPod('noted'), { user: 'node' });
            expect(json.metadata.annotations?.seen, text).toBe('yes');
            expect(json.spec.containers[0].envFrom).toBeUndefined();
          }));

        test('the mirror annotation spares no Pod of a user who is no node', () =>
          unaided(async () => {
            const { json, text } = await create(builtIn.pods, mirrorPod('forged'));
            expect(json.spec?.containers[0].envFrom, text).toEqual([{ configMapRef: { name: 'proxy' } }]);
          }));
      });

    test('a rule that denies a Pod for want of a class spares only a mirror Pod from a node', async () => {
      const pod = { apiVersion: 'v1', kind: 'Pod', ...mirrorPod('static') };
      const isAllowed = async (object, ...groups) => {
        const request = { namespace: 'classes', userInfo: { groups } };
        return (await admit(rules(RULES.at(-1)), object, { objects: [], request })).allowed;
      };
      expect(await isAllowed(pod, 'system:nodes')).toBe(true);
      expect(await isAllowed(pod, 'system:masters')).toBe(false);
      expect(await isAllowed({ ...pod, metadata: { name: 'plain' } }, 'system:nodes')).toBe(false);
    });
  },
  [
    '--authorization-mode=Node',
    '--enable-admission-plugins=NodeRestriction',
    ...(servesPolicies ? MUTATING_POLICY_FLAGS : []),
  ],
);
