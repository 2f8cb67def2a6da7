import type { JsonMap } from '../base/json.js';
import { stringAt } from '../base/paths.js';
import { labelsOf, nameOf, resourceName, sameKind, typeOf, type Resource } from '../kubernetes/objects.js';
import { summarize, type Lookups, type Summary, type Watch } from '../rules/lookups.js';
import { classWatch, CRDS, definedKinds } from '../rules/select-class/class-kinds.js';
import type { RuleSet } from './rule-set.js';

/** Lookups in a fixed list of classes, namespaces and the CRDs of class kinds. */
export function staticLookups(ruleSet: RuleSet, objects: readonly JsonMap[]): Lookups {
  const watches = ruleSet.watches();
  const lists = new Map<string, Summary[]>();
  // A kind that a rule lists comes last, since its watch may keep more.
  for (const watch of [...definedWatches(watches, objects), ...watches]) {
    const ofKind = objects.filter((object) => sameKind(typeOf(object), watch));
    lists.set(
      resourceName(watch),
      ofKind.map((object) => summarize(object, stringAt(object, ['apiVersion']), watch)),
    );
  }
  const cached = (resource: Resource): Summary[] => lists.get(resourceName(resource)) ?? [];
  return { cached, fresh: (resource) => Promise.resolve(cached(resource)), isPartial: true };
}

function definedWatches(watches: readonly Watch[], objects: readonly JsonMap[]): Watch[] {
  const selectors = watches.flatMap(({ kindSelectors = [] }) => kindSelectors);
  return objects
    .filter((object) => sameKind(typeOf(object), CRDS))
    .flatMap((crd) =>
      definedKinds([{ name: nameOf(crd), labels: labelsOf(crd) }], selectors).map((resource) =>
        classWatch({ ...resource, kind: stringAt(crd, ['spec', 'names', 'kind']) }),
      ),
    );
}
