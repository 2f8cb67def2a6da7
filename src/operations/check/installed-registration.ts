import type { JsonMap } from '../../base/json.js';
import { returnApiError, ApiError } from '../../cluster/api-error.js';
import type { ApiClient } from '../../cluster/client.js';
import { collectionPath, discoverGroup, findServed } from '../../cluster/discovery.js';
import { listAll } from '../../cluster/pages.js';
import { nameOf } from '../../kubernetes/objects.js';
import type { Webhook, WebhookConfiguration } from '../../kubernetes/wire.js';
import type { Phase } from '../../rules/framework/phase.js';
import { configurationsPath, RULE_SET_WEBHOOK, WEBHOOK_CONFIGURATIONS } from '../../registration/names.js';
import { POLICY_LABEL } from '../../registration/in-process.js';

const POLICY_KINDS = [
  'MutatingAdmissionPolicy',
  'MutatingAdmissionPolicyBinding',
  'ValidatingAdmissionPolicy',
  'ValidatingAdmissionPolicyBinding',
];

/** A cluster's webhook configurations and our policies. A part that could not be read holds the error instead. */
export interface InstalledRegistration {
  /** All webhook configurations in the cluster, not only ours. */
  configurations: Record<Phase, WebhookConfiguration[] | ApiError>;
  /** Our policies and bindings by kind, for each kind that the cluster serves. */
  policies: Map<string, JsonMap[]> | ApiError;
}

/** Reads the installed registration. An `ApiError` is not thrown, but stored in place of the part that failed. */
export async function readRegistration(client: ApiClient): Promise<InstalledRegistration> {
  const [mutate, validate, policies] = await Promise.all([
    listAll<WebhookConfiguration>(client, configurationsPath('mutate')).catch(returnApiError),
    listAll<WebhookConfiguration>(client, configurationsPath('validate')).catch(returnApiError),
    readPolicies(client).catch(returnApiError),
  ]);
  return { configurations: { mutate, validate }, policies };
}

/** Checks whether the controller keeps the registration, which it shows by a webhook for RuleSets. */
export function isKeptByController({ configurations: { validate } }: InstalledRegistration): boolean {
  return (
    !(validate instanceof ApiError) &&
    (ourWebhooks(validate, 'validate') ?? []).some(({ name }) => name === RULE_SET_WEBHOOK)
  );
}

/** Returns the webhooks in our configuration for a phase, or `undefined` if that configuration is not installed. */
export function ourWebhooks(configurations: WebhookConfiguration[], phase: Phase): Webhook[] | undefined {
  const ours = configurations.find((candidate) => nameOf(candidate) === WEBHOOK_CONFIGURATIONS[phase].name);
  return ours && (ours.webhooks ?? []);
}

/** Lists our policies and bindings. Discovery comes first, as listing an unserved kind can give 403 as well as 404. */
async function readPolicies(client: ApiClient): Promise<Map<string, JsonMap[]>> {
  const discovered = await discoverGroup(client, 'admissionregistration.k8s.io');
  const byKind = new Map<string, JsonMap[]>();
  for (const kind of POLICY_KINDS) {
    const served = findServed(discovered, (candidate) => candidate.kind === kind);
    if (served)
      byKind.set(
        kind,
        await listAll(client, collectionPath(served), { query: { labelSelector: POLICY_LABEL } }),
      );
  }
  return byKind;
}
