import { kindName, resourceName, type Resource } from '../../kubernetes/objects.js';
import { LookupError, type Lookups, type CachedObject } from '../framework/lookups.js';
import { fieldTestHolds } from '../framework/when.js';
import type { ClaimConfig, ClassKind } from './claim-config.js';
import { CRDS, selectedKinds } from '../framework/selected-kinds.js';

/** The classes of one kind. */
export interface ClassesOfKind {
  kind: ClassKind;
  classes: readonly CachedObject[];
}

/** Returns cached classes by kind, or `undefined` if a lookup fails under `classKinds`: a new CRD has no cache yet. */
export function cachedClassesByKind(
  config: ClaimConfig,
  lookups: Lookups,
  group?: string,
): ClassesOfKind[] | undefined {
  try {
    const kinds = kindsOf(config, config.classKinds ? lookups.cached(CRDS) : [], group);
    return kinds.map((kind) => ({ kind, classes: lookups.cached(kind) }));
  } catch (error) {
    if (config.classKinds && error instanceof LookupError) return undefined;
    throw error;
  }
}

/** Returns up-to-date classes by kind, falling back to the cache if they cannot be fetched before the deadline. */
export async function fetchClassesByKind(
  config: ClaimConfig,
  lookups: Lookups,
  deadline?: number,
  group?: string,
): Promise<ClassesOfKind[]> {
  const kinds = kindsOf(config, config.classKinds ? await lookups.fresh(CRDS, deadline) : [], group);
  return Promise.all(kinds.map(async (kind) => ({ kind, classes: await lookups.fresh(kind, deadline) })));
}

/**
 * Returns the class kinds to search. If any are in `group`, returns only those, so that an unreadable kind in another
 * group does not block the lookup.
 */
function kindsOf(
  { classes, classKinds }: ClaimConfig,
  crds: readonly CachedObject[],
  group?: string,
): ClassKind[] {
  const isListed = (found: Resource): boolean =>
    classes.some((kind) => resourceName(kind) === resourceName(found));
  const found = classKinds ? selectedKinds(crds, [classKinds]).filter((kind) => !isListed(kind)) : [];
  const all = [...classes, ...found.map((kind) => ({ ...kind, where: [] }))];
  const inGroup = all.filter((kind) => kind.group === group);
  return inGroup.length > 0 ? inGroup : all;
}

/** Returns the kinds that the user should supply if no class was found at all, and otherwise an empty list. */
export function missingKinds(
  { classes, classKinds }: ClaimConfig,
  classesByKind: readonly ClassesOfKind[],
): string[] {
  if (classesByKind.some((ofKind) => ofKind.classes.length > 0)) return [];
  return [
    ...classes.map(kindName),
    ...(classKinds ? ['the CRDs that classKinds selects and their classes'] : []),
  ];
}

/**
 * Checks whether a claim in `namespace` can use a class. The class must not be terminating, must meet `where`, and must
 * be cluster-scoped or in the same namespace.
 */
export function isUsableClass(item: CachedObject, kind: ClassKind, namespace: string): boolean {
  if (item.terminating || (item.namespace !== '' && item.namespace !== namespace)) return false;
  if (kind.where.length === 0) return true;
  if (item.fields === undefined)
    throw new LookupError(`the lookups give no fields of ${resourceName(kind)}, and "where" needs them`);
  return kind.where.every((test) => fieldTestHolds(test, item.fields));
}
