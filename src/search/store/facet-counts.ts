import type { Facet } from '../query/query.js';
import type { Matches } from './store.js';

/** Adds `matches` objects that share the same facet values to `counts`, which is keyed by facet and value. */
export function addCounts(
  counts: Map<string, Matches['counts'][number]>,
  facets: readonly Facet[],
  values: Record<Facet, string>,
  matches: number,
): void {
  for (const facet of new Set(facets)) {
    const key = `${facet} ${values[facet]}`;
    counts.set(key, { [facet]: values[facet], count: (counts.get(key)?.count ?? 0) + matches });
  }
}
