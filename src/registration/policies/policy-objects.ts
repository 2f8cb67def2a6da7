import type {
  KubernetesObject,
  V1beta1MutatingAdmissionPolicySpec,
  V1NamedRuleWithOperations,
  V1ObjectMeta,
  V1ValidatingAdmissionPolicySpec,
} from '@kubernetes/client-node';
import { labelsFor, manifest } from '../../install/app.js';
import { list } from '../../cel/expression.js';
import { print } from '../../cel/print.js';
import { REQUEST } from '../../rules/framework/cel-context.js';
import { WEBHOOK_APP } from '../names.js';
import {
  entryName,
  failurePolicyOf,
  matchResourcesOf,
  subresourcesOf,
  type WebhookEntry,
} from '../entries.js';
import { POLICY_LABEL } from '../in-process.js';

/** Returns the admission policy for an entry's requests, and the binding that enforces it. */
export function policyWithBinding(
  entry: WebhookEntry,
  installNamespace: string,
  version: string,
  spec: V1ValidatingAdmissionPolicySpec | V1beta1MutatingAdmissionPolicySpec,
): KubernetesObject[] {
  const name = entryName(entry);
  const metadata: V1ObjectMeta = { name, labels: { ...labelsFor(WEBHOOK_APP), [POLICY_LABEL]: 'true' } };
  const apiVersion = `admissionregistration.k8s.io/${version}`;
  const isValidating = entry.phase === 'validate';
  const kind = isValidating ? 'ValidatingAdmissionPolicy' : 'MutatingAdmissionPolicy';
  return [
    manifest(WEBHOOK_APP, apiVersion, kind, metadata, {
      spec: { ...matchFieldsOf(entry, installNamespace), failurePolicy: failurePolicyOf(entry), ...spec },
    }),
    manifest(WEBHOOK_APP, apiVersion, `${kind}Binding`, metadata, {
      spec: isValidating ? { policyName: name, validationActions: ['Deny'] } : { policyName: name },
    }),
  ];
}

/**
 * Returns the fields of a policy that select its requests.
 *
 * kube-controller-manager type-checks a validating policy against each resource that it names with no wildcard, and
 * panics on a schema that has `additionalProperties: true` (Kubernetes issue 135145). A pinned version must stay in the
 * policy, since it makes the API server convert the other versions. So the wildcard goes in the resource: `widgets/*`
 * matches widgets and all their subresources, and a condition leaves out those that no rule concerns. Mutating policies
 * are not type-checked.
 */
function matchFieldsOf(
  entry: WebhookEntry,
  installNamespace: string,
): Pick<V1ValidatingAdmissionPolicySpec, 'matchConstraints' | 'matchConditions'> {
  const { rules, ...constraints } = matchResourcesOf(entry, installNamespace);
  if (entry.phase === 'mutate' || entry.version === undefined)
    return { matchConstraints: { resourceRules: rules, ...constraints } };
  const resourceRules = rules.map((rule): V1NamedRuleWithOperations => ({
    ...rule,
    resources: [`${entry.resource}/*`],
  }));
  const expression = print(
    REQUEST.maybe('subResource')
      .orValue('')
      .in(list(['', ...subresourcesOf(entry)])),
  );
  return {
    matchConstraints: { resourceRules, ...constraints },
    matchConditions: [{ name: 'resource-or-judged-subresource', expression }],
  };
}
