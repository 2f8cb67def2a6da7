import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startServer } from '../support/processes.js';
import { damaged, seeded } from './fuzz-fixtures.js';

let server;
beforeAll(async () => void (server = await startServer(['--objects=examples/classes.yaml'])));
afterAll(() => server.stop());

test('no damaged review gets a 5xx', async () => {
  const samples = [
    'plan-create',
    'application-server-side-apply',
    'claim-create',
    'binding-create',
    'binding-change-cluster',
  ].map((name) => readFileSync(`examples/reviews/${name}.json`, 'utf8'));
  const body = fc.oneof(
    ...samples.map((sample) => damaged(JSON.parse(sample))),
    fc.uint8Array().map(Buffer.from),
    fc.nat(1000).map((length) => samples[0].slice(0, length)),
  );
  const statuses = new Set();
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom('/mutate', '/validate', '/mutate?timeout=%zz'),
      body,
      async (path, sent) => {
        const { status } = await server.post(path, sent);
        statuses.add(status);
        expect([200, 400]).toContain(status);
      },
    ),
    seeded(2500),
  );
  expect(statuses.size).toBe(2);
});
