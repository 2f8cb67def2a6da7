import { once } from 'node:events';
import net from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { launch, scratch } from '../support/processes.js';

// PROGRAM never calls process.exit, so it ends only if the server has left nothing running.

const PROGRAM = `
import { Router } from 'express';
import { startServer } from './dist/server/serve.js';
const stop = new AbortController();
const options = {
  host: '127.0.0.1', port: 0, metricsPort: Number(process.env.METRICS_PORT), logLevel: 'info',
  certificates: { directory: process.env.FOLDER, names: ['localhost'] },
  lifetimes: { leaf: 600_000, ca: 6_000_000 },
  signal: stop.signal, shutdownDelayMs: () => 0,
};
const service = ({ signal }) => {
  const work = setInterval(() => {}, 1000);
  signal.addEventListener('abort', () => clearInterval(work));
  return { name: 'things', routes: Router(), whyUnready() {}, logFields: {} };
};
await startServer(options, service).then(({ ended }) => (stop.abort(), ended), ({ message }) => console.error(message));
`;
const serve = (port) =>
  launch(process.execPath, ['--input-type=module', '--eval', PROGRAM], {
    env: { FOLDER: scratch(), METRICS_PORT: port },
  }).ended;

test('a server for any routes stops on its signal, and leaves nothing running', async () => {
  expect(await serve(0)).toEqual({
    code: 0,
    stderr: '',
    stdout: expect.stringMatching(/"things":"https:[^]*"stopped"/),
  });
});

test('nor does one that fails half way through its start', async () => {
  const taken = net.createServer().listen(0, '127.0.0.1');
  await once(taken, 'listening');
  onTestFinished(() => void taken.close());
  expect(await serve(taken.address().port)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('the port is in use'),
  });
});
