import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { issueCa } from '../../src/certificates/issue.js';
import { describeWithCluster, helm } from '../support/cluster-suite.js';
import { removeClusterWideObjects } from '../support/installed.js';
import { customKind, rulesText } from '../support/kinds.js';
import { cli, run, scratch, scratchFile, succeed } from '../support/processes.js';

const objectsIn = (text) => parseAllDocuments(text).map((document) => document.toJS());
const byName = (objects) =>
  Object.fromEntries(objects.map((object) => [`${object.kind}/${object.metadata.name}`, object]));

describeWithCluster('other ways to install', (plane) => {
  afterEach(() => removeClusterWideObjects(plane));

  test('the kustomization applies', async () => {
    expect(await succeed(plane.kubectl(['apply', '-k', 'manifests']))).toMatch(
      /deployment.apps\/kube-usher created[^]*zz-kube-usher created/,
    );
    await succeed(plane.kubectl(['delete', '-k', 'manifests', '--wait=false']));
  });

  test.runIf(helm)("Helm installs the chart with its values, and users' text stays text", async () => {
    const rules = `--rules=${scratchFile(rulesText({ setOnce: { fields: ['spec["{{ fail 1 }}"]'], message: '{{{ .Values.image }} `' } }))}`;
    const chart = scratch();
    await succeed(cli(['manifests', rules, '--image=example.com/usher:1', `--helm=${chart}`]));
    await succeed(run(helm, ['lint', '--strict', chart]));
    const values = [
      '--set=replicas=3',
      '--set=nodeSelector.pool=system',
      '--set=resources.requests.cpu=1',
      '--set=tolerations[0].operator=Exists',
    ];
    await succeed(
      run(helm, ['install', 'usher', chart, '-n', '123', '--create-namespace', ...values], {
        env: plane.env,
      }),
    );

    expect((await plane.get('/apis/apps/v1/namespaces/123/deployments/kube-usher')).spec).toMatchObject({
      replicas: 3,
      template: {
        spec: {
          nodeSelector: { pool: 'system' },
          tolerations: [{ operator: 'Exists' }],
          containers: [{ image: 'example.com/usher:1', resources: { requests: { cpu: '1' } } }],
        },
      },
    });
    const plain = byName(
      objectsIn(await succeed(cli(['manifests', rules, '--image=example.com/usher:1', '-n', '123']))),
    );
    const installed = byName(objectsIn(await succeed(run(helm, ['template', chart, '-n', '123']))));
    expect({ ...installed, 'Namespace/123': plain['Namespace/123'] }).toMatchObject(plain);

    const again = scratch();
    await succeed(cli(['manifests', rules, '--image=example.com/usher:1', `--helm=${again}`]));
    expect(readFileSync(join(again, 'templates/workload.yaml'), 'utf8')).toBe(
      readFileSync(join(chart, 'templates/workload.yaml'), 'utf8'),
    );
    await succeed(run(helm, ['uninstall', 'usher', '-n', '123'], { env: plane.env }));
  });

  test('with cert-manager the server mounts its certificate and may write nothing', async () => {
    const { pem, key } = await issueCa({ ca: 60_000 });
    await plane.define(customKind('cert-manager.io', 'Issuer'), customKind('cert-manager.io', 'Certificate'));
    const text = await succeed(
      cli([
        'manifests',
        '--preset=kyma',
        '--cert-manager',
        '-n',
        'managed',
        `--client-ca=${scratchFile(key + pem)}`,
      ]),
    );
    await plane.apply(text);

    const objects = byName(objectsIn(text));
    const { containers, volumes } = objects['Deployment/kube-usher'].spec.template.spec;
    expect(volumes[1].secret.secretName).toBe(objects['Certificate/kube-usher'].spec.secretName);
    // With no fsGroup, only the bit for others lets a user who is not root read it.
    expect(volumes[1].secret.defaultMode).toBe(0o444);
    expect(containers[0].args.slice(-2)).toEqual([
      `--cert-dir=${containers[0].volumeMounts[1].mountPath}`,
      '--client-ca=/etc/kube-usher/client-ca.crt',
    ]);
    expect(objects['MutatingWebhookConfiguration/zz-kube-usher'].metadata.annotations).toEqual({
      'admissions.enforcer/disabled': 'true',
      'cert-manager.io/inject-ca-from': 'managed/kube-usher',
    });
    expect(objects['ConfigMap/kube-usher-rules'].data['client-ca.crt']).toBe(pem);
    expect(text).not.toMatch(/patch|PRIVATE KEY/);
  });
});

test.each([
  [['--url=https://127.0.0.1:8443'], '--url and --ca-file go together'],
  [['--url=http://127.0.0.1', '--ca-file=x'], 'https URL'],
  [['--url=https://127.0.0.1', '--ca-file=package.json'], 'holds no PEM certificate'],
  [['--namespace=kube-system'], 'Choose a new one'],
  [['--port=443'], 'from 1024 to 65535'],
  [['--port=8080'], '--port and --metrics-port must differ'],
  [['--pod-label=app.kubernetes.io/name=other'], 'The install uses app.kubernetes.io/name'],
  [['--pod-label=pod-template-hash=1'], 'The install uses pod-template-hash'],
  [['--pod-annotation=kube-usher.dev/rules-hash=1'], 'The install uses kube-usher.dev/rules-hash'],
  [['--pod-label=team'], 'KEY=VALUE'],
  [['--pod-label=team=a b'], "A label's value is"],
  [['--host-network', '--url=https://127.0.0.1'], 'cannot be used with'],
])('manifests %j is refused', async (args, message) => {
  expect(await cli(['manifests', ...args])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});
