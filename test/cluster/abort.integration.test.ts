import http from 'node:http';
import net from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { launch, scratchFile } from '../support/processes.js';
import { listen } from '../support/proxies.js';

// Every timeout here is an hour, so the process exits only if the abort leaves no timer or socket open.

const PROGRAM = `
import { loadClusters } from './dist/cluster/kubeconfig/clusters.js';
import { listAndWatch } from './dist/cluster/list-and-watch.js';
const hour = 3_600_000;
const client = loadClusters().client({ requestTimeout: 2 * hour });
const stop = new AbortController();
process.once('SIGTERM', () => stop.abort());
const handler = { resolveCollection: async () => ({ path: '/things' }), beginList: () => ({ add() {}, complete() {} }), onError() {} };
const timing = { initialBackoffMs: hour, maxBackoffMs: hour, minWatchTimeoutMs: hour, watchGraceMs: hour };
await Promise.all(Array.from({ length: 12 }, () => listAndWatch(client, handler, stop.signal, timing)));
console.log('ended');
`;

/** Runs twelve list-and-watch loops on one signal, and aborts it once `reached` holds. */
async function abortWhen(reached, cluster) {
  const config = {
    'current-context': 'a',
    contexts: [{ name: 'a', context: { cluster: 'a' } }],
    clusters: [{ name: 'a', cluster }],
  };
  const program = launch(process.execPath, ['--input-type=module', '--eval', PROGRAM], {
    env: { KUBECONFIG: scratchFile(JSON.stringify(config)) },
  });
  onTestFinished(() => program.stop());
  await expect.poll(reached).toBe(true);
  return program.stop('SIGTERM');
}

const CLEAN_END = { code: 0, stdout: 'ended\n', stderr: '' };

test.each([
  ['a request', 12, () => {}],
  ['the wait before a retry', 12, (response) => response.writeHead(503, { 'retry-after': '3600' }).end()],
  ['the pause after a failure', 12, (response) => response.writeHead(500).end()],
  ['a watch', 24, (response, url) => (url.includes('watch') ? response.flushHeaders() : response.end('{}'))],
])('an abort ends %s, and nothing keeps the process alive', async (_name, requests, answer) => {
  let seen = 0;
  const address = await listen(http.createServer(({ url }, response) => (seen++, answer(response, url))));
  expect(await abortWhen(() => seen === requests, { server: address })).toEqual(CLEAN_END);
});

test.each(['https', 'http'])('an abort ends the wait for a silent proxy to an %s server', async (scheme) => {
  let seen = 0;
  const address = await listen(net.createServer(() => seen++));
  const cluster = { server: `${scheme}://api.test.invalid`, 'proxy-url': `http://${address}` };
  expect(await abortWhen(() => seen === 12, cluster)).toEqual(CLEAN_END);
});
