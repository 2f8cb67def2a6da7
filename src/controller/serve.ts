import type { ApiClient } from '../cluster/client.js';
import { watchForChanges } from '../cluster/watch-for-changes.js';
import type { RunningServer } from '../server/serve.js';
import { WebhookMetrics } from '../webhook/metrics.js';
import { reviewRoutes } from '../webhook/routes.js';
import { startWebhookServer, type WebhookServerOptions } from '../webhook/serve.js';
import { lead, watchedConfigMap } from './lead.js';
import { runLeaderElection } from './leader-election.js';
import { revisionReviewer } from './reviewer.js';
import { Revisions } from './revisions.js';

/** A server's options, and the cluster and namespace in which it is installed. */
export interface ControllerOptions extends WebhookServerOptions {
  client: ApiClient;
  namespace: string;
}

/**
 * Starts a webhook that takes its rules from the cluster, and resolves once it listens. Every replica answers reviews
 * from the rules ConfigMap. The one that holds the Lease also writes that ConfigMap, from the RuleSets.
 */
export async function startController(options: ControllerOptions): Promise<RunningServer> {
  const { client, namespace } = options;
  let compete = (): Promise<void> => Promise.resolve();
  const { ended } = await startWebhookServer(options, ({ logger, registry, signal }) => {
    const context = { client, namespace, logger, signal };
    const metrics = new WebhookMetrics(registry);
    const revisions = new Revisions(context, (ruleSets) => {
      void metrics.keepOnlyRules(new Set(ruleSets.flatMap(({ rules }) => rules.map(({ name }) => name))));
    });
    metrics.registerCacheGauges(() => revisions.current?.caches.lookups.cacheStats() ?? []);
    watchForChanges(context, [watchedConfigMap(namespace)], () => void revisions.refresh());
    // A replica gives up the Lease as soon as it is told to stop, and goes on answering reviews until it has drained.
    compete = () =>
      runLeaderElection({ ...context, signal: options.signal }, (term) =>
        lead({ ...context, signal: term }, revisions),
      );
    return {
      name: 'webhook',
      routes: reviewRoutes(revisionReviewer(revisions, namespace), { logger, metrics }),
      whyUnready: () => revisions.whyUnready,
      logFields: { namespace },
    };
  });
  // The election starts only now, since a replica that could not listen must not hold the Lease.
  return { ended: Promise.all([ended, compete()]).then(() => undefined) };
}
