import type { X509Certificate } from 'node:crypto';
import { catchInputError } from '../base/errors.js';
import type { Json, JsonMap } from '../base/json.js';
import { listAt, stringAt } from '../base/paths.js';
import { uniqueCertificates, readCertificates } from '../certificates/pem.js';
import type { CaPublisher } from '../certificates/publisher.js';
import { ignoreNotFound } from '../cluster/api-error.js';
import type { ApiClient } from '../cluster/client.js';
import { PHASES, type Phase } from '../rules/framework/phase.js';
import { configurationsPath, WEBHOOK_CONFIGURATIONS } from '../registration/names.js';

/** Those of our two webhook configurations that exist. */
type Configurations = Map<Phase, JsonMap>;

function pathOf(phase: Phase): string {
  return `${configurationsPath(phase)}/${WEBHOOK_CONFIGURATIONS[phase].name}`;
}

/** Publishes CAs in the `caBundle` of our webhook configurations. It never creates one. */
export function caBundlePublisher(client: ApiClient): CaPublisher {
  return {
    description: 'the webhook configurations',
    watchedObjects: PHASES.map((phase) => ({
      path: configurationsPath(phase),
      name: WEBHOOK_CONFIGURATIONS[phase].name,
    })),
    async read() {
      const configurations = await readConfigurations(client);
      return {
        cas: publishedCasOf(configurations),
        replace: (bundle) => publishBundle(client, configurations, bundle),
      };
    },
  };
}

async function readConfigurations(client: ApiClient): Promise<Configurations> {
  const configurations: Configurations = new Map();
  for (const phase of PHASES) {
    const configuration = await ignoreNotFound(client.get(pathOf(phase)));
    if (configuration) configurations.set(phase, configuration);
  }
  return configurations;
}

function bundleOf(webhook: Json): string {
  return Buffer.from(stringAt(webhook, ['clientConfig', 'caBundle']), 'base64').toString();
}

/** The CAs that one webhook of a configuration trusts. */
export function webhookCasOf(webhook: Json): X509Certificate[] {
  return catchInputError(() => readCertificates(bundleOf(webhook), 'caBundle')) ?? [];
}

function publishedCasOf(configurations: Configurations): X509Certificate[] {
  const all = [...configurations.values()]
    .flatMap((configuration) => listAt(configuration, ['webhooks']))
    .flatMap(webhookCasOf);
  return uniqueCertificates(all);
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
    const operations = listAt(configuration, ['webhooks']).flatMap((webhook, index) =>
      bundleOf(webhook) === bundle
        ? []
        : [{ op: 'add', path: `/webhooks/${index}/clientConfig/caBundle`, value } as const],
    );
    if (operations.length === 0) continue;
    await client.patch(pathOf(phase), configuration, operations);
    written.push(WEBHOOK_CONFIGURATIONS[phase].name);
  }
  return written;
}
