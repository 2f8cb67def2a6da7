import { expect, test } from 'vitest';
import { indexManifests, objectsByName } from '../../support/installed-index.js';
import { cli, succeed } from '../../support/processes.js';

test.each([
  ['index', "missing required argument 'resource'"],
  ['index secrets', 'Secrets cannot be indexed'],
  ['collector secrets', 'Secrets cannot be indexed'],
  ['index pods --rules=rules.yaml', "unknown option '--rules"],
  ['collector pods --image=a', "unknown option '--image"],
  ['--image=a index pods', 'put --image after "manifests index"'],
  ['indx pods', 'too many arguments'],
  ['index pods -n kube-system', 'Choose a new one'],
  ['index pods --home=$(KUBE_USHER_DB)', 'Give a name such as hub'],
  ['index pods --retain=soon', 'Give 0, or a duration'],
  ['index pods --db-secret=a/b', 'Give its name alone'],
  ['index pods --storage-size=10', 'Give a size'],
  ['index pods --db-secret=db --storage-size=1Gi', 'cannot be used with'],
  ['index pods --aggregated --client-ca=ca.crt', 'cannot be used with'],
  ['index pods --helm=chart -n other', 'cannot be used with'],
  ['index pods --only=registration', 'only with --aggregated'],
  ['index pods --port=8081', 'must differ'],
  ['collector pods --user=', 'Give a user who logs in'],
])('manifests %s is refused', async (args, message) => {
  expect(await cli(['manifests', ...args.split(' ')])).toMatchObject({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test.each([
  ['index pods --aggregated', '--aggregated needs --serve'],
  ['index pods --own-cluster=', '--own-cluster is empty'],
  ['search --aggregated --token-file=token', 'cannot be used with'],
  ['search --aggregated --db=other.db', 'cannot be used with'],
])('%s is refused', async (args, message) => {
  expect(await cli(args.split(' '))).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test('flags that manifests has too reach the subcommand, before or after its resources', async () => {
  const objects = objectsByName(await indexManifests('-n', 'other', 'pods', '--port', '9444', 'ing'));
  const { metadata, spec } = objects['StatefulSet/kube-usher-index'];
  expect([metadata.namespace, spec.template.spec.containers[0]]).toMatchObject([
    'other',
    { image: 'example.com/usher:1', ports: [{ containerPort: 9444 }, { containerPort: 8081 }] },
  ]);
});

test("a value that is also a subcommand's name still gives the webhook's install", async () => {
  const objects = objectsByName(await succeed(cli(['manifests', '--preset=kyma', '-n', 'index'])));
  expect(objects['Deployment/kube-usher'].metadata.namespace).toBe('index');
});

test("--retain, --home and --change-home become the pod's arguments", async () => {
  const objects = objectsByName(await indexManifests('pods', '--retain=7d', '--home=hub', '--change-home'));
  expect(objects['StatefulSet/kube-usher-index'].spec.template.spec.containers[0].args).toEqual(
    expect.arrayContaining(['--retain=7d', '--own-cluster=hub', '--home=hub', '--change-home']),
  );
});
