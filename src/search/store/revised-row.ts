import type { Deletion, ObservedObject } from './store.js';

/** The columns of a stored row that decide whether an observed object changes it. */
export interface StoredRow {
  version: string;
  tenant: string;
  deletedAt: number | null;
  expiresAt: number | null;
}

/** The values that are written for a live object. `tenant` is its Namespace's UID, or "" if there is none. */
export type RevisedRow = Record<'uid' | 'namespace' | 'tenant' | 'version', string> &
  ReturnType<ObservedObject['content']>;

/** Returns the row to write for an observed object, or `undefined` if the stored row is live and up to date. */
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

/** Returns the deletion recorded on a row, or `undefined` if the row is live or does not exist. */
export function deletionOf(stored?: StoredRow): Deletion | undefined {
  const { deletedAt: at = null, expiresAt = null } = stored ?? {};
  return at === null || expiresAt === null ? undefined : { at, expiresAt };
}
