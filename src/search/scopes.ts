import { addTo } from '../base/multimap.js';
import type { Grant, Scope, SourceKey } from './store/store.js';

/** A store expands a grant with `resourceNames` into one entry for each name, namespace and source. */
const MAX_NAMED_OBJECTS = 250_000;

/** Gathers what a caller is granted of each source into the scopes of one query. */
export class ScopeBuilder {
  readonly #sources = new Map<Grant, SourceKey[]>();

  add({ cluster, resource }: SourceKey, grants: readonly Grant[]): void {
    const source = { cluster, resource };
    for (const grant of grants) addTo(this.#sources, grant, source);
  }

  /** The scopes within some namespaces, or all if none is given. A warning says if any had to be left out. */
  build(wanted: readonly string[]): { scopes: Scope[]; warnings: string[] } {
    const scopes: Scope[] = [];
    const names = new Set(wanted);
    let [room, isCut] = [MAX_NAMED_OBJECTS, false];
    for (const [grant, sources] of this.#sources) {
      const namespaces =
        names.size > 0 ? grant.namespaces?.filter(({ name }) => names.has(name)) : grant.namespaces;
      const namedObjects = (grant.names?.length ?? 0) * (namespaces?.length ?? 1) * sources.length;
      if (namedObjects > room) isCut = true;
      else if (namespaces?.length !== 0) {
        room -= namedObjects;
        scopes.push({ sources, namespaces, names: grant.names });
      }
    }
    const warning = `your roles name more than ${MAX_NAMED_OBJECTS} objects by resourceNames, so some may be missing; name a namespace or a resource`;
    return { scopes, warnings: isCut ? [warning] : [] };
  }
}
