import type { ApiClient } from '../cluster/client.js';
import type { RuleSet } from '../engine/rule-set.js';
import type { Lookups } from '../rules/framework/lookups.js';
import {
  certificateSourceFor,
  startServer,
  type CertificateLocation,
  type RunningServer,
  type ServerApp,
  type ServerContext,
  type ServerOptions,
} from '../server/serve.js';
import { startLiveLookups } from './lookups/live-lookups.js';
import { WebhookMetrics } from './metrics.js';
import { WEBHOOK_APP } from '../registration/names.js';
import { caBundlePublisher } from './ca-bundle.js';
import { admissionRoutes } from './routes.js';

/** Where the webhook listens and keeps its certificates. */
export interface WebhookServerOptions extends Omit<ServerOptions, 'certificates'> {
  certificates: CertificateLocation;
}

/** A server's options, and the rules that it runs. */
export interface WebhookOptions extends WebhookServerOptions {
  ruleSet: RuleSet;
  /** The cluster in which to watch classes and namespaces. Without it, `lookups` is used. */
  cluster?: ApiClient;
  lookups?: Lookups;
}

/** Starts a server for an app that answers admission reviews, with the webhook's certificates. */
export function startWebhookServer(
  options: WebhookServerOptions,
  createApp: (context: ServerContext) => ServerApp,
): Promise<RunningServer> {
  const certificates = certificateSourceFor(
    options.certificates,
    options.host,
    WEBHOOK_APP.name,
    caBundlePublisher,
  );
  return startServer({ ...options, certificates }, createApp);
}

/** Starts the webhook with fixed rules, and resolves once it listens. */
export function startWebhook(options: WebhookOptions): Promise<RunningServer> {
  const { ruleSet, cluster } = options;
  return startWebhookServer(options, ({ logger, registry, signal }) => {
    const metrics = new WebhookMetrics(registry);
    const live = cluster && startLiveLookups({ client: cluster, watches: ruleSet.watches(), logger, signal });
    if (live) metrics.registerCacheGauges(live.cacheStats);
    return {
      name: 'webhook',
      routes: admissionRoutes(ruleSet, { lookups: live ?? options.lookups, logger, metrics }),
      whyUnready: () => (live && !live.isReady() ? 'the first sync has not ended' : undefined),
      logFields: { rules: ruleSet.declared.length },
    };
  });
}
