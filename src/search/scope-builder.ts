import { addTo } from '../base/multimap.js';
import type { Grant, Scope, SourceKey } from './store/store.js';

/** Caps a query's size: the store expands `resourceNames` into one entry for each name, namespace and source. */
const MAX_NAMED_OBJECTS = 250_000;

/** A linked list of sources. Grants that apply to the same sources share one list, so it can serve as a map key. */
interface SourceList {
  source: SourceKey;
  rest?: SourceList;
}

/** Groups a caller's grants on each source into the scopes of one query. */
export class ScopeBuilder {
  readonly #sources = new Map<Grant, SourceList>();

  add({ cluster, resource }: SourceKey, grants: readonly Grant[]): void {
    const extendedLists = new Map<SourceList | undefined, SourceList>();
    for (const grant of grants) {
      const rest = this.#sources.get(grant);
      const list = extendedLists.get(rest) ?? { source: { cluster, resource }, rest };
      extendedLists.set(rest, list);
      this.#sources.set(grant, list);
    }
  }

  /**
   * Returns the scopes, narrowed to the `wanted` namespaces unless that list is empty. Scopes that would exceed
   * `MAX_NAMED_OBJECTS` are left out, with a warning.
   */
  build(wanted: readonly string[]): { scopes: Scope[]; warnings: string[] } {
    const bySources = new Map<SourceList, Grant[]>();
    for (const [grant, list] of this.#sources) addTo(bySources, list, narrowGrant(grant, wanted));
    const all = [...bySources].flatMap(([list, grants]) => {
      const sources = sourcesIn(list);
      return mergeGrants(grants).map((grant): Scope => ({ ...grant, sources }));
    });
    let budget = MAX_NAMED_OBJECTS;
    const scopes = all.filter(({ sources, namespaces, names }) => {
      const namedObjects = (names?.length ?? 0) * (namespaces?.length ?? 1) * sources.length;
      if (namedObjects > budget) return false;
      budget -= namedObjects;
      return true;
    });
    const warning = `your roles name more than ${MAX_NAMED_OBJECTS} objects by resourceNames, so some may be missing; name a namespace or a resource`;
    return { scopes, warnings: scopes.length < all.length ? [warning] : [] };
  }
}

function narrowGrant(grant: Grant, wanted: readonly string[]): Grant {
  if (wanted.length === 0) return grant;
  return { ...grant, namespaces: grant.namespaces?.filter(({ name }) => wanted.includes(name)) };
}

/** Merges the grants of whole namespaces into one, and drops grants whose list of namespaces is empty. */
function mergeGrants(grants: readonly Grant[]): Grant[] {
  const isOfWholeNamespaces = ({ namespaces, names }: Grant): boolean => !!namespaces && !names;
  const whole = {
    namespaces: grants.filter(isOfWholeNamespaces).flatMap(({ namespaces = [] }) => namespaces),
  };
  return [whole, ...grants.filter((grant) => !isOfWholeNamespaces(grant))].filter(
    ({ namespaces }) => namespaces?.length !== 0,
  );
}

function sourcesIn(list: SourceList): SourceKey[] {
  const sources: SourceKey[] = [];
  for (let link: SourceList | undefined = list; link; link = link.rest) sources.push(link.source);
  return sources;
}
