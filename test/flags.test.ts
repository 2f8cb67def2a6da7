import { expect, test } from 'vitest';
import { rulesText } from './support/kinds.js';
import { cli } from './support/processes.js';

test.each([
  [['check', '--context=prod'], 'the cluster options need --cluster'],
  [['serve', '--kubeconfig=prod.yaml'], 'the cluster options need --cluster'],
  [['manifests', '--image='], 'Give an image'],
  [['mutate', '--rules=-', '--check', '-'], '"-" is given twice'],
])('%j would do less than it says, and is refused', async (args, message) => {
  const result = await cli(args, { input: rulesText({ normalizeName: {} }) });
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});
