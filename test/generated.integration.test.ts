import { expect, test } from 'vitest';
import { cli, succeed } from './support/processes.js';

// `npm run generate` rewrites these files.

test.each(['workload', 'registration'])('manifests/%s.yaml is current', async (part) => {
  await expect(await succeed(cli(['manifests', `--only=${part}`]))).toMatchFileSnapshot(
    `../manifests/${part}.yaml`,
  );
});
