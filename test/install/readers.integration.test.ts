import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { describeWithCluster, helm } from '../support/cluster-suite.js';
import { FREEZE_ID, MODE_FLAGS } from '../support/in-process-install.js';
import { INDEX, indexManifests, objectsByName, runIndexInstall } from '../support/installed-index.js';
import { cli, rulesFlag, run, scratch, scratchFile, succeed } from '../support/processes.js';
import {
  accountToken,
  bearer,
  createClientCa,
  createMap,
  grant,
  LIST_MAPS,
} from '../support/served-index.js';

const rules = rulesFlag(FREEZE_ID, {
  match: FREEZE_ID.match,
  namespaces: ['default'],
  copyToLabels: { fields: [{ field: 'data.word', label: 'word' }] },
});
const manifests = (...args) => succeed(cli(['manifests', rules, ...args]));
const mapsIndex = (...args) => indexManifests('cm', ...args);
const GUESTS = { kind: 'Group', name: 'guests' };
const ODD = '{{ fail 1 }} `$&` "é": \\ #';

const proxies = await createClientCa('proxies');
const proxy = await proxies.sign('front-proxy');
const AGGREGATION_FLAGS = [
  `--requestheader-client-ca-file=${proxies.file}`,
  '--requestheader-username-headers=X-Remote-User',
  '--requestheader-group-headers=X-Remote-Group',
  `--proxy-client-cert-file=${scratchFile(proxy.cert)}`,
  `--proxy-client-key-file=${scratchFile(proxy.key)}`,
];

const valuesOf = (readers) => `--values=${scratchFile(stringify({ readers }))}`;
async function chartOf(print, ...args) {
  const folder = scratch();
  await print(...args, `--helm=${folder}`);
  return folder;
}

test.each(['sre', 'Group:', 'Group: sre', 'Team:sre', 'ServiceAccount:deployer', 'ServiceAccount:ci:*'])(
  '--reader %j is refused',
  async (text) => {
    expect(await cli(['manifests', rules, `--reader=${text}`])).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('Write it as Group:NAME'),
    });
  },
);

