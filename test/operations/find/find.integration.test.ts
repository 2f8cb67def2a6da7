import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import net from 'node:net';
import { delimiter } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { describeWithCluster, programs } from '../../support/cluster-suite.js';
import { startControlPlane } from '../../support/control-plane.js';
import { customKind, rulesText, widgets } from '../../support/kinds.js';
import { cli, scratchFile, succeed } from '../../support/processes.js';

const routes = customKind('gateway.networking.k8s.io', 'HTTPRoute');
const apps = customKind('argoproj.io', 'Application', { versions: { v1alpha1: {} } });
const ODD = 'a,b=c (d) & é';

async function createForThisTest(plane, object, namespace) {
  await plane.create(widgets.path('', namespace), object);
  onTestFinished(() => plane.must('DELETE', widgets.path(object.metadata.name, namespace)));
}

describeWithCluster('find, in two clusters', (east) => {
  let west;
  let files;
  const find = (args, more = []) =>
    cli(['find', ...args], { env: { KUBECONFIG: [...files, ...more].join(delimiter) } });

  beforeAll(async () => {
    west = await startControlPlane(programs);
    files = [east.kubeconfigFor(east.tokens.admin, 'east'), west.kubeconfigFor(west.tokens.admin, 'west')];
    // The clusters encode differently, so each must be asked with its own rules.
    for (const [plane, encoding] of [
      [east, 'safe'],
      [west, 'sha224'],
    ]) {
      await plane.define(widgets, routes, apps);
      await plane.createNamespace('team');
      const flags = [
        scratchFile(rulesText({ copyToLabels: { encoding, fields: ['spec.size'] } })),
        'examples/gateway-routes/rules.yaml',
        'examples/argocd-destinations/rules.yaml',
      ].map((file) => `--rules=${file}`);
      await plane.apply(await succeed(cli(['manifests', '--only=workload', ...flags])));
      for (const [name, size, namespace] of [['a', ODD], ['b', 's'], ['c', ODD, 'team'], ['unset']]) {
        await plane.create(widgets.path('', namespace), widgets.object(name, { size, colour: name }));
      }
      await plane.apply(
        ['gateway-routes', 'argocd-destinations']
          .map((recipe) => readFileSync(`examples/${recipe}/input.yaml`, 'utf8'))
          .join('---\n'),
      );
      await succeed(plane.cli(['backfill', '--apply']));
    }
  });
  afterAll(() => west?.stop());

  test.each([
    [['widgets', `spec.size=${ODD}`], ['a']],
    [
      ['wg', `spec.size=${ODD}`, '-A'],
      ['a', 'c'],
    ],
    [['Widget.example.com', `spec.size=${ODD}`, '-n', 'team'], ['c']],
    [['widgets', 'spec.size='], ['unset']],
    [['widgets', 'spec.size==s'], ['b']],
    [['widgets', 'spec.size=none'], []],
    [['widgets', `spec.size=${ODD}`, 'spec.colour=c', '-A'], ['c']],
    [['httproutes', 'spec.parentRefs[*].name=edge'], ['shop']],
    [['httproutes', 'spec.parentRefs[name=edge].name=edge'], ['shop']],
    [['httproutes', 'spec.parentRefs[name=other].name=edge'], []],
    [['httproutes', 'spec.parentRefs[*].name=edge', 'spec.parentRefs[name="a=]"].name='], ['shop']],
    [['applications', 'spec.destination.server=https://kubernetes.default.svc'], ['shop']],
  ])('%j finds %j', async (args, names) => {
    const { code, stdout, stderr } = await find([...args, '-oname']);
    expect([code, stdout.match(/(?<=\/).*/g) ?? []]).toEqual([0, names]);
    expect(stderr).not.toContain('backfill');
  });

  test.each([
    [
      ['widgets', 'spec.sise=s'],
      'no rule labels spec.sise of widgets.example.com; did you mean "spec.size"?',
    ],
    [['pods', 'spec.nodeName=a'], 'add a copyToLabels rule'],
    [['wigets', 'spec.size=s'], 'the cluster has no resource "wigets"; did you mean "widgets"?'],
    [['widgets', 'spec.size'], 'is not PATH=VALUE'],
    [['widgets', 'spec.size!=s'], 'only for equality'],
    [['machines', 'spec.clusterName=', '--preset=cluster-api', '--print-selector'], 'its label is kept'],
    [['widgets', 'spec.size=s', '--context=wets'], 'did you mean "west"?'],
    [['widgets', 'spec.size=s', 'spec.colour=b', '--print-selector'], 'no selector can express it'],
  ])('%j is refused', async (args, message) => {
    expect(await find(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  });

  test('--print-selector works for kubectl, and needs no cluster when rules are given', async () => {
    const selector = await succeed(find(['wg', `spec.size=${ODD}`, '--print-selector']));
    expect(await succeed(east.kubectl(['get', 'widgets', '-oname', '-l', selector.trim()]))).toBe(
      'widget.example.com/a\n',
    );
    expect(
      await succeed(
        cli(['find', 'machines', 'spec.clusterName=prod', '--preset=cluster-api', '--print-selector']),
      ),
    ).toBe('cluster.x-k8s.io/cluster-name=prod\n');
  });

  test('results name their cluster, and JSON carries whole objects', async () => {
    const { items } = JSON.parse(await succeed(find(['widgets', 'spec.size=s', '--all-contexts', '-ojson'])));
    expect(items).toEqual([
      { cluster: 'east', object: await east.get(widgets.path('b')) },
      { cluster: 'west', object: await west.get(widgets.path('b')) },
    ]);
  });

  test('RBAC decides what is seen in each cluster', async () => {
    await succeed(west.kubectl(['create', 'role', 'reader', '--verb=list', '--resource=widgets']));
    await succeed(west.kubectl(['create', 'rolebinding', 'reader', '--role=reader', '--user=dev']));
    expect(
      await find(['widgets', 'spec.size=s', '--context=east', '--context=west', '--as=dev']),
    ).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(/^CLUSTER .*\nwest +default +b .*\n$/),
      stderr: expect.stringMatching(/^error: east: .*User "dev" cannot list/),
    });
  });

  test('a silent cluster is reported and does not hide the others', async () => {
    const silent = net.createServer((socket) => socket.on('error', () => {}));
    await once(silent.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void silent.close());
    const config = readFileSync(east.kubeconfigFor('token', 'silent'), 'utf8').replace(
      east.url,
      `https://127.0.0.1:${silent.address().port}`,
    );
    const { code, stdout, stderr } = await find(
      ['widgets', 'spec.size=s', '--all-contexts', '--request-timeout=4s', '-oname'],
      [scratchFile(config)],
    );
    expect([code, stdout.trim().split('\n').sort()]).toEqual([
      2,
      ['east\twidgets.example.com/b', 'west\twidgets.example.com/b'],
    ]);
    expect(stderr).toMatch(/^error: silent: cannot reach .*no answer within 4 s/);
  });

  test('a match where no rule applies draws a warning', async () => {
    await createForThisTest(east, widgets.object('system', { size: 'xl' }), 'kube-system');
    expect((await find(['widgets', 'spec.size=xl', '-A'])).stderr).toContain(
      'kube-system/system matches too',
    );
  });

  test('a wrong label is not believed, and objects that await backfill draw a warning', async () => {
    await createForThisTest(east, widgets.object('liar', { size: 'm' }, { labels: { 'spec.size': 's' } }));
    await createForThisTest(west, widgets.object('unlabelled', { size: 's' }));
    for (const context of ['east', 'west']) {
      expect(await find(['widgets', 'spec.size=s', '-oname', `--context=${context}`])).toMatchObject({
        code: 0,
        stdout: 'widgets.example.com/b\n',
        stderr: expect.stringContaining('run kube-usher backfill --apply'),
      });
    }
  });
});
