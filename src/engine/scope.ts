import type { JsonMap } from '../base/json.js';
import type { Path } from '../base/paths.js';
import { quote } from '../base/text.js';
import {
  allNamespacesExcept,
  namespacesOverlap,
  onlyNamespaces,
  type NamespaceSet,
} from '../kubernetes/namespace-set.js';
import {
  kindName,
  LABELS,
  labelsOf,
  nameOf,
  namespaceOf,
  sameKind,
  groupVersionKindOf,
  type GroupKind,
} from '../kubernetes/objects.js';
import { isPlaceholder } from '../kubernetes/placeholders.js';
import { isContradictory, type Requirement } from '../kubernetes/selectors.js';
import { namespaceLabels, lookUpNamespace, NAMESPACES } from '../rules/framework/namespace.js';
import { placeholderReason, whyUnresolved } from '../rules/framework/unresolved-values.js';
import { PHASES, type Phase } from '../rules/framework/phase.js';
import type { Write } from '../rules/framework/write.js';
import type { Rule, Selectors, Target } from './rule.js';
import type { ScopeSelector } from './compile-selector.js';
import { isMirrorPodWrite, MIRROR_REASON, writesPodSpec } from './mirror-pods.js';

// Whether a rule applies to a write is decided here, for the server, the registration and every command.

/** Why a rule does not apply to a write. */
export interface Skip {
  reason: string;
  /** The version that the rule is pinned to, when all that is wrong is that the object is in another. */
  needsVersion?: string;
  /** The rule might apply, for all that we know, so the user is warned. */
  isUncertain?: boolean;
}

/** The webhook entry of the rules with no `namespaceSelector`, where others on their resource have one. */
const ANY_NAMESPACE = 'any';

/** Where no rule applies: an outage must not keep the cluster, or the webhook itself, from recovering. */
export function protectedNamespaces(installNamespace?: string): string[] {
  return installNamespace === undefined ? ['kube-system'] : ['kube-system', installNamespace];
}

/** The namespace that admission takes an object to be in. A Namespace is in itself. */
export function namespaceInAdmission(object: JsonMap, fallback = ''): string {
  return kindName(groupVersionKindOf(object)) === 'Namespace'
    ? nameOf(object)
    : namespaceOf(object) || fallback;
}

/** The phases that see a write. An update of a subresource can change a frozen label, but is no place to write one. */
export function phasesForSubresource(subresource: string): readonly Phase[] {
  return subresource === '' ? PHASES : ['validate'];
}

/** Why a rule does not apply to an object, as the rules before it left that. Nothing means that it does. */
export function whySkipped(
  rule: Rule,
  target: Target,
  object: JsonMap,
  write: Write,
  installNamespace?: string,
): Skip | undefined | Promise<Skip | undefined> {
  const unresolved = write.hasPlaceholders
    ? whyScopeUnresolved(rule, object, write, installNamespace)
    : undefined;
  if (unresolved !== undefined) return { reason: `skipped, since ${unresolved}`, isUncertain: true };
  const reason =
    whyNamespaceExcluded(write.namespace, rule, installNamespace) ??
    whyNotSelected(rule, object, write) ??
    whyMirrorPodSkipped(rule, write);
  if (reason !== undefined) return { reason };
  const pinned = target.version ?? write.version;
  const otherVersion =
    pinned === write.version
      ? undefined
      : {
          reason: `the rule is for ${pinned}, and only an API server can convert ${quote(write.version)}`,
          needsVersion: pinned,
          isUncertain: true,
        };
  if (write.entry === undefined && !rule.namespaceSelector) return otherVersion;
  return whyNamespaceNotSelected(rule, target, write).then((skip) => skip ?? otherVersion);
}

/** Why a placeholder keeps us from telling whether a rule applies. */
function whyScopeUnresolved(
  rule: Rule,
  object: JsonMap,
  write: Write,
  installNamespace?: string,
): string | undefined {
  if (isPlaceholder(write.namespace) && (rule.namespaces || rule.excludeNamespaces.length > 0))
    return placeholderReason('the namespace');
  if (whyNamespaceExcluded(write.namespace, rule, installNamespace) !== undefined) return undefined;
  return whyUnresolved(selectorPaths(rule, write), object, write);
}

/** A rule that only judges sees an object on its way out of the selector too, or two writes would get round it. */
function whyNotSelected(rule: Rule, object: JsonMap, write: Write): string | undefined {
  if (isSelected(rule, object, write)) return undefined;
  if (rule.phase === 'validate' && write.stored && isSelected(rule, write.stored, write)) return undefined;
  return `the ${write.kind}'s labels do not match the rule's selector`;
}

/** A rule that writes only in the spec does not run on a mirror Pod, so it cannot deny one for lack of a value. */
function whyMirrorPodSkipped(rule: Rule, write: Write): string | undefined {
  const isSkipped = isMirrorPodWrite(write) && rule.steps(write).every((step) => writesPodSpec(step, write));
  return isSkipped ? MIRROR_REASON : undefined;
}

