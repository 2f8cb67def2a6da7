import type {
  KubernetesObject,
  V1beta1MutatingAdmissionPolicy as Policy,
  V1beta1MutatingAdmissionPolicyBinding as Binding,
} from '@kubernetes/client-node';
import { groupBy } from '../../base/multimap.js';
import { NAME_FORMATS } from '../../kubernetes/names.js';
import { NAME_SUFFIX } from '../entries.js';

/**
 * Merges the mutating policies that differ only in their resource, as those for Deployments and StatefulSets often do.
 *
 * Each resource keeps a binding under its own name, and a merged policy is named after all its resources. So when a
 * change of rules splits or merges policies, an apply adds the new ones before it points the bindings at them, and an
 * old one that nobody deletes has no binding left.
 */
export function withSharedPolicies(objects: readonly KubernetesObject[]): KubernetesObject[] {
  const policies = objects.filter(({ kind }) => kind === 'MutatingAdmissionPolicy') as Policy[];
  const replacements = new Map<KubernetesObject, KubernetesObject[]>();
  for (const same of groupBy(policies, ({ spec }) =>
    JSON.stringify({ ...spec, matchConstraints: { ...spec?.matchConstraints, resourceRules: [] } }),
  )) {
    const name =
      same.map(({ metadata }) => metadata?.name?.slice(0, -NAME_SUFFIX.length)).join('.') + NAME_SUFFIX;
    if (same.length === 1 || name.length > NAME_FORMATS.subdomain.maxLength) continue;
    const [first] = same;
    const resourceRules = same.flatMap(({ spec }) => spec?.matchConstraints?.resourceRules ?? []);
    const shared: Policy = {
      ...first,
      metadata: { ...first.metadata, name },
      spec: { ...first.spec, matchConstraints: { ...first.spec?.matchConstraints, resourceRules } },
    };
    for (const policy of same) {
      const binding = objects[objects.indexOf(policy) + 1] as Binding;
      const { resourceRules: own, matchPolicy } = policy.spec?.matchConstraints ?? {};
      const rebound: Binding = {
        ...binding,
        spec: { policyName: name, matchResources: { resourceRules: own, matchPolicy } },
      };
      replacements.set(policy, policy === first ? [shared] : []).set(binding, [rebound]);
    }
  }
  return objects.flatMap((object) => replacements.get(object) ?? [object]);
}
