import type { JsonMap } from '../../base/json.js';
import { labelsFor, manifest } from '../../install/app.js';
import { WEBHOOK_APP } from '../names.js';
import { entryName, failurePolicyOf, requestsOf, type WebhookEntry } from '../registration/entries.js';
import { POLICY_LABEL } from './in-process.js';

/** A policy for the requests of an entry, and the binding that puts it in force. */
export function policyWithBinding(
  entry: WebhookEntry,
  installNamespace: string,
  version: string,
  spec: JsonMap,
): JsonMap[] {
  const name = entryName(entry);
  const metadata = { name, labels: { ...labelsFor(WEBHOOK_APP), [POLICY_LABEL]: 'true' } };
  const object = (kind: string, body: JsonMap): JsonMap =>
    manifest(WEBHOOK_APP, `admissionregistration.k8s.io/${version}`, kind, metadata, { spec: body });
  const { rules: resourceRules, ...constraints } = requestsOf(entry, installNamespace);
  const isValidating = entry.phase === 'validate';
  const kind = isValidating ? 'ValidatingAdmissionPolicy' : 'MutatingAdmissionPolicy';
  return [
    object(kind, {
      matchConstraints: { resourceRules, ...constraints },
      failurePolicy: failurePolicyOf(entry),
      ...spec,
    }),
    object(`${kind}Binding`, { policyName: name, ...(isValidating && { validationActions: ['Deny'] }) }),
  ];
}