// `guest` is in the group `guests`. Both service accounts have logged in, and `stranger` is named nowhere.
describeWithCluster(
  'the readers of an install',
  (plane) => {
    const CALLERS = ['guest', 'named', 'stranger'];
    const runHelm = (...args) => run(helm, args, { env: plane.env });
    beforeAll(async () => {
      for (const name of ['named', 'stranger']) plane.tokens[name] = await accountToken(plane, name);
      await createMap(plane, 'default', 'one');
      await grant(plane, { kind: 'Group', name: 'system:authenticated' }, LIST_MAPS, 'default');
    });

    afterEach(() =>
      succeed(
        plane.kubectl([
          'delete',
          'apiservices,clusterroles,clusterrolebindings,roles,rolebindings',
          '--namespace=kube-system',
          `--selector=app.kubernetes.io/name=${INDEX}`,
        ]),
      ),
    );

    /** The callers who get 200. The others must get 403. */
    async function admitted(statusFor) {
      const statuses = await Promise.all(CALLERS.map(statusFor));
      expect(statuses.filter((status) => status !== 200 && status !== 403)).toEqual([]);
      return CALLERS.filter((_caller, nth) => statuses[nth] === 200);
    }
    const ruleReaders = (namespace) => {
      const path = `/api/v1/namespaces/${namespace}/configmaps/kube-usher-rules`;
      return admitted(async (user) => (await plane.send('GET', path, undefined, undefined, user)).status);
    };
    async function indexCallers(namespace) {
      const index = await runIndexInstall(plane, namespace);
      onTestFinished(() => index.stop());
      const found = await admitted(
        async (user) => (await index.ask(bearer(plane.tokens[user]), '/search')).status,
      );
      await index.stop();
      return found;
    }

    test('--reader says who may read the rules, with pods or without', async () => {
      const apply = async (...args) => plane.apply(await manifests('--only=workload', ...args));
      await apply();
      await expect.poll(() => ruleReaders('kube-usher')).toEqual(CALLERS);
      await apply('--reader=Group:guests', '--reader=serviceaccount:default:named', `--reader=User:${ODD}`);
      await expect.poll(() => ruleReaders('kube-usher')).toEqual(['guest', 'named']);

      const findAs = (user) =>
        plane.cli([
          'find',
          'cm',
          'data.word=needle',
          '--print-selector',
          `--kubeconfig=${plane.kubeconfigFor(plane.tokens[user])}`,
        ]);
      expect(await findAs('guest')).toMatchObject({
        code: 0,
        stdout: expect.stringContaining('word=needle'),
      });
      expect((await findAs('stranger')).stderr).toContain('--rules');

      const podless = await cli([
        'manifests',
        rulesFlag(FREEZE_ID),
        ...MODE_FLAGS.validation,
        '--only=workload',
        '--reader=User:guest',
      ]);
      expect(podless.stderr).not.toContain('no effect');
      await plane.apply(podless.stdout);
      await expect.poll(() => ruleReaders('kube-usher')).toEqual(['guest']);
    });

    test("--reader says who may ask at the index's own port", async () => {
      await plane.apply(await mapsIndex());
      expect(await indexCallers(INDEX)).toEqual(CALLERS);

      await plane.apply(await mapsIndex('--reader=Group:guests'));
      const index = await runIndexInstall(plane);
      onTestFinished(() => index.stop());
      const sees = (user) => index.sees(bearer(plane.tokens[user]));
      expect(await Promise.all(['guest', 'admin', 'stranger'].map(sees))).toEqual([
        ['home/default/one'],
        ['home/default/one'],
        403,
      ]);
      expect((await index.ask(bearer(plane.tokens.stranger), '/search')).json.message).toContain(
        'list results.search.kube-usher.dev',
      );

      await plane.apply(await mapsIndex('--reader=ServiceAccount:default:stranger'));
      await expect
        .poll(() => Promise.all(['guest', 'stranger'].map(sees)))
        .toEqual([403, ['home/default/one']]);
    });

    test('--reader says who may ask an aggregated index, through the API server or past it', async () => {
      const print = (part) =>
        mapsIndex('-naggregated', '--aggregated', '--reader=Group:guests', `--only=${part}`);
      await plane.apply(await print('workload'));
      const index = await runIndexInstall(plane, 'aggregated');
      onTestFinished(() => index.stop());
      const direct = async (user) => (await index.ask(bearer(plane.tokens[user]), '/search')).status;
      expect(await admitted(direct)).toEqual(['guest']);

      await index.dispenseWithEndpoints();
      await plane.apply(await print('registration'));
      const results = '/apis/search.kube-usher.dev/v1alpha1/results';
      const proxied = async (user) => (await plane.send('GET', results, undefined, undefined, user)).status;
      await expect.poll(() => proxied('guest')).toBe(200);
      expect(await admitted(proxied)).toEqual(['guest']);
    });

    describe.runIf(helm)('with Helm', () => {
      test('the value says who may read the rules, and an empty list is nobody', async () => {
        const release = [
          'rules',
          await chartOf((flag) =>
            succeed(cli(['manifests', rulesFlag(FREEZE_ID), ...MODE_FLAGS.validation, flag])),
          ),
          '-n',
          'charted',
        ];
        await succeed(runHelm('install', ...release, '--create-namespace'));
        await expect.poll(() => ruleReaders('charted')).toEqual(CALLERS);
        await succeed(runHelm('upgrade', ...release, '--set=readers[0].kind=Group,readers[0].name=guests'));
        await expect.poll(() => ruleReaders('charted')).toEqual(['guest']);
        await succeed(runHelm('upgrade', ...release, valuesOf([])));
        await expect.poll(() => ruleReaders('charted')).toEqual([]);
      });

      test('the value says who may ask the index', async () => {
        const release = ['index', await chartOf(mapsIndex), '-n', 'charted-index'];
        await succeed(runHelm('install', ...release, '--create-namespace', valuesOf([GUESTS])));
        expect(await indexCallers('charted-index')).toEqual(['guest']);
        await succeed(runHelm('upgrade', ...release, '--reset-values'));
        expect(await indexCallers('charted-index')).toEqual(CALLERS);
        await succeed(runHelm('uninstall', 'index', '-n', 'charted-index'));
      });
    });
  },
  AGGREGATION_FLAGS,
);

describe.runIf(helm)('with Helm and no cluster', () => {
  test.each([
    ['the webhook', manifests, []],
    ['an index', mapsIndex, []],
    ['an aggregated index', mapsIndex, ['--aggregated']],
  ])('the chart of %s renders what the flag prints', async (_title, print, flags) => {
    const access = (text) =>
      Object.fromEntries(
        Object.entries(objectsByName(text))
          .filter(([name]) => !name.startsWith('Namespace/'))
          .map(([name, { subjects, spec }]) => [name, subjects ?? spec?.template?.spec.containers[0].args]),
      );
    const render = async (chart, ...args) =>
      access(await succeed(run(helm, ['template', chart, '-nx', ...args])));
    const named = ['--reader=Group:guests', `--reader=User:${ODD}`];
    const [open, closed] = [await chartOf(print, ...flags), await chartOf(print, ...flags, ...named)];
    const expected = access(await print('-nx', ...flags, ...named));
    const { readers } = parse(readFileSync(join(closed, 'values.yaml'), 'utf8'));

    expect(await render(open)).toEqual(access(await print('-nx', ...flags)));
    expect(await render(open, valuesOf(readers))).toEqual(expected);
    expect(await render(closed)).toEqual(expected);
    // As after `helm upgrade --reuse-values` from a chart that had no such value.
    expect(await render(closed, '--set=readers=null')).toEqual(expected);
    for (const value of ['sre', '{sre}'])
      expect((await run(helm, ['template', open, `--set=readers=${value}`])).stderr).toContain(
        'a list of RBAC subjects',
      );
  });
});
