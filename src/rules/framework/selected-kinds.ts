import type { Resource } from '../../kubernetes/objects.js';
import type { LabelMatcher } from '../../kubernetes/selectors.js';
import type { CachedObject, WatchSpec } from './lookups.js';

// A rule can look up kinds that it does not name, by a label selector on their CRDs. See `WatchSpec.kindSelectors`.

export const CRDS: Resource = {
  group: 'apiextensions.k8s.io',
  kind: 'CustomResourceDefinition',
  resource: 'customresourcedefinitions',
};

/** Returns the resources whose CRDs match any selector. Their `kind` is "", since a CRD's metadata does not hold it. */
export function selectedKinds(
  crds: readonly Pick<CachedObject, 'name' | 'labels'>[],
  selectors: readonly LabelMatcher[],
): Resource[] {
  return crds
    .filter(({ labels }) => selectors.some(({ matches }) => matches(labels)))
    .map(({ name }) => {
      const [resource = '', ...group] = name.split('.');
      return { group: group.join('.'), kind: '', resource };
    });
}

/** Returns the watch for a resource that was found through the `kindSelectors` of `watches`. */
export function selectedKindWatch(
  { group, kind, resource }: Resource,
  watches: readonly WatchSpec[],
): WatchSpec {
  const keepAnnotations = [...new Set(watches.flatMap(({ kindAnnotations = [] }) => kindAnnotations))];
  return { group, kind, resource, keepLabels: true, keepAnnotations };
}
