import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { pipeline } from 'node:stream';
import { onTestFinished } from 'vitest';

// Each proxy forwards to one port on loopback, whatever host is requested, and closes when the test ends.

/** Listens on loopback, and gives `host:port`. */
export async function listen(server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => (server.close(), sockets.forEach((socket) => socket.destroy())));
  return `127.0.0.1:${server.address().port}`;
}

const relay = (socket, port) => pipeline(socket, net.connect(port, '127.0.0.1'), socket, () => {});

/** An HTTP proxy. `asked` has the target and the Proxy-Authorization of each request. */
export async function httpProxy(port, { status = 200, tls } = {}) {
  const asked = [];
  const note = ({ url, headers }) => asked.push({ url, login: headers['proxy-authorization'] });
  const server = tls ? https.createServer(tls) : http.createServer();
  server.on('connect', (request, socket) => {
    note(request);
    socket.write(`HTTP/1.1 ${status} ${http.STATUS_CODES[status]}\r\n\r\n`);
    if (status === 200) relay(socket, port);
    else socket.end();
  });
  server.on('request', (request, response) => {
    note(request);
    const { pathname, search } = new URL(request.url);
    const headers = { ...request.headers, host: 'localhost' };
    http.get({ host: '127.0.0.1', port, path: pathname + search, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
  });
  return { asked, address: await listen(server) };
}

/** A SOCKS5 proxy. `asked` has the bytes of each request, as text. */
export async function socksProxy(port) {
  const asked = [];
  const server = net.createServer((socket) =>
    socket.once('data', () => {
      socket.write(Buffer.from([5, 0]));
      socket.once('data', (request) => {
        asked.push(request.toString('latin1'));
        socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
        relay(socket, port);
      });
    }),
  );
  return { asked, address: await listen(server) };
}
