import type { JsonMap } from '../base/json.js';
import { stringAt } from '../base/paths.js';
import {
  labelsOf,
  nameOf,
  resourceName,
  sameKind,
  groupVersionKindOf,
  type Resource,
} from '../kubernetes/objects.js';
import {
  toCachedObject,
  type Lookups,
  type CachedObject,
  type WatchSpec,
} from '../rules/framework/lookups.js';
import { selectedKindWatch, CRDS, selectedKinds } from '../rules/framework/selected-kinds.js';
import type { RuleSet } from './rule-set.js';

/** Returns lookups served from a fixed list of objects (classes, Namespaces and CRDs) instead of a cluster. */
export function staticLookups(ruleSet: RuleSet, objects: readonly JsonMap[]): Lookups {
  const watches = ruleSet.watches();
  const lists = new Map<string, CachedObject[]>();
  // A kind that a rule lists by name comes last and wins, since its watch may keep more fields.
  for (const watch of [...selectedKindWatches(watches, objects), ...watches]) {
    const ofKind = objects.filter((object) => sameKind(groupVersionKindOf(object), watch));
    lists.set(
      resourceName(watch),
      ofKind.map((object) => toCachedObject(object, stringAt(object, ['apiVersion']), watch)),
    );
  }
  const cached = (resource: Resource): CachedObject[] => lists.get(resourceName(resource)) ?? [];
  return { cached, fresh: (resource) => Promise.resolve(cached(resource)), isPartial: true };
}

function selectedKindWatches(watches: readonly WatchSpec[], objects: readonly JsonMap[]): WatchSpec[] {
  const selectors = watches.flatMap(({ kindSelectors = [] }) => kindSelectors);
  return objects
    .filter((object) => sameKind(groupVersionKindOf(object), CRDS))
    .flatMap((crd) =>
      selectedKinds([{ name: nameOf(crd), labels: labelsOf(crd) }], selectors).map((resource) =>
        selectedKindWatch({ ...resource, kind: stringAt(crd, ['spec', 'names', 'kind']) }, watches),
      ),
    );
}
