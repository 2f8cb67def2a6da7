import { addTo } from '../base/multimap.js';
import type { Grant, Scope, SourceKey } from './store/store.js';

/** A store expands a grant with `resourceNames` into one entry for each name, namespace and source. */
const MAX_NAMED_OBJECTS = 250_000;

/** Some sources, as a linked list. Grants that hold for the same sources share one, so they are easy to group. */
interface SourceList {
  source: SourceKey;
  rest?: SourceList;
}

/** Gathers what a caller is granted of each source into the scopes of one query. */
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

  /** The scopes within some namespaces, or all if none is given. A warning says if any had to be left out. */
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

/** The same grants, with those of whole namespaces made into one, and without those that reach nothing. */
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
