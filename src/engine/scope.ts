import type { JsonMap } from '../base/json.js';
import { quote } from '../base/text.js';
import { allBut, onlyIn, type NamespaceSet } from '../kubernetes/namespace-set.js';
import { kindName, nameOf, namespaceOf, typeOf, type GroupKind } from '../kubernetes/objects.js';
import { PHASES, type Phase } from '../rules/phase.js';
import type { Write } from '../rules/rule.js';
import type { Rule } from './compile-rule.js';

// Whether a rule applies to a write is decided here, for the server, the registration and every command.

/** Why a rule does not apply to a write. */
export interface Skip {
  reason: string;
  /** The version that the rule is pinned to, when all that is wrong is that the object is in another. */
  needsVersion?: string;
}

/** Where no rule applies: an outage must not keep the cluster, or the webhook itself, from recovering. */
export function protectedNamespaces(installNamespace?: string): string[] {
  return installNamespace === undefined ? ['kube-system'] : ['kube-system', installNamespace];
}

/** The namespace that admission takes an object to be in. A Namespace is in itself. */
export function namespaceInAdmission(object: JsonMap, fallback = ''): string {
  return kindName(typeOf(object)) === 'Namespace' ? nameOf(object) : namespaceOf(object) || fallback;
}

/** The phases that see a write. An update of a subresource can change a frozen label, but is no place to write one. */
export function phasesSeeing(subresource: string): readonly Phase[] {
  return subresource === '' ? PHASES : ['validate'];
}

/** Nothing means that the rule applies. `pinned` is the version that the resource's rules are written for. */
export function whySkipped(
  rule: Rule,
  pinned: string | undefined,
  write: Write,
  installNamespace?: string,
): Skip | undefined {
  const reason = whyNotIn(write.namespace, rule, installNamespace);
  if (reason !== undefined) return { reason };
  if (pinned === undefined || pinned === write.version) return undefined;
  return {
    reason: `the rule is for ${pinned}, and only an API server can convert ${quote(write.version)}`,
    needsVersion: pinned,
  };
}

/** Why a rule applies to nothing in a namespace, which is "" for cluster-scoped objects. */
export function whyNotIn(namespace: string, rule: Rule, installNamespace?: string): string | undefined {
  if (protectedNamespaces(installNamespace).includes(namespace)) return `no rule applies in ${namespace}`;
  if (rule.excludeNamespaces.includes(namespace)) return `the rule excludes the namespace ${namespace}`;
  if (rule.namespaces && !rule.namespaces.includes(namespace))
    return `the rule applies only in ${rule.namespaces.join(', ')}`;
  return undefined;
}

/** Why a rule leaves out some objects of a search in one namespace or, with "", in all. */
export function whyNotThroughout(
  namespace: string,
  namespaced: boolean,
  rule: Rule,
  installNamespace?: string,
): string | undefined {
  if (!namespaced || namespace !== '') return whyNotIn(namespaced ? namespace : '', rule, installNamespace);
  const { only, names } = namespacesOf(rule);
  return only || names.length > 0 ? 'it does not apply in every namespace' : undefined;
}

/** Whether a rule can never apply to a resource, since it lists namespaces and the resource has none. */
export function missesClusterScoped(rule: Rule, resource: GroupKind & { namespaced: boolean }): boolean {
  return !resource.namespaced && kindName(resource) !== 'Namespace' && whyNotIn('', rule) !== undefined;
}

/** The namespaces that a rule's own keys give it, for a call condition. */
export function namespacesOf({ namespaces, excludeNamespaces }: Rule): NamespaceSet {
  return namespaces ? onlyIn(namespaces, excludeNamespaces) : allBut(excludeNamespaces);
}
