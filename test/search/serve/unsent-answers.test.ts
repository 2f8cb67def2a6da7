import http from 'node:http';
import net from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { UnsentAnswers } from '../../../src/search/serve/unsent-answers.js';
import { listen } from '../../support/proxies.js';

const BODY = Buffer.alloc(16 * 2 ** 20);

/** A server whose every answer fills its caller's quota. The path names the caller. Clients start paused. */
async function unreadServer() {
  const served = [];
  const unsent = new UnsentAnswers(() => undefined);
  const server = http.createServer((request, response) => {
    unsent.add(request.url, BODY.length, response);
    served.push(request.socket);
    response.end(BODY);
  });
  const [host, port] = (await listen(server)).split(':');
  async function ask(...callers) {
    const count = served.length + callers.length;
    const socket = net
      .connect(port, host)
      .on('error', () => {})
      .pause();
    onTestFinished(() => socket.destroy());
    socket.write(callers.map((caller) => `GET ${caller} HTTP/1.1\r\nHost: index\r\n\r\n`).join(''));
    await expect.poll(() => served).toHaveLength(count);
    return socket;
  }
  return { unsent, served, ask };
}

test('an answer counts for its caller until it is read', async () => {
  const { unsent, ask } = await unreadServer();
  const socket = await ask('/ann');
  expect([unsent.isFull('/ann'), unsent.isFull('/bob')]).toEqual([true, false]);
  socket.resume();
  await expect.poll(() => unsent.isFull('/ann')).toBe(false);
});

test('a pipelined answer stops counting when its connection closes', async () => {
  const { unsent, ask } = await unreadServer();
  (await ask('/first', '/queued')).destroy();
  await expect.poll(() => [unsent.isFull('/first'), unsent.isFull('/queued')]).toEqual([false, false]);
});

test('past the bound for all callers, the oldest connections are closed', async () => {
  const { served, ask } = await unreadServer();
  for (let caller = 0; caller < 6; caller++) await ask(`/${caller}`);
  expect(served.map(({ destroyed }) => destroyed)).toEqual([true, true, false, false, false, false]);
});
