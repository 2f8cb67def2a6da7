import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { followDirectory } from '../certificates/directory.js';
import type { Lifetimes } from '../certificates/issue.js';
import { expiryOf, isEarly, type KeyPair } from '../certificates/pem.js';
import { followSharedSecret } from '../certificates/shared-secret.js';
import type { ApiClient } from '../cluster/client.js';
import { startLiveLookups } from '../webhook/lookups/live-lookups.js';
import type { RuleSet } from '../engine/rule-set.js';
import type { Lookups } from '../rules/lookups.js';
import { createLog } from '../telemetry/logger.js';
import { Metrics } from '../webhook/metrics.js';
import { listen, statusListener, webhookListener } from './listeners.js';
import { admissionRoutes } from '../webhook/routes.js';

export interface ServeOptions {
  ruleSet: RuleSet;
  host: string;
  port: number;
  metricsPort: number;
  /** Where classes and namespaces come from: a cluster, or else fixed lookups. */
  cluster?: ApiClient;
  lookups?: Lookups;
  certificates:
    { directory: string; names: string[] } | { client: ApiClient; namespace: string; name: string };
  lifetimes: Lifetimes;
  /** PEM. Callers must present a certificate that it signed. */
  clientCa?: string;
  logLevel: string;
}

export interface Serving {
  /** Turns unready, goes on serving for a while, then drains and flushes the log. */
  stop: (delayMs: number) => Promise<void>;
  /** Resolves, with the reason, if the server turns out to have been given a Secret that it must not use. */
  refusal: Promise<Error>;
}

export async function serve(options: ServeOptions): Promise<Serving> {
  const { ruleSet, host, cluster, certificates, lifetimes } = options;
  const metrics = new Metrics();
  const { logger, flush } = createLog(process.stdout, options.logLevel, () => metrics.droppedLogLines.inc());
  const background = new AbortController();
  const { signal } = background;

  const live = cluster && startLiveLookups({ client: cluster, watches: ruleSet.watches(), logger, signal });
  if (live) metrics.observeCache(live.reports);
  const webhook = webhookListener(
    admissionRoutes(ruleSet, { lookups: live ?? options.lookups, logger, metrics }),
    options.clientCa,
  );

  let hasCertificate = false;
  let stopping = false;
  function onPair(pair: KeyPair, now: number): void {
    webhook.serveWith(pair);
    hasCertificate = true;
    const expiry = expiryOf(pair.certificate);
    metrics.certificateExpiry.set(expiry / 1000);
    const fields = { expires: new Date(expiry).toISOString() };
    if (expiry <= now) logger.error(fields, 'serving a certificate that has expired');
    else if (isEarly(pair.certificate, now))
      logger.error(fields, 'serving a certificate that is not valid yet');
    else logger.info(fields, 'serving a certificate');
  }
  function whyUnready(): string | undefined {
    if (stopping) return 'shutting down';
    if (!hasCertificate) return 'no certificate yet';
    return live && !live.isReady() ? 'the first sync has not ended' : undefined;
  }

  if ('directory' in certificates)
    await followDirectory({ ...certificates, lifetimes, logger, signal, onPair });
  const refusal = new Promise<Error>((onRefused) => {
    if ('client' in certificates)
      followSharedSecret({ ...certificates, lifetimes, logger, signal, onPair, onRefused });
  });

  const webhookAddress = await bind(webhook.server, host, options.port, '--port');
  const statusAddress = await bind(
    statusListener(metrics, whyUnready),
    host,
    options.metricsPort,
    '--metrics-port',
  );
  logger.info(
    { webhook: `https://${webhookAddress}`, status: `http://${statusAddress}`, rules: ruleSet.rules.length },
    'listening',
  );

  async function stop(delayMs: number): Promise<void> {
    logger.info('shutting down');
    stopping = true;
    webhook.shedConnections();
    // The Service routes here for a moment after a pod turns unready.
    await sleep(delayMs);
    await webhook.drain();
    background.abort();
    logger.info('stopped');
    await flush();
  }
  return { stop, refusal };
}

/** As `listen`, but `::` means every address even on a kernel with no IPv6. */
async function bind(server: Server, host: string, port: number, flag: string): Promise<string> {
  if (host !== '::') return listen(server, host, port, flag);
  // Given no host, Node takes both families if it can, and else IPv4.
  await listen(server, '', port, flag);
  const bound = server.address() as AddressInfo;
  return `${bound.family === 'IPv6' ? '[::]' : bound.address}:${bound.port}`;
}
