import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeWithMutatingPolicies } from './support/in-process-install.js';
import { kindTables } from './support/kind-tables.js';
import { cli, scratch, succeed } from './support/processes.js';
import { DEFAULT_KUBERNETES_VERSION } from './support/programs.js';

// `npm run generate` rewrites these files.

test.each(['workload', 'registration'])('manifests/%s.yaml is current', async (part) => {
  await expect(await succeed(cli(['manifests', `--only=${part}`]))).toMatchFileSnapshot(
    `../manifests/${part}.yaml`,
  );
});

test('manifests/controller/install.yaml is current', async () => {
  await expect(await succeed(cli(['manifests', 'controller']))).toMatchFileSnapshot(
    '../manifests/controller/install.yaml',
  );
});

test('manifests/controller/chart is current', async () => {
  const folder = scratch();
  await succeed(cli(['manifests', 'controller', `--helm=${folder}`]));
  for (const name of readdirSync(folder, { recursive: true }).filter((each) => each.endsWith('.yaml')))
    await expect(readFileSync(join(folder, name), 'utf8')).toMatchFileSnapshot(
      `../manifests/controller/chart/${name}`,
    );
});

describeWithMutatingPolicies('the tables of built-in kinds', (plane) => {
  test('are those of the API server', async ({ skip }) => {
    const { minor } = await plane.get('/version');
    skip(minor !== DEFAULT_KUBERNETES_VERSION.split('.')[1], 'they are made from another release');
    for (const [name, text] of Object.entries(await kindTables(plane)))
      await expect(text).toMatchFileSnapshot(`../src/kubernetes/tables/${name}.json`);
  });
});
