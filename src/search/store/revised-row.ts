import type { Deletion, Sighting } from './store.js';

/** What a store must know of a row to tell whether a sighting changes it. */
export interface StoredRow {
  version: string;
  tenant: string;
  deletedAt: number | null;
  expiresAt: number | null;
}

/** All that is written of a live object. */
export type RevisedRow = Record<'uid' | 'namespace' | 'tenant' | 'version', string> &
  ReturnType<Sighting['content']>;

/** The row that a sighting makes, or nothing if that is what is stored. */
export function revisedRow(sighting: Sighting, stored?: StoredRow): RevisedRow | undefined {
  const { uid, namespace, version } = sighting;
  const tenant =
    (sighting.keepsTenant ? stored?.tenant : undefined) ?? sighting.tenant ?? stored?.tenant ?? '';
  if (stored?.deletedAt === null && version === stored.version && tenant === stored.tenant) return undefined;
  return { uid, namespace, tenant, version, ...sighting.content(), ...(stored && { changedAt: Date.now() }) };
}

/** The deletion that a row has had already. */
export function deletionOf(stored?: StoredRow): Deletion | undefined {
  const { deletedAt: at = null, expiresAt = null } = stored ?? {};
  return at === null || expiresAt === null ? undefined : { at, expiresAt };
}
