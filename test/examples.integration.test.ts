import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { testStories } from './examples-fixtures.js';
import { patched } from './support/admit.js';
import { cli, startServer } from './support/processes.js';

let server;
beforeAll(async () => void (server = await startServer()));
afterAll(() => server.stop());

const ways = {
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

describe.each(Object.entries(ways))('through the %s', (_way, answer) => testStories(answer));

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
