import type { X509Certificate } from 'node:crypto';
import { unlessMissing } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import {
  configurationsPath,
  PHASES,
  WEBHOOK_CONFIGURATIONS,
  type Phase,
} from '../names.js';
import type { Json, JsonMap } from '../../base/json.js';
import { listAt, stringAt } from '../../base/paths.js';
import { distinct, ifReadable, readCertificates } from '../../certificates/pem.js';

/** Those of our two webhook configurations that exist. */
export type Registration = Map<Phase, JsonMap>;

function pathOf(phase: Phase): string {
  return `${configurationsPath(phase)}/${WEBHOOK_CONFIGURATIONS[phase].name}`;
}

export async function readRegistration(client: ApiClient): Promise<Registration> {
  const registration: Registration = new Map();
  for (const phase of PHASES) {
    const configuration = await unlessMissing(client.get(pathOf(phase)));
    if (configuration) registration.set(phase, configuration);
  }
  return registration;
}

function bundleOf(webhook: Json): string {
  return Buffer.from(stringAt(webhook, ['clientConfig', 'caBundle']), 'base64').toString();
}

export function authoritiesOf(webhook: Json): X509Certificate[] {
  return ifReadable(() => readCertificates(bundleOf(webhook), 'caBundle')) ?? [];
}

export function publishedAuthorities(registration: Registration): X509Certificate[] {
  const all = [...registration.values()]
    .flatMap((configuration) => listAt(configuration, ['webhooks']))
    .flatMap(authoritiesOf);
  return distinct(all);
}

/** Writes `caBundle` where it differs, and nothing else. Returns the names of the configurations written. */
export async function publishBundle(
  client: ApiClient,
  registration: Registration,
  bundle: string,
): Promise<string[]> {
  const value = Buffer.from(bundle).toString('base64');
  const written: string[] = [];
  for (const [phase, configuration] of registration) {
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
