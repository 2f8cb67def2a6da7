/** Only these namespaces, or all but these. Cluster-scoped objects are in the namespace "". */
export interface NamespaceSet {
  only: boolean;
  names: readonly string[];
}

/** Every namespace, and cluster-scoped objects too. */
export const ALL_NAMESPACES: NamespaceSet = { only: false, names: [] };

/** These namespaces, less the excluded. */
export function onlyNamespaces(names: readonly string[], excluded: readonly string[]): NamespaceSet {
  return { only: true, names: without(names, excluded) };
}

/** Every namespace except these. */
export function allNamespacesExcept(names: readonly string[]): NamespaceSet {
  return { only: false, names: without(names, []) };
}

/** The namespaces that are in any of the sets. Its names are sorted, so equal sets print the same. */
export function unionOf(sets: readonly NamespaceSet[]): NamespaceSet {
  const included = sets.flatMap(({ only, names }) => (only ? names : []));
  const [first, ...others] = sets.filter(({ only }) => !only);
  if (!first) return { only: true, names: without(included, []) };
  const excluded = others.reduce((names, other) => without(names, without(names, other.names)), first.names);
  return { only: false, names: without(excluded, included) };
}

function without(names: readonly string[], unwanted: readonly string[]): string[] {
  const left = new Set(names);
  for (const name of unwanted) left.delete(name);
  return [...left].sort();
}

/** Whether some namespace is in both sets. */
export function namespacesOverlap(left: NamespaceSet, right: NamespaceSet): boolean {
  if (!left.only) return !right.only || namespacesOverlap(right, left);
  return left.names.some((name) => right.names.includes(name) === right.only);
}
