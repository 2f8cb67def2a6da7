import { once } from 'node:events';
import http, { IncomingMessage, ServerResponse } from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import express, { type Express, type Router } from 'express';
import type { Registry } from 'prom-client';
import { InputError, messageOf } from '../base/errors.js';
import type { KeyPair } from '../certificates/pem.js';
import type { ClientCertVerifier } from './client-cert-verifier.js';

/** The API server keeps an idle connection for 90 s, used or not, and does not retry on one that we closed. */
const IDLE_TIMEOUT_MS = 100_000;
const HANDSHAKE_TIMEOUT_MS = 10_000;
const DRAIN_TIMEOUT_MS = 10_000;
/** With small bodies never shed, this is what bounds their memory. */
const MAX_CONNECTIONS = 1024;

/** An HTTPS server whose certificate can change while it runs. */
export interface TlsListener {
  server: https.Server;
  /** For new connections. Those that are open go on. */
  setCertificate: (pair: KeyPair) => void;
  /** From now on each answer closes its connection, which moves the API server to another replica. */
  disableKeepAlive: () => void;
  /** Stops listening, and waits for the requests under way. */
  drain: () => Promise<void>;
}

/** With the PEM of a client CA, only callers with a certificate from it can connect. */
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
      app(request, response);
    },
  );
  server.maxConnections = MAX_CONNECTIONS;
  // For a client that stops reading its answer.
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
 * Express sets the prototype of every request and response, which makes V8 deoptimize all that touches
 * them. Built with those prototypes from the start, they need no change, and throughput doubles.
 */
function messageClassesFor(app: Express): http.ServerOptions {
  class Request extends IncomingMessage {}
  class Response<Incoming extends IncomingMessage> extends ServerResponse<Incoming> {}
  app.request = Object.setPrototypeOf(Request.prototype, app.request) as Express['request'];
  app.response = Object.setPrototypeOf(Response.prototype, app.response) as Express['response'];
  return { IncomingMessage: Request, ServerResponse: Response };
}

/** `whyUnready` gives nothing when the server is ready. */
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

/** Resolves with `host:port`. `::` is every address, even with no IPv6. `flag` is the one that sets the port. */
export async function listen(server: http.Server, host: string, port: number, flag: string): Promise<string> {
  try {
    // Given no host, Node takes both families if it can, and else IPv4.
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
