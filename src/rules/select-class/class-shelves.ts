import { kindName, resourceName, type Resource } from '../../kubernetes/objects.js';
import { LookupError, type Lookups, type Summary } from '../lookups.js';
import { holds } from '../when.js';
import type { Claim, ClassKind } from './claim.js';
import { CRDS, definedKinds } from './class-kinds.js';

/** The classes of one kind. */
export interface Shelf {
  kind: ClassKind;
  classes: readonly Summary[];
}

/** From memory. Nothing, if a kind that was only just defined may be what is missing there. */
export function cachedShelves(claim: Claim, lookups: Lookups, group?: string): Shelf[] | undefined {
  try {
    const kinds = kindsOf(claim, claim.classKinds ? lookups.cached(CRDS) : [], group);
    return kinds.map((kind) => ({ kind, classes: lookups.cached(kind) }));
  } catch (error) {
    if (claim.classKinds && error instanceof LookupError) return undefined;
    throw error;
  }
}

/** As of now, if that can be learned in time. */
export async function freshShelves(
  claim: Claim,
  lookups: Lookups,
  deadline?: number,
  group?: string,
): Promise<Shelf[]> {
  const kinds = kindsOf(claim, claim.classKinds ? await lookups.fresh(CRDS, deadline) : [], group);
  return Promise.all(kinds.map(async (kind) => ({ kind, classes: await lookups.fresh(kind, deadline) })));
}

/** Where some kinds are in `group`, only those, so that a kind that cannot be read holds up no other. */
function kindsOf(
  { classes, classKinds }: Claim,
  definitions: readonly Summary[],
  group?: string,
): ClassKind[] {
  const isListed = (found: Resource): boolean =>
    classes.some((kind) => resourceName(kind) === resourceName(found));
  const found = classKinds ? definedKinds(definitions, [classKinds]).filter((kind) => !isListed(kind)) : [];
  const all = [...classes, ...found.map((kind) => ({ ...kind, where: [] }))];
  const inGroup = all.filter((kind) => kind.group === group);
  return inGroup.length > 0 ? inGroup : all;
}

/** What to ask the user for, when there is no class at all. */
export function missingKinds({ classes, classKinds }: Claim, shelves: readonly Shelf[]): string[] {
  if (shelves.some((shelf) => shelf.classes.length > 0)) return [];
  return [
    ...classes.map(kindName),
    ...(classKinds ? ['the CRDs that classKinds selects and their classes'] : []),
  ];
}

/** Whether a class is of use to a claim in a namespace. A namespaced class serves only its own. */
export function serves(item: Summary, kind: ClassKind, namespace: string): boolean {
  if (item.terminating || (item.namespace !== '' && item.namespace !== namespace)) return false;
  if (kind.where.length === 0) return true;
  if (item.fields === undefined)
    throw new LookupError(`the lookups give no fields of ${resourceName(kind)}, and "where" needs them`);
  return kind.where.every((test) => holds(test, item.fields));
}
