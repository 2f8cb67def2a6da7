import type { Deletion, ObservedObject } from './store.js';

/** What a store must know of a row to tell whether a sighting changes it. */
export interface StoredRow {
  version: string;
  tenant: string;
  deletedAt: number | null;
  expiresAt: number | null;
}

/** All that is written of a live object. */
export type RevisedRow = Record<'uid' | 'namespace' | 'tenant' | 'version', string> &
  ReturnType<ObservedObject['content']>;

/** The row that a sighting makes, or nothing if that is what is stored. */
export function revisedRow(observed: ObservedObject, stored?: StoredRow): RevisedRow | undefined {
  const { uid, namespace, version } = observed;
  const tenant =
    (observed.keepsNamespaceUid ? stored?.tenant : undefined) ??
    observed.namespaceUid ??
    stored?.tenant ??
    '';
  if (stored?.deletedAt === null && version === stored.version && tenant === stored.tenant) return undefined;
  return { uid, namespace, tenant, version, ...observed.content(), ...(stored && { changedAt: Date.now() }) };
}

/** The deletion that a row has had already. */
export function deletionOf(stored?: StoredRow): Deletion | undefined {
  const { deletedAt: at = null, expiresAt = null } = stored ?? {};
  return at === null || expiresAt === null ? undefined : { at, expiresAt };
}
