import type { SecretSource } from '../certificates/secret-keeper.js';
import type { ApiClient } from '../cluster/client.js';
import type { RuleSet } from '../engine/rule-set.js';
import { serviceDnsNames } from '../kubernetes/objects.js';
import type { Lookups } from '../rules/lookups.js';
import { startServer, type RunningServer, type ServerOptions } from '../server/serve.js';
import { startLiveLookups } from './lookups/live-lookups.js';
import { WebhookMetrics } from './metrics.js';
import { WEBHOOK_APP } from './names.js';
import { caBundlePublisher } from './registration/ca-bundle.js';
import { admissionRoutes } from './routes.js';

export interface WebhookOptions extends Omit<ServerOptions, 'certificates'> {
  ruleSet: RuleSet;
  /** Where classes and namespaces come from: a cluster, or else fixed lookups. */
  cluster?: ApiClient;
  lookups?: Lookups;
  /** A folder, with the names that a certificate made there needs beside the local ones; or a Secret. */
  certificates: { directory: string; names: string[] } | Pick<SecretSource, 'client' | 'namespace' | 'name'>;
}

/** Starts the webhook, and resolves once it listens. */
export function startWebhook(options: WebhookOptions): Promise<RunningServer> {
  const { ruleSet, cluster } = options;
  return startServer(
    { ...options, certificates: certificatesFor(options) },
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

function certificatesFor({ certificates, host }: WebhookOptions): ServerOptions['certificates'] {
  if ('directory' in certificates) {
    const own = ['0.0.0.0', '::'].includes(host) ? [] : [host];
    return {
      ...certificates,
      names: [...new Set(['localhost', '127.0.0.1', '::1', ...own, ...certificates.names])],
    };
  }
  return {
    ...certificates,
    names: serviceDnsNames(WEBHOOK_APP.name, certificates.namespace),
    publisher: caBundlePublisher(certificates.client),
  };
}
