import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { describeWithCluster, helm } from '../../support/cluster-suite.js';
import { follow } from '../../support/in-process-install.js';
import { cli, run, scratch, succeed } from '../../support/processes.js';
import { fleetConfig } from '../../support/served-index.js';

const COLLECTOR = 'kube-usher-collector';
const claimsOf = (token) => JSON.parse(Buffer.from(token.split('.')[1], 'base64url').toString());

describeWithCluster(
  "a collector's token, where the API server shortens tokens as EKS does",
  (plane) => {
    beforeAll(() => plane.startControllers('serviceaccount-token'));

    afterEach(() => succeed(plane.kubectl(['delete', 'clusterrole,clusterrolebinding', COLLECTOR])));

    const statusWith = async (token) => {
      plane.tokens.collector = token;
      return (await plane.send('GET', '/api/v1/namespaces', undefined, undefined, 'collector')).status;
    };
    /** Runs the commands of the docs, and gives the kubeconfig that they make, and its token. */
    async function followRecipe() {
      const blocks = readFileSync('docs/search-in-cluster.md', 'utf8').match(/(?<=^```sh\n)[^`]*/gm);
      const [cwd, env] = [scratch(), { ...plane.env, KUBECONFIG: fleetConfig({ eu: { plane } }) }];
      await follow(
        { env },
        blocks.find((block) => block.includes('set-credentials')),
        cwd,
      );
      const kubeconfig = join(cwd, 'fleet.yaml');
      return { kubeconfig, token: parse(readFileSync(kubeconfig, 'utf8')).users[0].user.token };
    }

    test('does not expire if it comes from the recipe in the docs, and is revoked with its account', async () => {
      const { kubeconfig, token } = await followRecipe();
      const requested = claimsOf(
        await succeed(plane.kubectl(['create', 'token', '-n', COLLECTOR, COLLECTOR, '--duration=8760h'])),
      );
      expect([requested.exp - requested.iat, claimsOf(token).exp]).toEqual([24 * 3600, undefined]);
      const collect = [
        'index',
        'deployments',
        'ingresses',
        '--once',
        '--all-contexts',
        `--kubeconfig=${kubeconfig}`,
      ];
      await succeed(cli(collect, { cwd: scratch() }));

      // Kubernetes invalidates an unused token only if its account lists the Secret.
      const account = `/api/v1/namespaces/${COLLECTOR}/serviceaccounts/${COLLECTOR}`;
      expect(await plane.get(account)).not.toHaveProperty('secrets');
      expect((await followRecipe()).token).toBe(token);

      const secret = `/api/v1/namespaces/${COLLECTOR}/secrets/${COLLECTOR}-token`;
      await plane.must('DELETE', account);
      await expect.poll(async () => (await plane.send('GET', secret)).status).toBe(404);
      expect(await statusWith((await followRecipe()).token)).toBe(200);
      await expect.poll(() => statusWith(token)).toBe(401);
    });

    test.runIf(helm)('comes with the chart too, and outlives an upgrade', async () => {
      const chart = scratch();
      await succeed(cli(['manifests', 'collector', 'cm', '--token-secret', `--helm=${chart}`]));
      const release = ['collector', chart, '-n', 'far', '--create-namespace'];
      const install = () => succeed(run(helm, ['upgrade', '--install', ...release], { env: plane.env }));
      const token = async () =>
        atob((await plane.get(`/api/v1/namespaces/far/secrets/${COLLECTOR}-token`)).data?.token ?? '');
      await install();
      await expect.poll(token).not.toBe('');
      const first = await token();
      await install();
      expect([await token(), await statusWith(first)]).toEqual([first, 200]);
    });
  },
  ['--service-account-max-token-expiration=24h'],
);
