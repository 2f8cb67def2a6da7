import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { PRESET_NAMES } from '../src/engine/presets.js';
import { loadRules, preset, review } from '../src/index.js';
import { patched, sha } from './support/admit.js';
import { cli, startServer } from './support/processes.js';

const immutable = (value) => ({
  code: 422,
  reason: 'Invalid',
  message: `ClusterResourceSetBinding.addons.cluster.x-k8s.io "addons" is invalid: spec.clusterName: Invalid value: ${value}: field is immutable`,
  details: { causes: [{ reason: 'FieldValueInvalid', field: 'spec.clusterName' }] },
});
const wordpress = `mp-123wordpress-${sha('5f0d7c2e', 8)}`;

const stories = {
  'plan-create': {
    object: {
      metadata: {
        labels: {
          'service-catalog.k8s.io/spec.clusterServiceBrokerName': 'helm-broker',
          'service-catalog.k8s.io/spec.clusterServiceClassRef.name': 'redis',
          'service-catalog.k8s.io/spec.externalID': 'a6078798',
          'service-catalog.k8s.io/spec.externalName': `Small-1-GB-${sha('Small (1 GB)', 16)}`,
        },
      },
    },
  },
  'application-create': {
    object: {
      metadata: {
        name: wordpress,
        annotations: { 'kube-usher.dev/original-name': '-123wordpress' },
        labels: { 'kube-usher.dev/application-id': '5f0d7c2e' },
      },
    },
  },
  'application-server-side-apply': {
    status: { code: 403, reason: 'Forbidden', message: expect.stringContaining(`use "${wordpress}"`) },
  },
  'claim-create': { object: { spec: { classSelector: { matchLabels: { default: 'true' } } } } },
  'binding-create': {
    object: {
      metadata: { labels: { 'cluster.x-k8s.io/cluster-name': 'prod' } },
      spec: { clusterName: 'prod' },
    },
  },
  'binding-change-cluster': { status: immutable('"staging"') },
  'binding-remove-cluster': { status: immutable('null') },
};

let server;
beforeAll(async () => void (server = await startServer()));
afterAll(() => server.stop());

const ways = {
  engine: async (file) =>
    (await review(loadRules(PRESET_NAMES.map(preset)), readFileSync(file, 'utf8'))).response,
  async https(file) {
    const body = JSON.parse(readFileSync(file, 'utf8'));
    const { response } = (await server.post('/mutate', body)).json;
    if (!response.allowed) return response;
    body.request.object = patched(body.request.object, response);
    const validation = (await server.post('/validate', body)).json.response;
    expect(validation).not.toHaveProperty('patch');
    return validation.allowed ? response : validation;
  },
  async command(file) {
    const { code, stdout } = await cli(['review', file]);
    const { response } = JSON.parse(stdout);
    expect(code).toBe(response.allowed ? 0 : 1);
    return response;
  },
};

test('every sample review has a story', () => {
  expect(readdirSync('examples/reviews').sort()).toEqual(
    Object.keys(stories)
      .map((name) => `${name}.json`)
      .sort(),
  );
});

describe.each(Object.entries(ways))('through the %s', (_way, answer) => {
  test.each(Object.entries(stories))('%s', async (name, { object, status }) => {
    const file = `examples/reviews/${name}.json`;
    const { request } = JSON.parse(readFileSync(file, 'utf8'));
    const response = await answer(file);
    expect(response).toMatchObject({
      uid: request.uid,
      allowed: !status,
      ...(status ? { status } : { patchType: 'JSONPatch' }),
    });
    if (object) expect(patched(request.object, response)).toMatchObject(object);
    else expect(response).not.toHaveProperty('patch');
  });
});

test('review looks classes up in --objects', async () => {
  const file = 'examples/reviews/claim-create.json';
  const { response } = JSON.parse((await cli(['review', file, '--objects=examples/classes.yaml'])).stdout);
  expect(patched(JSON.parse(readFileSync(file, 'utf8')).request.object, response).spec).toEqual({
    engineVersion: '5.7',
    classSelector: { matchLabels: { tier: 'gold' } },
    classRef: {
      apiVersion: 'database.aws.crossplane.io/v1beta1',
      kind: 'RDSInstanceClass',
      name: 'gold-aws',
    },
  });
});

test.each(readdirSync('examples').filter((name) => existsSync(`examples/${name}/output.yaml`)))(
  'the recipe %s gives its output.yaml',
  async (recipe) => {
    const cwd = `examples/${recipe}`;
    const objects = readdirSync(cwd).includes('objects.yaml') ? ['--objects=objects.yaml'] : [];
    const result = await cli(['mutate', '--rules=rules.yaml', 'input.yaml', ...objects], { cwd });
    expect(result).toMatchObject({ code: 0, stdout: readFileSync(`${cwd}/output.yaml`, 'utf8') });
    expect(result.stdout).not.toBe(readFileSync(`${cwd}/input.yaml`, 'utf8'));
  },
);

test('the example alerts use only metrics that exist', () => {
  const source = ['telemetry', 'webhook']
    .map((folder) => readFileSync(`src/${folder}/metrics.ts`, 'utf8'))
    .join('');
  const used = readFileSync('examples/alerts.yaml', 'utf8').match(/kube_usher_\w+/g);
  for (const name of used) expect(source).toContain(`'${name.replace(/_bucket$/, '')}'`);
});
