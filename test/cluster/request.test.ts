import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { sendRequest } from '../../src/cluster/request.js';

test.each(['POST', 'PATCH', 'DELETE'])('the body of a %s reaches the server', async (method) => {
  const server = createServer((request, response) => request.pipe(response));
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const request = { path: '/', write: { method, body: { name: 'é' } } };
  const response = await sendRequest(
    `http://127.0.0.1:${server.address().port}`,
    request,
    {},
    new AbortController().signal,
  );
  expect(await text(response)).toBe('{"name":"é"}');
});
