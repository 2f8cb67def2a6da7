import type { JsonMap } from '../base/json.js';
import { stringAt } from '../base/paths.js';
import { resourceName, sameKind, typeOf, type Resource } from '../kubernetes/objects.js';
import { summarize, type Lookups, type Summary } from '../rules/lookups.js';
import type { RuleSet } from './rule-set.js';

/** Lookups in a fixed list of classes and namespaces. */
export function staticLookups(ruleSet: RuleSet, objects: readonly JsonMap[]): Lookups {
  const lists = new Map<string, Summary[]>();
  for (const watch of ruleSet.watches()) {
    const ofKind = objects.filter((object) => sameKind(typeOf(object), watch));
    lists.set(
      resourceName(watch),
      ofKind.map((object) => summarize(object, stringAt(object, ['apiVersion']), watch)),
    );
  }
  const cached = (resource: Resource): Summary[] => lists.get(resourceName(resource)) ?? [];
  return { cached, fresh: (resource) => Promise.resolve(cached(resource)) };
}
