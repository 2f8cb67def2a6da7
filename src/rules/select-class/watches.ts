import type { Path } from '../../base/paths.js';
import type { Resource } from '../../kubernetes/objects.js';
import type { LabelMatcher } from '../../kubernetes/selectors.js';
import type { WatchSpec } from '../framework/lookups.js';
import { CRDS } from '../framework/selected-kinds.js';
import { CLASS_ANNOTATIONS } from './class-ranking.js';

/** Returns the watch for one kind of class. */
export function classWatch({ group, kind, resource }: Resource, keepFields: Path[] = []): WatchSpec {
  return { group, kind, resource, keepLabels: true, keepAnnotations: CLASS_ANNOTATIONS, keepFields };
}

/** Returns the watch on CRDs that discovers the class kinds matching a `classKinds` selector. */
export function crdWatch(selector: LabelMatcher): WatchSpec {
  return {
    ...CRDS,
    keepLabels: true,
    keepAnnotations: [],
    onlyWithLabels: selector.requirements.filter(({ negated }) => !negated).map(({ key }) => key),
    kindSelectors: [selector],
    kindAnnotations: CLASS_ANNOTATIONS,
  };
}
