import type { V1LabelSelector, V1RuleWithOperations } from '@kubernetes/client-node';
import type { Rule, Target } from '../engine/rule.js';
import type { ScopeSelector } from '../engine/compile-selector.js';
import { webhookEntryIdOf, entrySelectorOf, protectedNamespaces, scopeReads } from '../engine/scope.js';
import { resourceName } from '../kubernetes/objects.js';
import { isContradictory, toMatchExpressions } from '../kubernetes/selectors.js';
import { subresourcesChanging } from '../kubernetes/subresources.js';
import { NAMESPACE_NAME_LABEL } from '../rules/framework/namespace.js';
import type { Phase } from '../rules/framework/phase.js';

/** A resource's rules of one phase that share a `namespaceSelector`. It has an ID unless none of the phase has one. */
export interface WebhookEntry extends Target {
  phase: Phase;
  id?: string;
  selector?: ScopeSelector;
}

/** A resource's entries in a phase: one for each distinct `namespaceSelector`, since a call condition cannot see the namespace. */
export function entriesOf(target: Target, phase: Phase): WebhookEntry[] {
  const entries = new Map<string, WebhookEntry>();
  for (const rule of target.rules.filter((candidate) => candidate.phase === phase)) {
    const id = webhookEntryIdOf(rule, target);
    const selector = entrySelectorOf(rule, target);
    const entry = entries.get(id) ?? { ...target, phase, id, selector, rules: [] };
    entries.set(id, entry);
    entry.rules.push(rule);
  }
  const all = [...entries.values()];
  return all.some(({ selector }) => selector) ? all : all.map((entry) => ({ ...entry, id: undefined }));
}

/** The name of an entry's webhook, and of its policy. */
export function entryName(entry: WebhookEntry): string {
  return `${entry.selector ? `${entry.selector.id}.` : ''}${resourceName(entry)}.kube-usher.dev`;
}

/** The subresources through which an update can change what an entry's rules judge. */
export function subresourcesOf(entry: WebhookEntry): string[] {
  const { phase, rules } = entry;
  const evaluatedPaths =
    phase === 'validate' ? rules.flatMap((rule) => [...rule.reads, ...scopeReads(rule, entry)]) : [];
  return subresourcesChanging(entry, evaluatedPaths);
}

/** The requests that an entry concerns, in the keys that a webhook and a policy's `matchConstraints` share. */
export function matchResourcesOf(
  entry: WebhookEntry,
  installNamespace: string,
): { rules: V1RuleWithOperations[]; matchPolicy: string; namespaceSelector: V1LabelSelector } {
  const { group, version = '*', resource, rules, selector } = entry;
  const operations = [
    ...(rules.some(({ trigger }) => trigger.create) ? ['CREATE'] : []),
    ...(rules.some(({ trigger }) => trigger.update !== 'never') ? ['UPDATE'] : []),
  ];
  const resources = [resource, ...subresourcesOf(entry).map((name) => `${resource}/${name}`)];
  const excludedNamespaces = protectedNamespaces(installNamespace);
  return {
    rules: [{ apiGroups: [group], apiVersions: [version], resources, operations, scope: '*' }],
    matchPolicy: 'Equivalent',
    namespaceSelector: {
      matchExpressions: [
        { key: NAMESPACE_NAME_LABEL, operator: 'NotIn', values: excludedNamespaces },
        ...toMatchExpressions(selector?.requirements ?? []),
      ],
    },
  };
}

/** `Fail` if any of an entry's rules asks for it. */
export function failurePolicyOf({ rules }: WebhookEntry): 'Fail' | 'Ignore' {
  return rules.some(({ failurePolicy }) => failurePolicy === 'Fail') ? 'Fail' : 'Ignore';
}

/**
 * The rules of other entries that a call to this one runs too, and that repair an old object or read its Namespace.
 * A rule in warn mode is not among them: it changes nothing, so this entry need not be called for its sake.
 */
export function neighboursOf(entry: WebhookEntry, entries: readonly WebhookEntry[]): Rule[] {
  const canOverlap = (other: WebhookEntry): boolean =>
    !isContradictory([entry, other].flatMap(({ selector }) => selector?.requirements ?? []));
  if (entry.phase !== 'mutate') return [];
  return entries
    .filter((other) => other !== entry && canOverlap(other))
    .flatMap(({ rules }) => rules.filter(({ mode }) => mode === 'enforce'))
    .filter((rule) => rule.steps(entry).some(({ repairs, lookup }) => repairs ?? lookup));
}
