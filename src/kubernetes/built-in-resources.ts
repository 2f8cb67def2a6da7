import { sameKind, type GroupKind, type Resource } from './objects.js';
import table from './tables/resources.json' with { type: 'json' };

// `npm run generate` makes the files in tables/ from a real API server's discovery and OpenAPI documents.

/** A resource that Kubernetes itself serves. */
export interface BuiltInResource extends Resource {
  namespaced: boolean;
  shortNames: string[];
  /** For each served version, the name of the kind's type in built-in-types.ts. */
  types: Partial<Record<string, string>>;
}

/** The release of Kubernetes that the tables were made from, such as `1.34`. */
export const TABLE_RELEASE: string = table.release;

/** The built-in resources that can be listed and watched, core group first. Used when there is no cluster to ask. */
export const BUILT_IN_RESOURCES: readonly BuiltInResource[] = table.resources;

/** Returns the built-in resource of a kind, or `undefined` for a custom kind or one from a later release. */
export function builtInResourceOf(kind: GroupKind): BuiltInResource | undefined {
  return BUILT_IN_RESOURCES.find((resource) => sameKind(resource, kind));
}
