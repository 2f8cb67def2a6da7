import { afterAll, beforeAll, expect, test } from 'vitest';
import { HARD_VALUES, listOf, reviewWithData } from '../support/hard-bodies.js';
import { rulesText } from '../support/kinds.js';
import { scratchFile, startServer } from '../support/processes.js';

const MiB = 2 ** 20;

// All cases share one server. Its heap matches the pod's memory limit, and its rules read every value.
let server;
beforeAll(async () => {
  const rules = rulesText(
    { setOnce: { fields: ['spec.data'] } },
    { copyToLabels: { fields: [{ field: 'spec.data[*]', label: 'each.example.com/' }] } },
  );
  server = await startServer([`--rules=${scratchFile(rules)}`], {
    env: { NODE_OPTIONS: '--max-old-space-size=256' },
  });
});
afterAll(() => server.stop());

test.each(Object.keys(HARD_VALUES))('an update of a full object of %s is evaluated', async (name) => {
  const data = HARD_VALUES[name]();
  expect((await server.post('/validate', reviewWithData(data, data))).json.response.allowed).toBe(true);
});

test.each([
  ['empty maps', () => listOf('{}', 4_000_000)],
  ['maps keyed by a number', () => listOf('{"34":0}', 900_000)],
  ['maps keyed by an escaped number', () => listOf('{"\\u00334":0}', 900_000)],
  ['zeros', () => listOf('0', 15_000_000)],
  ['characters', () => `["€${'x'.repeat(39 * MiB)}"]`],
])('more %s than could be stored are refused if a rule reads them', async (_name, make) => {
  const body = reviewWithData(make());
  expect(await server.post('/mutate', body)).toMatchObject({
    status: 400,
    text: 'it could take more than 192 MiB of memory to read\n',
  });
  expect((await server.post('/validate', body)).json.response.allowed).toBe(true);
});

test('the longest list that is read can be turned into labels', async () => {
  const { json } = await server.post('/mutate', reviewWithData(listOf('1', 3_100_000)));
  expect(json.response.status.message).toContain('has 3100000 elements');
});
