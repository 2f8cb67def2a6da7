import { once } from 'node:events';
import http, { IncomingMessage, ServerResponse } from 'node:http';
import https from 'node:https';
import type { AddressInfo, Socket } from 'node:net';
import express, { type Express, type Router } from 'express';
import type { Registry } from 'prom-client';
import { InputError, messageOf } from '../base/errors.js';
import type { KeyPair } from '../certificates/pem.js';
import type { ClientCertVerifier } from './client-cert-verifier.js';

/**
 * Longer than the 90 s for which the API server keeps an idle connection, even one that it has never used. It does not
 * retry a request on a connection that we closed.
 */
const IDLE_TIMEOUT_MS = 100_000;
const HANDSHAKE_TIMEOUT_MS = 10_000;
const DRAIN_TIMEOUT_MS = 10_000;
/** Bounds the memory of small request bodies, which are exempt from the byte budget in read-body.ts. */
const MAX_CONNECTIONS = 1024;

/** An HTTPS server whose certificate can change while it runs. */
export interface TlsListener {
  server: https.Server;
  /** Sets the certificate for new connections. Open connections are not affected. */
  setCertificate: (pair: KeyPair) => void;
  /** Makes every later response close its connection, which moves the API server to another replica. */
  disableKeepAlive: () => void;
  /** Stops listening, and waits up to `DRAIN_TIMEOUT_MS` for requests in flight. */
  drain: () => Promise<void>;
}

/**
 * Creates the HTTPS server. If `clientCa` is a PEM bundle, only clients with a certificate from it can connect. If it
 * is a `ClientCertVerifier`, a client certificate is requested but optional.
 */
export function createTlsListener(routes: Router, clientCa?: string | ClientCertVerifier): TlsListener {
  const app = createApp(routes);
  let isKeepAliveDisabled = false;
  const server = https.createServer(
    {
      ...messageClassesFor(app),
      requestCert: clientCa !== undefined,
      rejectUnauthorized: typeof clientCa !== 'object',
      handshakeTimeout: HANDSHAKE_TIMEOUT_MS,
      keepAliveTimeout: IDLE_TIMEOUT_MS,
      headersTimeout: IDLE_TIMEOUT_MS,
      requestTimeout: IDLE_TIMEOUT_MS,
      connectionsCheckingInterval: 1000,
    },
    (request, response) => {
      if (isKeepAliveDisabled) response.setHeader('Connection', 'close');
      // Node resumes the socket when it has parsed a request, which can be later in the tick that ends the response.
      response.on('prefinish', () => process.nextTick(pauseUntilDrained, request.socket));
      app(request, response);
    },
  );
  server.maxConnections = MAX_CONNECTIONS;
  // Disconnects a client that stops reading its response.
  server.timeout = IDLE_TIMEOUT_MS;

  return {
    server,
    setCertificate:
      typeof clientCa === 'object'
        ? clientCa.attach(server)
        : ({ pem, key }) => server.setSecureContext({ cert: pem, key, ca: clientCa }),
    disableKeepAlive: () => (isKeepAliveDisabled = true),
    drain: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        const idleCloseTimer = setInterval(() => server.closeIdleConnections(), 100).unref();
        server.once('close', () => clearInterval(idleCloseTimer));
        setTimeout(resolve, DRAIN_TIMEOUT_MS).unref();
      }),
  };
}

/**
 * Keeps a connection's next request unread until a large response is written. Node pauses its HTTP parser for a request
 * that arrives sooner. If that request has a second TLS record, the paused parser fails on it (`HPE_PAUSED`) and Node
 * closes the connection. The API server would report that as EOF, and not retry.
 */
function pauseUntilDrained(socket: Socket): void {
  if (socket.writableNeedDrain) socket.pause().once('drain', () => socket.resume());
}

/**
 * Returns request and response classes that already have Express's prototypes. Express otherwise changes the prototype
 * of every request and response, which makes V8 deoptimize all code that touches them. Avoiding that doubles
 * throughput.
 */
function messageClassesFor(app: Express): http.ServerOptions {
  class Request extends IncomingMessage {}
  class Response<Incoming extends IncomingMessage> extends ServerResponse<Incoming> {}
  app.request = Object.setPrototypeOf(Request.prototype, app.request) as Express['request'];
  app.response = Object.setPrototypeOf(Response.prototype, app.response) as Express['response'];
  return { IncomingMessage: Request, ServerResponse: Response };
}

/** Creates the HTTP server for /healthz, /readyz and /metrics. `whyUnready` returns `undefined` when ready. */
export function createMetricsServer(registry: Registry, whyUnready: () => string | undefined): http.Server {
  const routes = express.Router();
  routes.get('/healthz', (_request, response) => void response.type('text').send('ok\n'));
  routes.get('/readyz', (_request, response) => {
    const reason = whyUnready();
    response
      .status(reason === undefined ? 200 : 503)
      .type('text')
      .send(`${reason ?? 'ok'}\n`);
  });
  routes.get('/metrics', async (_request, response) => {
    response.type(registry.contentType).send(await registry.metrics());
  });
  const server = http.createServer(createApp(routes));
  server.maxConnections = MAX_CONNECTIONS;
  return server;
}

function createApp(routes: Router): Express {
  return express()
    .disable('x-powered-by')
    .use(routes)
    .use((_request, response) => void response.status(404).type('text').send('not found\n'));
}

/**
 * Starts listening, and resolves with the bound `host:port`. The host `::` means every address, even on a machine
 * without IPv6. `flag` is the command-line flag that sets the port, for the error message.
 */
export async function listen(server: http.Server, host: string, port: number, flag: string): Promise<string> {
  try {
    // Given no host, Node listens on both IPv6 and IPv4 if it can, and otherwise on IPv4 alone.
    await once(server.listen(port, host === '::' ? '' : host), 'listening');
  } catch (error) {
    const inUse = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    throw new InputError(
      `cannot listen on ${hostAndPort(host, port)}: ${inUse ? `the port is in use; choose another with ${flag}` : messageOf(error)}`,
    );
  }
  const bound = server.address() as AddressInfo;
  return hostAndPort(host === '::' ? bound.address : host, bound.port);
}

function hostAndPort(host: string, port: number): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}
