import http from 'node:http';
import { expect, test } from 'vitest';
import { CLI, launch, scratchFile } from '../support/processes.js';
import { listen } from '../support/proxies.js';

test.each([
  [['find', 'machines', 'spec.clusterName=a'], { code: null, stderr: '' }],
  [['check', '--cluster'], { code: null, stderr: '' }],
  [['backfill'], { code: 130, stderr: 'interrupted: 0 objects checked; run it again for the rest\n' }],
])('Ctrl-C ends %j while its cluster hangs', async (args, ending) => {
  let asked = false;
  const server = await listen(http.createServer(() => (asked = true)));
  const config = {
    'current-context': 'a',
    contexts: [{ name: 'a', context: { cluster: 'a' } }],
    clusters: [{ name: 'a', cluster: { server } }],
  };
  const command = launch(process.execPath, [CLI, ...args, '--request-timeout=1h'], {
    env: { KUBECONFIG: scratchFile(JSON.stringify(config)) },
  });
  await expect.poll(() => asked).toBe(true);
  expect(await command.stop('SIGINT')).toMatchObject(ending);
});
