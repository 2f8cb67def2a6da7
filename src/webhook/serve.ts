import type { ApiClient } from '../cluster/client.js';
import type { RuleSet } from '../engine/rule-set.js';
import type { Lookups } from '../rules/lookups.js';
import {
  certificateSource,
  startServer,
  type CertificatePlace,
  type RunningServer,
  type ServerOptions,
} from '../server/serve.js';
import { startLiveLookups } from './lookups/live-lookups.js';
import { WebhookMetrics } from './metrics.js';
import { WEBHOOK_APP } from './names.js';
import { caBundlePublisher } from './registration/ca-bundle.js';
import { admissionRoutes } from './routes.js';

/** A server's options, and the rules that it runs. */
export interface WebhookOptions extends Omit<ServerOptions, 'certificates'> {
  ruleSet: RuleSet;
  /** Where classes and namespaces come from: a cluster, or else fixed lookups. */
  cluster?: ApiClient;
  lookups?: Lookups;
  certificates: CertificatePlace;
}

/** Starts the webhook, and resolves once it listens. */
export function startWebhook(options: WebhookOptions): Promise<RunningServer> {
  const { ruleSet, cluster } = options;
  return startServer(
    {
      ...options,
      certificates: certificateSource(
        options.certificates,
        options.host,
        WEBHOOK_APP.name,
        caBundlePublisher,
      ),
    },
    ({ logger, registry, signal }) => {
      const metrics = new WebhookMetrics(registry);
      const live =
        cluster && startLiveLookups({ client: cluster, watches: ruleSet.watches(), logger, signal });
      if (live) metrics.observeCache(live.reports);
      return {
        name: 'webhook',
        routes: admissionRoutes(ruleSet, { lookups: live ?? options.lookups, logger, metrics }),
        whyUnready: () => (live && !live.isReady() ? 'the first sync has not ended' : undefined),
        facts: { rules: ruleSet.rules.length },
      };
    },
  );
}
