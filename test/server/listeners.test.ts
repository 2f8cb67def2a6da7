import { once } from 'node:events';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import tls from 'node:tls';
import { Router } from 'express';
import { Registry } from 'prom-client';
import { expect, onTestFinished, test } from 'vitest';
import { issueCertificateSet } from '../../src/certificates/rotation.js';
import { listen, createMetricsServer, createTlsListener } from '../../src/server/listeners.js';
import { request } from '../support/processes.js';

async function listening(server) {
  onTestFinished(() => void server.close());
  return listen(server, '127.0.0.1', 0, '--port');
}

const certificates = () =>
  issueCertificateSet({ names: ['127.0.0.1'], lifetimes: { leaf: 600_000, ca: 600_000 } }, []);

test.each([
  ['webhook', () => createTlsListener(Router()).server],
  ['status', () => createMetricsServer(new Registry(), () => undefined)],
])('the %s port takes 1,024 connections, and drops the next', async (_name, create) => {
  const server = create();
  await listening(server);
  const sockets = [];
  onTestFinished(() => sockets.forEach((socket) => socket.destroy()));
  const fates = [];
  let settle;
  for (const fate of ['connection', 'drop']) server.on(fate, () => settle(fate));
  while (fates.length < 1025) {
    const fate = new Promise((resolve) => (settle = resolve));
    sockets.push(net.connect(server.address().port, '127.0.0.1').on('error', () => {}));
    fates.push(await fate);
  }
  expect(fates.indexOf('drop')).toBe(1024);
  await once(sockets.at(-1).resume(), 'close');
});

test('express has no prototype to change on a request or a response', async () => {
  const prototypes = [];
  const record = (...messages) => prototypes.push(messages.slice(0, 2).map(Object.getPrototypeOf));
  const { server, setCertificate } = createTlsListener(
    Router().get('/', (incoming, outgoing) => {
      record(incoming, outgoing);
      outgoing.json(incoming.path);
    }),
  );
  server.prependListener('request', record);
  const { leaf, ca } = await certificates();
  setCertificate(leaf);

  expect((await request(`https://${await listening(server)}`, { ca: ca.pem, agent: false })).json).toBe('/');
  const [built, routed] = prototypes;
  expect(built.map((prototype, index) => prototype === routed[index])).toEqual([true, true]);
});

test('a large request is answered if it arrives while the last response is still being written', async () => {
  const { server, setCertificate } = createTlsListener(
    Router()
      .get('/', (_incoming, outgoing) => void outgoing.end(Buffer.alloc(16 * 2 ** 20, '.')))
      .post('/', async (incoming, outgoing) => void outgoing.end(`read ${(await text(incoming)).length}`)),
  );
  const { leaf, ca } = await certificates();
  setCertificate(leaf);
  await listening(server);
  const socket = tls.connect({ host: '127.0.0.1', port: server.address().port, ca: ca.pem });

  socket.write('GET / HTTP/1.1\r\nHost: a\r\n\r\n');
  await once(socket, 'readable');
  const head = 'POST / HTTP/1.1\r\nHost: a\r\nConnection: close\r\nContent-Length: 40000\r\n\r\n';
  await new Promise((resolve) => socket.write(head + 'x'.repeat(40_000), resolve));
  // The server gets the chance to read the request before the client reads on.
  await sleep(50);

  expect((await text(socket)).slice(-10)).toBe('read 40000');
});