/** The API server's verdict on the entry that it called stands, whatever we know of the Namespace. */
async function whyNamespaceNotSelected(rule: Rule, target: Target, write: Write): Promise<Skip | undefined> {
  const selector = entrySelectorOf(rule, write);
  if (write.entry === webhookEntryIdOf(rule, write)) return undefined;
  const called = target.rules.find(
    (other) => other.phase === rule.phase && webhookEntryIdOf(other, write) === write.entry,
  );
  // Rules that only judge do not depend on each other, so each can be left to its own entry.
  if (called && rule.phase === 'validate')
    return { reason: 'the API server calls another entry for this rule' };
  if (!selector || write.namespace === '') return undefined;

  const unselected = {
    reason: `the labels of the namespace ${write.namespace} do not match the rule's namespaceSelector`,
  };
  if (isContradictory([...selector.requirements, ...(called?.namespaceSelector?.requirements ?? [])]))
    return unselected;
  const namespace = await lookUpNamespace(write);
  if (typeof namespace === 'string')
    return { reason: `its namespaceSelector cannot be judged, since ${namespace}`, isUncertain: true };
  const labels = namespaceLabels(namespace.name, namespace.labels);
  if (write.hasPlaceholders && selector.requirements.some(({ key }) => isPlaceholder(labels[key])))
    return { reason: `skipped, since ${placeholderReason('a label of the Namespace')}`, isUncertain: true };
  return selector.matches(labels) ? undefined : unselected;
}

/** The `namespaceSelector` that the API server is to judge. On Namespaces it would miss one that leaves it. */
export function entrySelectorOf(
  { namespaceSelector }: Selectors,
  kind: GroupKind,
): ScopeSelector | undefined {
  return sameKind(kind, NAMESPACES) ? undefined : namespaceSelector;
}

/** The ID of the webhook entry through which the API server calls for a rule. */
export function webhookEntryIdOf(rule: Selectors, kind: GroupKind): string {
  return entrySelectorOf(rule, kind)?.id ?? ANY_NAMESPACE;
}

/** What a rule asks of an object's own labels. A Namespace is judged by its own. */
export function ownLabelRequirements(
  { objectSelector, namespaceSelector }: Selectors,
  kind: GroupKind,
): Requirement[] {
  const selectors = sameKind(kind, NAMESPACES) ? [objectSelector, namespaceSelector] : [objectSelector];
  return selectors.flatMap((selector) => selector?.requirements ?? []);
}

function selectorPaths(rule: Selectors, kind: GroupKind): Path[] {
  return ownLabelRequirements(rule, kind).map(({ key }) => [...LABELS, key]);
}

/** Whether an object's own labels put it in a rule's scope. */
export function isSelected(
  { objectSelector, namespaceSelector }: Selectors,
  object: JsonMap,
  kind: GroupKind,
): boolean {
  if (!objectSelector && !namespaceSelector) return true;
  if (!sameKind(kind, NAMESPACES)) return objectSelector?.matches(labelsOf(object)) ?? true;
  const labels = namespaceLabels(nameOf(object), labelsOf(object));
  return [objectSelector, namespaceSelector].every((selector) => selector?.matches(labels) ?? true);
}

/** What a rule reads of an object beside its own `reads`: its selectors' labels, and of a Namespace its `fromNamespace`. */
export function scopeReads(rule: Rule, kind: GroupKind): Path[] {
  const labels = selectorPaths(rule, kind);
  return sameKind(kind, NAMESPACES) ? [...labels, ...(rule.namespaceReads ?? [])] : labels;
}

/**
 * Whether two rules can apply to one object. `isWritten` tells the labels that either of them writes, and so
 * could move an object from one's selector into the other's.
 */
export function scopesOverlap(
  left: Rule,
  right: Rule,
  kind: GroupKind,
  isWritten: (label: string) => boolean,
): boolean {
  if (!namespacesOverlap(namespacesOf(left), namespacesOf(right))) return false;
  const onObject = [left, right].flatMap((rule) => ownLabelRequirements(rule, kind));
  const onNamespace = [left, right].flatMap((rule) => entrySelectorOf(rule, kind)?.requirements ?? []);
  return !isContradictory(onObject.filter(({ key }) => !isWritten(key))) && !isContradictory(onNamespace);
}

/** Why a rule applies to nothing in a namespace, which is "" for cluster-scoped objects. */
export function whyNamespaceExcluded(
  namespace: string,
  rule: Rule,
  installNamespace?: string,
): string | undefined {
  if (protectedNamespaces(installNamespace).includes(namespace)) return `no rule applies in ${namespace}`;
  if (rule.excludeNamespaces.includes(namespace)) return `the rule excludes the namespace ${namespace}`;
  if (rule.namespaces && !rule.namespaces.includes(namespace))
    return `the rule applies only in ${rule.namespaces.join(', ')}`;
  return undefined;
}

/** Why a rule leaves out some objects of a search in one namespace or, with "", in all. */
export function whyPartlyOutOfScope(
  namespace: string,
  namespaced: boolean,
  rule: Rule,
  installNamespace?: string,
): string | undefined {
  const bySelector =
    rule.objectSelector || (namespaced && rule.namespaceSelector) ? 'it has a selector' : undefined;
  if (!namespaced || namespace !== '')
    return whyNamespaceExcluded(namespaced ? namespace : '', rule, installNamespace) ?? bySelector;
  const { only, names } = namespacesOf(rule);
  return only || names.length > 0 ? 'it does not apply in every namespace' : bySelector;
}

/** Whether a rule can never apply to a resource, since it lists namespaces and the resource has none. */
export function excludesClusterScoped(rule: Rule, resource: GroupKind & { namespaced: boolean }): boolean {
  return (
    !resource.namespaced && kindName(resource) !== 'Namespace' && whyNamespaceExcluded('', rule) !== undefined
  );
}

/** The namespaces that a rule's own keys give it, for a call condition. */
export function namespacesOf({ namespaces, excludeNamespaces }: Rule): NamespaceSet {
  return namespaces ? onlyNamespaces(namespaces, excludeNamespaces) : allNamespacesExcept(excludeNamespaces);
}
