import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Router } from 'express';
import type { Registry } from 'prom-client';
import { followDirectory, type DirectoryOptions } from '../certificates/directory.js';
import type { Lifetimes } from '../certificates/issue.js';
import { expiryOf, isEarly, type KeyPair } from '../certificates/pem.js';
import type { SecretSource } from '../certificates/secret-keeper.js';
import { followSharedSecret } from '../certificates/shared-secret.js';
import { serviceDnsNames } from '../kubernetes/objects.js';
import { createLog, type Logger } from '../telemetry/logger.js';
import { ServerMetrics } from '../telemetry/metrics.js';
import { OptionalCertificates } from './optional-certificates.js';
import { listen, statusListener, tlsListener } from './listeners.js';

/** Where and how a server listens, and when it stops. */
export interface ServerOptions {
  host: string;
  port: number;
  metricsPort: number;
  certificates: Pick<DirectoryOptions, 'directory' | 'names'> | SecretSource;
  lifetimes: Lifetimes;
  /** PEM. Callers must present a certificate that it signed. */
  clientCa?: string;
  /** Unless `clientCa` demands one, callers may present a certificate. See `Surroundings.clientCertificates`. */
  asksForCertificates?: boolean;
  logLevel: string;
  /** Has it turn unready, go on serving for `shutdownDelayMs`, then drain and flush the log. */
  signal: AbortSignal;
  shutdownDelayMs: () => number;
}

/** A folder, with the names that a certificate made there needs beside the local ones; or a Secret. */
export type CertificatePlace =
  { directory: string; names: string[] } | Pick<SecretSource, 'client' | 'namespace' | 'name'>;

/** The certificates of a server that listens on a host or, with a Secret, stands behind a Service beside it and has `otherNames` too. */
export function certificateSource(
  place: CertificatePlace,
  host: string,
  service: string,
  publisherFor: (client: SecretSource['client']) => SecretSource['publisher'],
  otherNames: readonly string[] = [],
): ServerOptions['certificates'] {
  if (!('directory' in place))
    return {
      ...place,
      names: [...serviceDnsNames(service, place.namespace), ...otherNames],
      publisher: publisherFor(place.client),
    };
  const own = ['0.0.0.0', '::'].includes(host) ? [] : [host];
  return { ...place, names: [...new Set(['localhost', '127.0.0.1', '::1', ...own, ...place.names])] };
}

/** What a server lends to the service that it runs. The signal aborts once no request is left. */
export interface Surroundings {
  logger: Logger;
  registry: Registry;
  clientCertificates: OptionalCertificates;
  signal: AbortSignal;
}

/** What a server serves. */
export interface Service {
  /** The key of its URL in the log. */
  name: string;
  routes: Router;
  /** Gives nothing once the service is ready. */
  whyUnready: () => string | undefined;
  /** Logged beside the URLs. */
  facts: object;
}

/** A server whose ports listen. */
export interface RunningServer {
  /** Settles once it has stopped and left nothing running. Rejects if its Secret turns out to be someone else's. */
  ended: Promise<void>;
}

/** Serves over HTTPS, with probes and metrics beside it. Resolves once both ports listen. */
export async function startServer(
  options: ServerOptions,
  createService: (surroundings: Surroundings) => Service,
): Promise<RunningServer> {
  const { host, certificates, lifetimes } = options;
  const metrics = new ServerMetrics();
  const { logger, flush } = createLog(process.stdout, options.logLevel, () => metrics.droppedLogLines.inc());
  const background = new AbortController();
  const { signal } = background;
  const clientCertificates = new OptionalCertificates();
  const service = createService({ logger, registry: metrics.registry, clientCertificates, signal });

  let hasCertificate = false;
  const main = tlsListener(
    service.routes,
    options.clientCa ?? (options.asksForCertificates ? clientCertificates : undefined),
  );
  const status = statusListener(metrics.registry, () => {
    if (options.signal.aborted) return 'shutting down';
    return hasCertificate ? service.whyUnready() : 'no certificate yet';
  });
  function onPair(pair: KeyPair, now: number): void {
    main.serveWith(pair);
    hasCertificate = true;
    metrics.certificateExpiry.set(expiryOf(pair.certificate) / 1000);
    logPair(logger, pair, now);
  }

  async function start(onRefused: (error: Error) => void): Promise<void> {
    const following = { lifetimes, logger, signal, onPair };
    if ('directory' in certificates) await followDirectory({ ...certificates, ...following });
    else followSharedSecret({ ...certificates, ...following, onRefused });
    const urls = {
      [service.name]: `https://${await listen(main.server, host, options.port, '--port')}`,
      status: `http://${await listen(status, host, options.metricsPort, '--metrics-port')}`,
    };
    logger.info({ ...urls, ...service.facts }, 'listening');
  }

  async function shutDown(): Promise<void> {
    if (!options.signal.aborted) await once(options.signal, 'abort');
    logger.info('shutting down');
    main.shedConnections();
    // The Service routes here for a moment after a pod turns unready.
    await sleep(options.shutdownDelayMs());
    await main.drain();
    logger.info('stopped');
  }

  function release(): Promise<void> {
    background.abort();
    for (const server of [main.server, status]) server.close().closeAllConnections();
    return flush();
  }

  const refusal = new AbortController();
  const refused = once(refusal.signal, 'abort').then(() => refusal.signal.throwIfAborted());
  // It may come before the ports listen, and so before anyone waits for it.
  refused.catch(() => undefined);
  try {
    await start((error) => refusal.abort(error));
  } catch (error) {
    await release();
    throw error;
  }
  return { ended: Promise.race([shutDown(), refused]).finally(release) };
}

function logPair(logger: Logger, { certificate }: KeyPair, now: number): void {
  const fields = { expires: new Date(expiryOf(certificate)).toISOString() };
  if (expiryOf(certificate) <= now) logger.error(fields, 'serving a certificate that has expired');
  else if (isEarly(certificate, now)) logger.error(fields, 'serving a certificate that is not valid yet');
  else logger.info(fields, 'serving a certificate');
}
