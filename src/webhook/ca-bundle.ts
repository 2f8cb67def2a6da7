import type { X509Certificate } from 'node:crypto';
import { catchInputError } from '../base/errors.js';
import { uniqueCertificates, readCertificates } from '../certificates/pem.js';
import type { CaPublisher } from '../certificates/publisher.js';
import { ignoreNotFound } from '../cluster/api-error.js';
import type { ApiClient } from '../cluster/client.js';
import type { Webhook, WebhookConfiguration } from '../kubernetes/wire.js';
import { PHASES, type Phase } from '../rules/framework/phase.js';
import { configurationPath, configurationsPath, WEBHOOK_CONFIGURATIONS } from '../registration/names.js';

/** Our webhook configurations by phase. One that does not exist in the cluster is absent. */
export type Configurations = Map<Phase, WebhookConfiguration>;

/** Our webhook configurations, for `watchForChanges`. */
export const WATCHED_CONFIGURATIONS = PHASES.map((phase) => ({
  path: configurationsPath(phase),
  name: WEBHOOK_CONFIGURATIONS[phase].name,
}));

/** Returns a publisher that writes CAs to the `caBundle` of our webhook configurations. It never creates one. */
export function caBundlePublisher(client: ApiClient): CaPublisher {
  return {
    description: 'the webhook configurations',
    watchedObjects: WATCHED_CONFIGURATIONS,
    async read() {
      const configurations = await readConfigurations(client);
      return {
        cas: publishedCasOf(configurations),
        replace: (bundle) => publishBundle(client, configurations, bundle),
      };
    },
  };
}

/** Reads our two webhook configurations. */
export async function readConfigurations(client: ApiClient): Promise<Configurations> {
  const configurations: Configurations = new Map();
  for (const phase of PHASES) {
    const configuration = await ignoreNotFound(client.get<WebhookConfiguration>(configurationPath(phase)));
    if (configuration) configurations.set(phase, configuration);
  }
  return configurations;
}

/** Returns the webhooks of both configurations. */
export function allWebhooks(configurations: Configurations): Webhook[] {
  return [...configurations.values()].flatMap(({ webhooks }) => webhooks ?? []);
}

function bundleOf(webhook: Webhook): string {
  return Buffer.from(webhook.clientConfig?.caBundle ?? '', 'base64').toString();
}

/** Returns the CAs in a webhook's `caBundle`, or none if it is empty or damaged. */
export function webhookCasOf(webhook: Webhook): X509Certificate[] {
  return catchInputError(() => readCertificates(bundleOf(webhook), 'caBundle')) ?? [];
}

function publishedCasOf(configurations: Configurations): X509Certificate[] {
  return uniqueCertificates(allWebhooks(configurations).flatMap(webhookCasOf));
}

/** Writes `caBundle` where it differs, and nothing else. Returns the names of the configurations written. */
async function publishBundle(
  client: ApiClient,
  configurations: Configurations,
  bundle: string,
): Promise<string[]> {
  const value = Buffer.from(bundle).toString('base64');
  const written: string[] = [];
  for (const [phase, configuration] of configurations) {
    const operations = (configuration.webhooks ?? []).flatMap((webhook, index) =>
      bundleOf(webhook) === bundle
        ? []
        : [{ op: 'add', path: `/webhooks/${index}/clientConfig/caBundle`, value } as const],
    );
    if (operations.length === 0) continue;
    await client.patch(configurationPath(phase), configuration, operations);
    written.push(WEBHOOK_CONFIGURATIONS[phase].name);
  }
  return written;
}
