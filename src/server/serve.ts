import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Router } from 'express';
import type { Registry } from 'prom-client';
import { watchCertDirectory, type CertDirectoryOptions } from '../certificates/watch-cert-directory.js';
import type { Lifetimes } from '../certificates/issue.js';
import { expiryOf, isNotYetValid, type KeyPair } from '../certificates/pem.js';
import type { SecretSource } from '../certificates/secret-reconciler.js';
import { watchCertSecret } from '../certificates/watch-cert-secret.js';
import { serviceDnsNames } from '../kubernetes/objects.js';
import { createLog, type Logger } from '../telemetry/logger.js';
import { ServerMetrics } from '../telemetry/metrics.js';
import { ClientCertVerifier } from './client-cert-verifier.js';
import { listen, createMetricsServer, createTlsListener } from './listeners.js';

/** Where and how a server listens, and when it stops. */
export interface ServerOptions {
  host: string;
  port: number;
  metricsPort: number;
  certificates: Pick<CertDirectoryOptions, 'directory' | 'names'> | SecretSource;
  lifetimes: Lifetimes;
  /** A PEM CA bundle. If set, clients must present a certificate that it signed. */
  clientCa?: string;
  /** Requests an optional client certificate, for `ServerContext.clientCertVerifier`. Ignored with `clientCa`. */
  requestsClientCerts?: boolean;
  logLevel: string;
  /** On abort, the server turns unready, keeps serving for `shutdownDelayMs`, then drains and flushes the log. */
  signal: AbortSignal;
  shutdownDelayMs: () => number;
}

/** Where certificates are kept: a Secret, or a directory with the names to cover in addition to the local ones. */
export type CertificateLocation =
  { directory: string; names: string[] } | Pick<SecretSource, 'client' | 'namespace' | 'name'>;

/**
 * Completes a location with the names that the certificate must cover. For a directory, adds the loopback names and
 * `host`. For a Secret, uses `extraAltNames` and the DNS names of the Service in its namespace, and adds the publisher.
 */
export function certificateSourceFor(
  location: CertificateLocation,
  host: string,
  serviceName: string,
  publisherFor: (client: SecretSource['client']) => SecretSource['publisher'],
  extraAltNames: readonly string[] = [],
): ServerOptions['certificates'] {
  if (!('directory' in location))
    return {
      ...location,
      names: [...serviceDnsNames(serviceName, location.namespace), ...extraAltNames],
      publisher: publisherFor(location.client),
    };
  const hostNames = ['0.0.0.0', '::'].includes(host) ? [] : [host];
  return {
    ...location,
    names: [...new Set(['localhost', '127.0.0.1', '::1', ...hostNames, ...location.names])],
  };
}

/** What a server provides to its app. `signal` aborts once the server has drained. */
export interface ServerContext {
  logger: Logger;
  registry: Registry;
  clientCertVerifier: ClientCertVerifier;
  signal: AbortSignal;
}

/** The application that a server runs, such as the webhook or the index. */
export interface ServerApp {
  /** The key under which the app's URL is logged. */
  name: string;
  routes: Router;
  /** Returns why the app is not ready, or `undefined` once it is. */
  whyUnready: () => string | undefined;
  /** Extra fields for the "listening" log line. */
  logFields: object;
}

/** A server that is listening. */
export interface RunningServer {
  /** Settles once the server has stopped and cleaned up. Rejects if its Secret turns out to be someone else's. */
  ended: Promise<void>;
}

/** Serves an app over HTTPS, with probes and metrics on a second port. Resolves once both ports are listening. */
export async function startServer(
  options: ServerOptions,
  createApp: (context: ServerContext) => ServerApp,
): Promise<RunningServer> {
  const { host, certificates, lifetimes } = options;
  const metrics = new ServerMetrics();
  const { logger, flush } = createLog(process.stdout, options.logLevel, () => metrics.droppedLogLines.inc());
  const background = new AbortController();
  const { signal } = background;
  const clientCertVerifier = new ClientCertVerifier();
  const app = createApp({ logger, registry: metrics.registry, clientCertVerifier, signal });

  let hasCertificate = false;
  const main = createTlsListener(
    app.routes,
    options.clientCa ?? (options.requestsClientCerts ? clientCertVerifier : undefined),
  );
  const status = createMetricsServer(metrics.registry, () => {
    if (options.signal.aborted) return 'shutting down';
    return hasCertificate ? app.whyUnready() : 'no certificate yet';
  });
  function onPair(pair: KeyPair, now: number): void {
    main.setCertificate(pair);
    hasCertificate = true;
    metrics.certificateExpiry.set(expiryOf(pair.certificate) / 1000);
    logCertificate(logger, pair, now);
  }

  async function start(onForeignSecret: (error: Error) => void): Promise<void> {
    const watchOptions = { lifetimes, logger, signal, onPair };
    if ('directory' in certificates) await watchCertDirectory({ ...certificates, ...watchOptions });
    else watchCertSecret({ ...certificates, ...watchOptions, onForeignSecret });
    const urls = {
      [app.name]: `https://${await listen(main.server, host, options.port, '--port')}`,
      status: `http://${await listen(status, host, options.metricsPort, '--metrics-port')}`,
    };
    logger.info({ ...urls, ...app.logFields }, 'listening');
  }

  async function shutDown(): Promise<void> {
    if (!options.signal.aborted) await once(options.signal, 'abort');
    logger.info('shutting down');
    main.disableKeepAlive();
    // The Service routes here for a moment after a pod turns unready.
    await sleep(options.shutdownDelayMs());
    await main.drain();
    logger.info('stopped');
  }

  function cleanUp(): Promise<void> {
    background.abort();
    for (const server of [main.server, status]) server.close().closeAllConnections();
    return flush();
  }

  const fatalError = new AbortController();
  const failed = once(fatalError.signal, 'abort').then(() => fatalError.signal.throwIfAborted());
  // `failed` can reject before the ports are listening, when nothing awaits it. Avoid an unhandled rejection.
  failed.catch(() => undefined);
  try {
    await start((error) => fatalError.abort(error));
  } catch (error) {
    await cleanUp();
    throw error;
  }
  return { ended: Promise.race([shutDown(), failed]).finally(cleanUp) };
}

function logCertificate(logger: Logger, { certificate }: KeyPair, now: number): void {
  const fields = { expires: new Date(expiryOf(certificate)).toISOString() };
  if (expiryOf(certificate) <= now) logger.error(fields, 'serving a certificate that has expired');
  else if (isNotYetValid(certificate, now))
    logger.error(fields, 'serving a certificate that is not valid yet');
  else logger.info(fields, 'serving a certificate');
}
