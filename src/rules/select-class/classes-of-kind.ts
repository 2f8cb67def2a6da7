import { kindName, resourceName, type Resource } from '../../kubernetes/objects.js';
import { LookupError, type Lookups, type Summary } from '../framework/lookups.js';
import { fieldTestHolds } from '../framework/when.js';
import type { ClaimConfig, ClassKind } from './claim-config.js';
import { CRDS, selectedKinds } from '../framework/selected-kinds.js';

/** The classes of one kind. */
export interface ClassesOfKind {
  kind: ClassKind;
  classes: readonly Summary[];
}

/** From memory. Nothing, if a kind that was only just defined may be what is missing there. */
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

/** As of now, if that can be learned in time. */
export async function fetchClassesByKind(
  config: ClaimConfig,
  lookups: Lookups,
  deadline?: number,
  group?: string,
): Promise<ClassesOfKind[]> {
  const kinds = kindsOf(config, config.classKinds ? await lookups.fresh(CRDS, deadline) : [], group);
  return Promise.all(kinds.map(async (kind) => ({ kind, classes: await lookups.fresh(kind, deadline) })));
}

/** Where some kinds are in `group`, only those, so that a kind that cannot be read holds up no other. */
function kindsOf(
  { classes, classKinds }: ClaimConfig,
  crds: readonly Summary[],
  group?: string,
): ClassKind[] {
  const isListed = (found: Resource): boolean =>
    classes.some((kind) => resourceName(kind) === resourceName(found));
  const found = classKinds ? selectedKinds(crds, [classKinds]).filter((kind) => !isListed(kind)) : [];
  const all = [...classes, ...found.map((kind) => ({ ...kind, where: [] }))];
  const inGroup = all.filter((kind) => kind.group === group);
  return inGroup.length > 0 ? inGroup : all;
}

/** What to ask the user for, when there is no class at all. */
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

/** Whether a class is of use to a claim in a namespace. A namespaced class serves only its own. */
export function isUsableClass(item: Summary, kind: ClassKind, namespace: string): boolean {
  if (item.terminating || (item.namespace !== '' && item.namespace !== namespace)) return false;
  if (kind.where.length === 0) return true;
  if (item.fields === undefined)
    throw new LookupError(`the lookups give no fields of ${resourceName(kind)}, and "where" needs them`);
  return kind.where.every((test) => fieldTestHolds(test, item.fields));
}
