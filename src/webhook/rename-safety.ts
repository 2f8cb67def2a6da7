import { listAt, stringAt } from '../base/paths.js';
import { kindName } from '../kubernetes/objects.js';
import type { AdmissionRequest } from './read-review.js';

/** A PUT can create these, and it looks exactly like a POST. */
export const CREATED_BY_PUT: ReadonlySet<string> = new Set([
  'Endpoints',
  'Event',
  'Event.events.k8s.io',
  'LimitRange',
  'Service',
  'Lease.coordination.k8s.io',
  'LeaseCandidate.coordination.k8s.io',
  'RuntimeClass.node.k8s.io',
  ...['Role', 'RoleBinding', 'ClusterRole', 'ClusterRoleBinding'].map(
    (kind) => `${kind}.rbac.authorization.k8s.io`,
  ),
]);

/**
 * Whether a CREATE is known to be a POST, and so may be renamed.
 *
 * Server-side apply and a creating PUT also arrive as CREATE, but their storage key comes from the URL.
 * Renamed, such an object is listed and can never be fetched or deleted. An apply need not leave an `Apply`
 * entry in managedFields, so only positive proof of a POST counts.
 */
export function isCertainlyPost({ kind: { group = '', kind }, options, object }: AdmissionRequest): boolean {
  if (CREATED_BY_PUT.has(kindName({ group, kind }))) return false;
  const manager = options?.fieldManager ?? '';
  // The API server refuses an apply that names no manager.
  if (manager === '') return true;
  const [entry, ...others] = listAt(object, ['metadata', 'managedFields']);
  if (entry === undefined) return manager === 'kubectl-create';
  return (
    others.length === 0 &&
    stringAt(entry, ['operation']) === 'Update' &&
    stringAt(entry, ['manager']) === manager
  );
}
