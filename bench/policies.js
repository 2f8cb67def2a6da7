import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { MUTATING_POLICY_FLAGS } from '../test/support/control-plane.js';
import { builtIn, rulesText, widgets } from '../test/support/kinds.js';
import { until } from '../test/support/processes.js';
import { controlPlane, FIELDS, LABEL_RULE, round, rulesFlag, SPEC, usher } from './harness.js';
import { asList, confined, mediansInRotation, registrationFor } from './modes.js';
import { CONTAINER_DEFAULTS_BY_HAND, LABELS_BY_HAND, policyByHand } from './policies-by-hand.js';

const recipe = (file) =>
  parse(readFileSync(new URL(`../examples/container-defaults/${file}`, import.meta.url), 'utf8'));
const pod = (file) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: {},
  spec: recipe(file).spec.template.spec,
});
/** The recipe gives requests to a Pod, and not to the template that it comes from. */
const conformingPod = pod('output.yaml');
conformingPod.spec.containers[0].resources = { requests: { cpu: '100m', memory: '128Mi' } };
const labels = Object.fromEntries(FIELDS.map((field) => [`example.com/spec.${field}`, SPEC[field]]));

const CASES = {
  'four labels': {
    // The values are valid labels, so `safe` needs no hash.
    rule: { copyToLabels: { ...LABEL_RULE.copyToLabels, encoding: 'safe' } },
    byHand: policyByHand(widgets.match, LABELS_BY_HAND),
    path: (namespace) => widgets.path('', namespace),
    objects: { bare: widgets.object('', SPEC), conforming: widgets.object('', SPEC, { labels }) },
    ruled: ({ metadata }) => metadata.labels,
  },
  'container defaults': {
    rule: recipe('rules.yaml').rules[0],
    byHand: policyByHand(builtIn.pods, CONTAINER_DEFAULTS_BY_HAND),
    path: (namespace) => `/api/v1/namespaces/${namespace}/pods`,
    objects: { bare: pod('input.yaml'), conforming: conformingPod },
    ruled: ({ spec }) =>
      [spec, ...spec.containers].map(({ resources, securityContext }) => ({ resources, securityContext })),
  },
};

/** Each series is a namespace, named after the setup that handles its writes, and the object to create there. */
const SERIES = [
  ['nothing', 'conforming'],
  ['webhook', 'conforming'],
  ['all', 'conforming'],
  ['by-hand', 'bare'],
  ['all', 'bare'],
  ['webhook', 'bare'],
];

async function measure(plane, { path, objects, ruled }) {
  const named = (object, name) => ({ ...object, metadata: { ...object.metadata, name } });
  // A policy answers 503 until the API server has the OpenAPI of a new kind.
  await until(
    async () => (await plane.send('POST', path('by-hand'), named(objects.bare, 'probe'))).status !== 503,
  );
  const expected = ruled(await plane.create(path('nothing'), named(objects.conforming, 'expected')));
  return mediansInRotation(SERIES, async ([namespace, form], index) => {
    const stored = await plane.create(path(namespace), named(objects[form], `${form}-${index}`));
    return () => assert.deepEqual(ruled(stored), expected);
  });
}

export default async function policies() {
  const plane = await controlPlane(MUTATING_POLICY_FLAGS);
  await plane.define(widgets);
  for (const namespace of new Set(SERIES.map(([name]) => name))) {
    await plane.createNamespace(namespace);
    await plane.create(`/api/v1/namespaces/${namespace}/serviceaccounts`, { metadata: { name: 'default' } });
  }
  const rules = Object.values(CASES).map(({ rule }) => rule);
  const server = await usher([rulesFlag(...rules)]);
  await plane.apply(
    asList([
      ...['webhook', 'all'].flatMap((mode) =>
        confined(registrationFor(server, rulesText(...rules), mode), mode),
      ),
      ...confined(
        Object.values(CASES).flatMap(({ byHand }) => byHand),
        'by-hand',
      ),
    ]),
  );
  await Promise.all([plane.admissionSettled(), plane.policiesSettled()]);

  const rows = {};
  for (const [name, subject] of Object.entries(CASES)) {
    const [nothing, conformingWebhook, conformingAll, byHand, all, webhook] = await measure(plane, subject);
    const row = (ms, against) => ({ 'create ms': round(ms), ratio: round(ms / against) });
    Object.assign(rows, {
      [`${name}, conforming: no webhook`]: row(nothing, nothing),
      [`${name}, conforming: webhook`]: row(conformingWebhook, nothing),
      [`${name}, conforming: all`]: row(conformingAll, nothing),
      [`${name}, to change: policy by hand`]: row(byHand, byHand),
      [`${name}, to change: all`]: row(all, byHand),
      [`${name}, to change: webhook`]: row(webhook, byHand),
    });
  }
  await Promise.all([server.stop(), plane.stop()]);
  return rows;
}
