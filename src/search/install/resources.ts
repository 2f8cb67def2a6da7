import type { V1PolicyRule } from '@kubernetes/client-node';
import { InputError } from '../../base/errors.js';
import { quote, didYouMean } from '../../base/text.js';
import { matchesResourceArg } from '../../cluster/resolve-resource.js';
import { BUILT_IN_RESOURCES } from '../../kubernetes/built-in-resources.js';
import { isValidName } from '../../kubernetes/names.js';
import { resourceName } from '../../kubernetes/objects.js';
import { mayReferTo, parseResourceArgs } from '../collect/locate-resource.js';

/** A resource to collect, as far as it can be known with no cluster. */
export interface CollectedResource {
  /** Its name for `index`, which no CRD can make ambiguous. */
  resourceArg: string;
  /** The plural. */
  resource: string;
  /** Two for a name such as `widgets.v1.example.com`, where only a cluster knows if `v1` is a part of the group. */
  groups: string[];
}

const VERSION = /^v\d+((alpha|beta)\d+)?$/;
const ADVICE = 'write a custom resource as PLURAL.GROUP, as "kubectl get crds" names it';
/** What says who may see an object. */
const ACCESS_RESOURCES = [
  { groups: [''], resource: 'namespaces' },
  ...['roles', 'rolebindings', 'clusterroles', 'clusterrolebindings'].map((resource) => ({
    groups: ['rbac.authorization.k8s.io'],
    resource,
  })),
];

/** What a command line's resources mean to RBAC, each once. A name that only a cluster could resolve is an error. */
export function collectedResources(
  texts: readonly string[],
  warn: (message: string) => void,
): CollectedResource[] {
  const asTyped = texts.flatMap((text) => text.split(','));
  const all = parseResourceArgs(texts).map(
    (resourceArg) => builtInFor(resourceArg) ?? customFor(resourceArg, asTyped.includes(resourceArg), warn),
  );
  return [...new Map(all.map((each) => [each.resourceArg, each])).values()];
}

function builtInFor(resourceArg: string): CollectedResource | undefined {
  const found =
    BUILT_IN_RESOURCES.find((candidate) => matchesResourceArg(resourceArg, candidate)) ??
    BUILT_IN_RESOURCES.find((candidate) => mayReferTo(resourceArg, candidate));
  if (!found) return undefined;
  const { group, resource } = found;
  const [, version = ''] = resourceArg.split('.');
  const hasVersion = group !== '' && VERSION.test(version);
  return {
    resourceArg: hasVersion ? `${resource}.${version}.${group}` : resourceName(found),
    resource,
    groups: [group],
  };
}

function customFor(
  resourceArg: string,
  isLowerCase: boolean,
  warn: (message: string) => void,
): CollectedResource {
  const [resource = '', first = '', ...rest] = resourceArg.split('.');
  const groups = [[first, ...rest], ...(VERSION.test(first) ? [rest] : [])]
    .filter((parts) => parts.length > 1)
    .map((parts) => parts.join('.'));
  const names = BUILT_IN_RESOURCES.map(first === '' ? (each) => each.resource : resourceName);
  const suggestion = didYouMean(resourceArg, names);
  const hint = suggestion.includes('did you mean') ? suggestion : '';
  // The group of a CRD has a dot.
  if (groups.length === 0 || !isValidName(resourceArg, 'subdomain'))
    throw new InputError(
      `${quote(resourceArg)} is no built-in resource that can be watched; ${ADVICE}${hint}`,
    );
  if (!isLowerCase)
    throw new InputError(`only a cluster knows the plural of ${quote(resourceArg)}; ${ADVICE}`);
  if (BUILT_IN_RESOURCES.some(({ group }) => groups.includes(group)))
    warn(`${quote(resourceArg)} is not among the built-in resources that this release knows${hint}`);
  else if (!resource.endsWith('s'))
    warn(`${quote(resource)} does not look like a plural, and RBAC knows no other name; ${ADVICE}`);
  return { resourceArg, resource, groups };
}

/** The RBAC rules to collect some resources, and the namespaces and RBAC that say who may see them. */
export function collectorRbacRules(collected: readonly CollectedResource[]): V1PolicyRule[] {
  const byGroup = new Map<string, Set<string>>();
  for (const { groups, resource } of [...collected, ...ACCESS_RESOURCES])
    for (const group of groups) byGroup.set(group, (byGroup.get(group) ?? new Set<string>()).add(resource));
  return [...byGroup].map(([group, resources]): V1PolicyRule => ({
    apiGroups: [group],
    resources: [...resources],
    verbs: ['list', 'watch'],
  }));
}
