import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import net from 'node:net';
import { delimiter, dirname } from 'node:path';
import { pipeline } from 'node:stream';
import { afterAll, afterEach, beforeAll, describe, expect, inject, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { BUILT_IN_RESOURCES } from '../../../src/kubernetes/built-in-resources.js';
import { collectedResources } from '../../../src/search/install/resources.js';
import { helm, programs } from '../../support/cluster-suite.js';
import { startControlPlane } from '../../support/control-plane.js';
import { indexOf } from '../../support/index-process.js';
import {
  INDEX,
  indexManifests,
  objectsByName,
  ownRights,
  runIndexInstall,
} from '../../support/installed-index.js';
import { customKind, widgets } from '../../support/kinds.js';
import { SECRET_PART, startPostgres } from '../../support/postgres.js';
import { cli, CLI, run, scratch, scratchFile, succeed } from '../../support/processes.js';
import {
  bearer,
  createClientCa,
  createMap,
  fleetConfig,
  grant,
  LIST_MAPS,
  RBAC,
  startIndex,
} from '../../support/served-index.js';
import { postgres } from '../../support/stores.js';

const COLLECTOR = 'kube-usher-collector';
const accountOf = (name, namespace = name) => `system:serviceaccount:${namespace}:${name}`;
const collectorManifests = (...args) => succeed(cli(['manifests', 'collector', ...args]));
const each = (verbs, ...objects) => objects.flatMap((object) => verbs.map((verb) => `${verb} ${object}`));
const COLLECTING = each(
  ['list', 'watch'],
  'configmaps',
  'widgets.example.com',
  'namespaces',
  ...['roles', 'rolebindings', 'clusterroles', 'clusterrolebindings'].map(
    (name) => `${name}.rbac.authorization.k8s.io`,
  ),
);
const problemsLoggedBy = (server) => server.logs().filter(({ level }) => level !== 'info');

describe.skipIf(!programs)('an index in a cluster', () => {
  let plane, users;
  const as = (user) => bearer(plane.tokens[user]);
  const podsIn = async (namespace) => (await plane.get(`/api/v1/namespaces/${namespace}/pods`)).items;
  const createSecret = (namespace, name, stringData) =>
    plane.create(`/api/v1/namespaces/${namespace}/secrets`, { metadata: { name }, stringData });
  const runHelm = (...args) => succeed(run(helm, args, { env: plane.env }));
  async function running(namespace) {
    const index = await runIndexInstall(plane, namespace);
    onTestFinished(() => index.stop());
    return index;
  }

  // Of the ConfigMaps a/one and b/one, `guest` may list the first.
  beforeAll(async () => {
    users = await createClientCa();
    plane = await startControlPlane(programs, [`--client-ca-file=${users.file}`]);
    await plane.define(
      widgets,
      customKind('monitoring.coreos.com', 'ServiceMonitor'),
      customKind('cert-manager.io', 'Issuer'),
      customKind('cert-manager.io', 'Certificate'),
    );
    for (const name of ['a', 'b']) {
      await plane.createNamespace(name);
      await createMap(plane, name, 'one');
    }
    await plane.create(widgets.path(), widgets.object('w', { word: 'gadget' }));
    await grant(plane, 'guest', LIST_MAPS, 'a');
    await plane.startControllers('serviceaccount-token');
  });
  afterEach(async () => {
    const query = new URLSearchParams({ labelSelector: `app.kubernetes.io/name in (${INDEX},${COLLECTOR})` });
    for (const collection of [
      `${RBAC}/clusterroles`,
      `${RBAC}/clusterrolebindings`,
      `${RBAC}/namespaces/kube-system/roles`,
      `${RBAC}/namespaces/kube-system/rolebindings`,
      '/apis/apiregistration.k8s.io/v1/apiservices',
    ])
      await plane.must('DELETE', `${collection}?${query}`);
  });
  afterAll(() => plane?.stop());

  it('knows every built-in resource by each name that the API server gives it', async () => {
    const versions = [
      '/api/v1',
      ...(await plane.get('/apis')).groups.map((each) => `/apis/${each.preferredVersion.groupVersion}`),
    ];
    const checked = [];
    for (const path of versions.filter((each) => !/example.com|coreos|cert-manager/.test(each))) {
      const group = path === '/api/v1' ? '' : path.split('/')[2];
      for (const { name, singularName, kind, shortNames = [], verbs } of (await plane.get(path)).resources) {
        if (!verbs.includes('watch') || name === 'secrets' || name.includes('/')) continue;
        const suffix = group === 'events.k8s.io' ? `.${group}` : '';
        const words = [name, singularName, kind, ...shortNames].map((word) => word + suffix);
        expect(collectedResources([...words, `${name}.${group}`], expect.fail)).toMatchObject([
          { resource: name, groups: [group] },
        ]);
        checked.push(name);
      }
    }
    expect(checked.length).toBeGreaterThan(BUILT_IN_RESOURCES.length - 12);
  });

  describe('manifests index', () => {
    it('gives a pod that the restricted level admits, with a volume, and replaces one that never ran', async () => {
      const args = ['cm', '-n', 'pods', '--storage-size=3Gi', '--storage-class=fast'];
      await plane.apply(await indexManifests(...args));
      expect((await plane.get('/api/v1/namespaces/pods')).metadata.labels).toMatchObject({
        'pod-security.kubernetes.io/enforce': 'restricted',
      });
      await expect
        .poll(() => podsIn('pods'))
        .toMatchObject([{ spec: { securityContext: { fsGroup: 1000 } } }]);
      expect((await plane.get('/api/v1/namespaces/pods/persistentvolumeclaims')).items).toMatchObject([
        { spec: { storageClassName: 'fast', resources: { requests: { storage: '3Gi' } } } },
      ]);

      await plane.apply(await indexManifests(...args, '--no-fs-group'));
      await expect
        .poll(async () => (await podsIn('pods')).map(({ spec }) => spec.securityContext.fsGroup))
        .toEqual([undefined]);
    });

    it("runs the pod's command as its account, which has the least that it needs", async () => {
      const text = await indexManifests('cm', 'widgets.example.com', '--retain=7d');
      expect(text).not.toMatch(/PRIVATE KEY|APIService/);
      await plane.apply(text);
      const index = await running();

      expect(await index.sees(as('admin'))).toEqual(['home/a/one', 'home/b/one']);
      expect(await index.sees(as('admin'), 'q=gadget')).toEqual(['home/default/w']);
      for (const caller of [as('guest'), await users.sign('guest')])
        expect(await index.sees(caller)).toEqual(['home/a/one']);
      await createMap(plane, 'a', 'brief', 'fleeting');
      await plane.must('DELETE', '/api/v1/namespaces/a/configmaps/brief');
      const deleted = () => index.sees(as('guest'), 'q=fleeting&deleted=true');
      await expect.poll(deleted).toEqual(['home/a/brief']);
      expect([problemsLoggedBy(index.replica), readdirSync(index.cwd)]).toEqual([[], []]);

      // What is deleted is only on the volume.
      expect((await index.replica.stop('SIGTERM')).code).toBe(0);
      await index.startReplica();
      await expect.poll(deleted).toEqual(['home/a/brief']);

      const everywhere = [
        ...COLLECTING,
        'create tokenreviews.authentication.k8s.io',
        'create subjectaccessreviews.authorization.k8s.io',
      ];
      const rightsIn = (namespace) => ownRights(plane, accountOf(INDEX), namespace);
      expect(await Promise.all(['a', 'kube-system', INDEX].map(rightsIn))).toEqual([
        everywhere.toSorted(),
        [...everywhere, 'get configmaps/extension-apiserver-authentication'].sort(),
        [...everywhere, ...each(['get', 'list', 'watch', 'patch'], `secrets/${INDEX}-tls`)].sort(),
      ]);
    });

    it("adds a Secret's clusters to its own, and can read that Secret no more than any other", async () => {
      await plane.apply(await collectorManifests('cm'));
      await plane.apply(
        await indexManifests('cm', '-n', 'fleet', '--home=hub', '--kubeconfig-secret=clusters'),
      );
      const token = await succeed(plane.kubectl(['create', 'token', '-n', COLLECTOR, COLLECTOR]));
      const { cluster } = parse(readFileSync(plane.env.KUBECONFIG, 'utf8')).clusters[0];
      await createSecret('fleet', 'clusters', {
        'eu.crt': readFileSync(cluster['certificate-authority'], 'utf8'),
        kubeconfig: readFileSync(
          fleetConfig({
            hub: { plane, user: { token: 'not-our-account' } },
            eu: { plane, user: { token: token.trim() }, cluster: { 'certificate-authority': 'eu.crt' } },
          }),
          'utf8',
        ),
      });
      const index = await running('fleet');
      expect(await index.sees(as('guest'))).toEqual(['eu/a/one', 'hub/a/one']);
      expect(problemsLoggedBy(index.replica)).toEqual([]);
      expect(index.replica.output.stderr).toContain('context "hub" is not used');

      const mayRead = async (...args) =>
        (await plane.kubectl(['get', 'secrets', `--as=${accountOf(INDEX, 'fleet')}`, ...args])).stderr;
      expect(await mayRead('-nfleet', `${INDEX}-tls`)).toBe('');
      for (const args of [['-nfleet', 'clusters'], ['-nfleet'], ['-A'], ['-na', `${INDEX}-tls`]])
        expect(await mayRead(...args)).toContain('Forbidden');
    });

    it('gives two replicas for --db-secret, with the URL in no argument', async () => {
      await plane.apply(await indexManifests('cm', '-n', 'shared', '--db-secret=db'));
      await expect.poll(() => podsIn('shared')).toHaveLength(2);
      const [{ spec }] = await podsIn('shared');
      const [{ args, env, volumeMounts }] = spec.containers;
      expect(args.filter((arg) => arg.startsWith('--db'))).toEqual([]);
      expect(env).toEqual([
        { name: 'KUBE_USHER_DB', valueFrom: { secretKeyRef: { name: 'db', key: 'url' } } },
      ]);
      expect(volumeMounts).toContainEqual({
        name: 'db',
        mountPath: '/var/run/kube-usher-db',
        readOnly: true,
      });
      expect(spec.volumes.find(({ name }) => name === 'db').secret.secretName).toBe('db');
      expect((await plane.get('/api/v1/namespaces/shared/persistentvolumeclaims')).items).toEqual([]);
    });

    it.skipIf(!postgres)(
      "runs both on PostgreSQL by the pod's own command, and answers while one goes",
      async () => {
        const server = await startPostgres(postgres);
        onTestFinished(() => server.stop());
        await plane.apply(await indexManifests('cm', '-n', 'replicated', '--db-secret=db'));
        await createSecret('replicated', 'db', { url: `${(await server.database()).url}\n` });
        const index = await running('replicated');
        const second = await index.startReplica();
        expect(await index.sees(as('guest'))).toEqual(['home/a/one']);

        await index.replica.stop('SIGTERM');
        await plane.createNamespace('later');
        await createMap(plane, 'later', 'one', 'afterwards');
        await expect
          .poll(() => index.sees(as('admin'), 'q=afterwards').catch(String))
          .toEqual(['home/later/one']);
        for (const replica of [index.replica, second]) {
          expect(problemsLoggedBy(replica)).toEqual([]);
          expect(replica.child.spawnargs.join() + replica.output.stdout).not.toContain(SECRET_PART);
        }
        expect(readdirSync(index.cwd)).toEqual([]);
        const account = `--as=${accountOf(INDEX, 'replicated')}`;
        expect((await plane.kubectl(['get', 'secret', 'db', '-n', 'replicated', account])).stderr).toContain(
          'Forbidden',
        );
      },
    );

    it('demands a certificate of --client-ca', async () => {
      const gate = await createClientCa('gate');
      await plane.apply(await indexManifests('cm', '-n', 'gated', `--client-ca=${gate.file}`));
      const index = await running('gated');
      expect(await index.sees({ ...as('guest'), ...(await gate.sign('anyone')) })).toEqual(['home/a/one']);
      await expect(index.sees(as('guest'))).rejects.toThrow();
    });

    it('leaves certificates and the caBundle to cert-manager', async () => {
      const text = await indexManifests('cm', '-n', 'managed', '--cert-manager', '--aggregated');
      await plane.apply(text, '--server-side');
      const objects = objectsByName(text);
      expect(objects['APIService/v1alpha1.search.kube-usher.dev'].metadata.annotations).toEqual({
        'cert-manager.io/inject-ca-from': `managed/${INDEX}`,
      });
      expect(objects[`StatefulSet/${INDEX}`].spec.template.spec.volumes[0].secret.secretName).toBe(
        objects[`Certificate/${INDEX}`].spec.secretName,
      );
      expect(objects[`Certificate/${INDEX}`].spec).toMatchObject({
        dnsNames: expect.arrayContaining([`${INDEX}.managed.svc`, 'localhost']),
        ipAddresses: ['127.0.0.1', '::1'],
      });
      expect((await ownRights(plane, accountOf(INDEX, 'managed'), 'managed')).join()).not.toMatch(
        /secrets|patch/,
      );
    });

    it.runIf(inject('kustomize'))('goes through kustomize unchanged', async () => {
      const text = await indexManifests('cm', '--aggregated');
      const folder = scratch({ 'index.yaml': text, 'kustomization.yaml': 'resources: [index.yaml]' });
      const built = objectsByName(await succeed(run(inject('kustomize'), ['build', folder])));
      expect(built).toEqual(objectsByName(text));
    });
  });

  it('is installed, given another cluster and searched by the commands in its docs', async () => {
    const blocks = readFileSync('docs/search-in-cluster.md', 'utf8').match(/(?<=^```sh\n)[^`]*/gm);
    const options = {
      cwd: scratch(),
      env: {
        KUBECONFIG: fleetConfig({ hub: { plane }, eu: { plane } }),
        KUBECACHEDIR: scratch(),
        PATH: [dirname(programs.kubectl), process.env.PATH].join(delimiter),
      },
    };
    /** Runs the block with some text, but for the lines that need a kubelet. */
    const follow = (text, edit = (script) => script) => {
      const script = blocks.find((block) => block.includes(text)).replace(/.*(rollout|port-forward).*/g, '');
      const prelude = `set -eo pipefail; kube-usher() { "${process.execPath}" "${CLI}" "$@"; }\n`;
      return succeed(run('bash', ['-c', prelude + edit(script)], options));
    };
    await plane.create('/apis/networking.k8s.io/v1/namespaces/a/ingresses', {
      metadata: { name: 'checkout' },
      spec: { defaultBackend: { service: { name: 'web', port: { number: 80 } } } },
    });
    for (const text of ['--image IMAGE | kubectl apply', 'set-credentials', '--kubeconfig-secret'])
      await follow(text);
    const { replica } = await running();
    const forwarder = net.createServer((socket) =>
      pipeline(socket, net.connect(replica.port, replica.ip), socket, () => {}),
    );
    await once(forwarder.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void forwarder.close());
    const found = await follow('port-forward', (script) =>
      script.replace(':8444', `:${forwarder.address().port}`),
    );
    expect(found).toMatch(/^eu +a +ingresses.networking.k8s.io\/checkout.*\nhome +a /m);

    await follow('delete namespace', (script) => script.replace('delete namespace', '$& --wait=false'));
    await expect.poll(() => ownRights(plane, accountOf(INDEX), 'kube-system')).toEqual([]);
  });

  describe('manifests collector', () => {
    const account = accountOf(COLLECTOR);

    it('lets --user collect all that an index needs, as that account', async () => {
      await plane.apply(await collectorManifests('cm', 'widgets.example.com', '--user=guest'));
      const contexts = { hub: { plane }, eu: { plane, user: { token: plane.tokens.guest, as: account } } };
      const served = await startIndex(contexts, ['cm', 'widgets', '--home=hub']);
      onTestFinished(() => served.stop());
      expect(await served.sees(as('guest'), 'q=needle&cluster=eu')).toEqual(['eu/a/one']);
      expect(problemsLoggedBy(served)).toEqual([]);

      const index = indexOf({ eu: { ...plane, user: 'guest' } }, onTestFinished);
      expect((await index.once('cm', 'widgets')).code).toBe(2);
      expect(await index.once('cm', 'widgets', `--as=${account}`)).toMatchObject({ code: 0 });
      expect([await index.names('q=needle'), await index.names('q=gadget')]).toEqual([['one', 'one'], ['w']]);
    });

    it('gives the account no Secret, and the user no other identity', async () => {
      const odd = '{{ a }}: "b"\n- c';
      await plane.apply(
        await collectorManifests('cm', 'widgets.example.com', '--user=guest', `--user=${odd}`),
      );
      const binding = `/apis/rbac.authorization.k8s.io/v1/namespaces/${COLLECTOR}/rolebindings/${COLLECTOR}`;
      expect((await plane.get(binding)).subjects.map(({ name }) => name)).toEqual(['guest', odd]);
      expect(await ownRights(plane, account, COLLECTOR)).toEqual(COLLECTING.toSorted());
      expect(await ownRights(plane, 'guest', COLLECTOR)).toEqual([
        `impersonate serviceaccounts/${COLLECTOR}`,
      ]);

      const guest = (...args) =>
        plane.kubectl([`--kubeconfig=${plane.kubeconfigFor(plane.tokens.guest)}`, 'get', '--raw', ...args]);
      expect((await guest('/api/v1/configmaps', `--as=${account}`)).code).toBe(0);
      expect((await guest('/api/v1/secrets', `--as=${account}`)).stderr).toContain(
        'cannot list resource "secrets"',
      );
      for (const flags of [
        ['--as=admin'],
        [`--as=${accountOf('default', COLLECTOR)}`],
        [`--as=${accountOf(COLLECTOR, 'a')}`],
        [`--as=${account}`, '--as-group=system:masters'],
      ])
        expect((await guest('/api/v1/configmaps', ...flags)).stderr).toContain('cannot impersonate');

      await plane.apply(await collectorManifests('cm'));
      await expect.poll(() => ownRights(plane, 'guest', COLLECTOR)).toEqual([]);
    });
  });

  describe.runIf(helm)('the charts', () => {
    async function chartOf(manifests, ...args) {
      const folder = scratch();
      await manifests(...args, `--helm=${folder}`);
      await runHelm('lint', '--strict', folder);
      return folder;
    }

    it.each([
      [
        indexManifests,
        ['--aggregated', '--storage-class=fast', '--pod-annotation=a={{ fail 1 }}', '--retain=0'],
      ],
      [
        indexManifests,
        ['--db-secret=db', '--kubeconfig-secret=1', '--cert-manager', '--service-monitor', '--host-network'],
      ],
      [collectorManifests, ['--user={{ fail 1 }}']],
    ])('render what the flags print: %$', async (manifests, flags) => {
      const chart = await chartOf(manifests, 'cm', ...flags);
      const { 'Namespace/123': namespace, ...plain } = objectsByName(
        await manifests('cm', '-n123', ...flags),
      );
      const rendered = objectsByName(await runHelm('template', chart, '-n', '123'));
      expect([namespace.kind, Object.keys(rendered).sort()]).toEqual([
        'Namespace',
        Object.keys(plain).sort(),
      ]);
      const empty = (_key, value) =>
        value && typeof value === 'object' && Object.keys(value).length === 0 ? undefined : value;
      expect(rendered).toMatchObject(JSON.parse(JSON.stringify(plain, empty)));
    });

    it('install an index that runs, take values, and upgrade', async () => {
      const release = ['index', await chartOf(indexManifests, 'cm', '--aggregated'), '-n', 'charted'];
      const values = scratchFile(
        JSON.stringify({
          storageSize: '2Gi',
          fsGroup: 1_000_650_000,
          tolerations: [{ operator: 'Exists' }],
          imagePullSecrets: [{ name: 'pull' }],
          registration: false,
        }),
      );
      await plane.create('/api/v1/namespaces', {
        metadata: { name: 'charted', labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } },
      });
      await runHelm('install', ...release, '-f', values);
      await expect
        .poll(() => podsIn('charted'))
        .toMatchObject([
          {
            spec: {
              securityContext: { fsGroup: 1_000_650_000 },
              tolerations: [{ operator: 'Exists' }],
              imagePullSecrets: [{ name: 'pull' }],
            },
          },
        ]);
      const [{ spec: claim }] = (await plane.get('/api/v1/namespaces/charted/persistentvolumeclaims')).items;
      expect([claim.storageClassName, claim.resources.requests]).toEqual([undefined, { storage: '2Gi' }]);
      const index = await running('charted');
      expect(await index.sees(as('guest'))).toEqual(['home/a/one']);

      const service = '/apis/apiregistration.k8s.io/v1/apiservices/v1alpha1.search.kube-usher.dev';
      const upgrade = () =>
        runHelm('upgrade', ...release, '-f', values, '--set=registration=true,fsGroup=null');
      await upgrade();
      const bundle = btoa(await index.authority());
      await expect.poll(async () => (await plane.get(service)).spec.caBundle).toBe(bundle);
      await index.stop();
      await upgrade();
      expect([(await plane.get(service)).spec.caBundle, btoa(await index.authority())]).toEqual([
        bundle,
        bundle,
      ]);
      await expect
        .poll(async () => (await podsIn('charted')).map(({ spec }) => spec.securityContext.fsGroup))
        .toEqual([undefined]);
      await runHelm('uninstall', 'index', '-n', 'charted');
      expect((await plane.send('GET', service)).status).toBe(404);
    });

    it('install a collector', async () => {
      const chart = await chartOf(collectorManifests, 'cm', 'widgets.example.com');
      await runHelm('install', 'collector', chart, '-n', 'far', '--create-namespace');
      expect(await ownRights(plane, accountOf(COLLECTOR, 'far'), 'a')).toEqual(COLLECTING.toSorted());
    });
  });
});
