import type { Path } from '../../base/paths.js';
import type { Resource } from '../../kubernetes/objects.js';
import type { LabelMatcher } from '../../kubernetes/selectors.js';
import type { Summary, Watch } from '../framework/lookups.js';
import { CLASS_ANNOTATIONS } from './class-ranking.js';

export const CRDS: Resource = {
  group: 'apiextensions.k8s.io',
  kind: 'CustomResourceDefinition',
  resource: 'customresourcedefinitions',
};

/** What is kept of each class of a kind. */
export function classWatch({ group, kind, resource }: Resource, keepFields: Path[] = []): Watch {
  return { group, kind, resource, keepLabels: true, keepAnnotations: CLASS_ANNOTATIONS, keepFields };
}

/** The watch of the CRDs among which a selector finds class kinds. */
export function crdWatch(selector: LabelMatcher): Watch {
  return {
    ...CRDS,
    keepLabels: true,
    keepAnnotations: [],
    onlyWithLabels: selector.requirements.filter(({ negated }) => !negated).map(({ key }) => key),
    kindSelectors: [selector],
  };
}

/** The resources whose CRDs any selector matches. Their `kind` is "", since a CRD's metadata does not hold it. */
export function classKindsFromCrds(
  crds: readonly Pick<Summary, 'name' | 'labels'>[],
  selectors: readonly LabelMatcher[],
): Resource[] {
  return crds
    .filter(({ labels }) => selectors.some(({ matches }) => matches(labels)))
    .map(({ name }) => {
      const [resource = '', ...group] = name.split('.');
      return { group: group.join('.'), kind: '', resource };
    });
}
