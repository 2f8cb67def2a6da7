import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { MUTATING_POLICY_FLAGS } from '../test/support/control-plane.js';
import { cli, scratchFile, succeed } from '../test/support/processes.js';
import { controlPlane, load, median, timed, usher } from './harness.js';
import { recorder } from './index-server.js';
import { asList, confined, mediansInRotation, registrationFor } from './modes.js';
import { CONTAINERS, podReview } from './pod-review.js';

const RULES = fileURLToPath(new URL('platform-rules.yaml', import.meta.url));
const SHORT_RULES = fileURLToPath(new URL('../examples/platform/rules.yaml', import.meta.url));
const MODE_FLAGS = { webhook: [], all: ['--in-process=all', '--kube-version=1.34'] };
/** Each is a namespace, named after the registration that handles its writes. */
const SETUPS = ['no-conditions', 'webhook', 'all'];

const template = { metadata: { labels: { app: 'shop' } }, spec: { containers: CONTAINERS } };
const KINDS = {
  'a Pod': {
    path: (namespace) => `/api/v1/namespaces/${namespace}/pods`,
    object: template,
    podOf: (pod) => pod,
  },
  'a Deployment': {
    path: (namespace) => `/apis/apps/v1/namespaces/${namespace}/deployments`,
    object: { spec: { selector: { matchLabels: { app: 'shop' } }, template } },
    podOf: ({ spec }) => spec.template,
  },
};

/** The same rules in the short form of examples/platform, which also does more: its size, and the time of a Pod's review. */
async function compareForms(record) {
  for (const [mode, flags] of Object.entries(MODE_FLAGS)) {
    const text = await succeed(cli(['manifests', `--rules=${SHORT_RULES}`, '--only=registration', ...flags]));
    record(`the short form, ${mode}: size`, Buffer.byteLength(text) / 1000, 'kB');
  }
  const namespace = {
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name: 'shop', labels: { team: 'shop' } },
  };
  const objects = `--objects=${scratchFile(JSON.stringify(namespace))}`;
  const forms = [];
  for (const [name, rules] of Object.entries({ long: RULES, short: SHORT_RULES }))
    forms.push({ name, server: await usher([`--rules=${rules}`, objects]), rates: [] });
  const body = podReview(CONTAINERS);
  for (const { server } of forms) {
    assert.match(atob((await server.post(body)).json.response.patch), /mirror-pull/);
    await load(server, body, 10);
  }
  for (let turn = 0; turn < 21; turn++)
    for (const { server, rates } of forms) rates.push((await load(server, body, 1)).rate);
  for (const { name, server, rates } of forms) {
    record(`the ${name} form: a Pod's reviews`, median(rates), 'a second');
    await server.stop();
  }
}

/** The size of a realistic rule set's registration, and what it costs a write that needs a change. */
export default async function platform() {
  const { rows, record } = recorder();
  const plane = await controlPlane(MUTATING_POLICY_FLAGS);
  for (const [mode, flags] of Object.entries(MODE_FLAGS)) {
    const text = await succeed(cli(['manifests', `--rules=${RULES}`, '--only=registration', ...flags]));
    record(`${mode}: size`, Buffer.byteLength(text) / 1000, 'kB');
    record(`${mode}: longest line`, Math.max(...text.split('\n').map(({ length }) => length)), 'characters');
    record(`${mode}: kubectl apply`, (await timed(() => plane.apply(text, '--server-side'))) / 1000, 's');
    await Promise.all([plane.unregister(), plane.removePolicies()]);
  }

  for (const name of SETUPS) {
    await plane.create('/api/v1/namespaces', { metadata: { name, labels: { team: 'shop' } } });
    await plane.create(`/api/v1/namespaces/${name}/serviceaccounts`, { metadata: { name: 'default' } });
  }
  const server = await usher([`--rules=${RULES}`, '--cluster'], { env: plane.env });
  const registration = (mode) => registrationFor(server, readFileSync(RULES, 'utf8'), mode);
  const unconditional = confined(registration('webhook'), 'no-conditions');
  for (const webhook of unconditional.flatMap(({ webhooks }) => webhooks)) delete webhook.matchConditions;
  const conditional = Object.keys(MODE_FLAGS).flatMap((mode) => confined(registration(mode), mode));
  await plane.apply(asList([...unconditional, ...conditional]), '--server-side');
  await Promise.all([plane.admissionSettled(), plane.policiesSettled()]);

  for (const [name, { path, object, podOf }] of Object.entries(KINDS)) {
    const [bare, webhook, all] = await mediansInRotation(SETUPS, async (namespace, index) => {
      const metadata = { ...object.metadata, name: `shop-${index}` };
      const pod = podOf(await plane.create(path(namespace), { ...object, metadata }));
      return () =>
        assert.deepEqual(
          [
            pod.metadata.labels.team,
            ...pod.spec.containers.map(({ securityContext }) => securityContext.privileged),
          ],
          ['shop', false, false, false],
        );
    });
    record(`${name}: the webhook with its conditions deleted`, bare, 'ms');
    record(`${name}: the webhook`, webhook, 'ms');
    record(`${name}: all`, all, 'ms');
  }
  await Promise.all([server.stop(), plane.stop()]);
  await compareForms(record);
  return rows;
}
