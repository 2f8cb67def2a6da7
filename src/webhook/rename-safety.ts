import { listAt, stringAt } from '../base/paths.js';
import { MANAGED_FIELDS, kindName } from '../kubernetes/objects.js';
import type { AdmissionRequest } from './read-review.js';

/** The kinds that a PUT can create. To a webhook, such a PUT looks exactly like a POST. */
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
 * Checks whether a CREATE is known to be a POST, in which case the object can safely be renamed.
 *
 * Server-side apply and a creating PUT also arrive as CREATE, but their storage key comes from the URL. If renamed,
 * such an object shows up in lists but can never be fetched or deleted. An apply does not always leave an `Apply` entry
 * in managedFields, so only positive evidence of a POST counts.
 */
export function isCertainlyPost({ kind: { group = '', kind }, options, object }: AdmissionRequest): boolean {
  if (CREATED_BY_PUT.has(kindName({ group, kind }))) return false;
  const manager = options?.fieldManager ?? '';
  // The API server refuses an apply that names no manager.
  if (manager === '') return true;
  const [entry, ...others] = listAt(object, MANAGED_FIELDS);
  if (entry === undefined) return manager === 'kubectl-create';
  return (
    others.length === 0 &&
    stringAt(entry, ['operation']) === 'Update' &&
    stringAt(entry, ['manager']) === manager
  );
}
