import { mapConcurrently } from '../../base/map-concurrently.js';
import type { Grant } from '../store/store.js';
import { covers } from './grants.js';
import { MAX_CONCURRENT_REVIEWS, type Caller, type Decision, type HomeCluster } from './home-cluster.js';
import type { Action } from './rbac.js';

// A cluster-wide SubjectAccessReview does not settle what a caller may list in the home cluster, so this file sends
// narrower ones. A cloud IAM role may apply to a single namespace. Also, AKS answers `denied` to any user without a
// cloud role, even if a RoleBinding lets them list in a namespace.

/** How many of a query's namespaces are reviewed. Each takes one review per resource that RBAC does not grant in it. */
const MAX_NAMED_NAMESPACES = 10;
/** How many reviews a query may send to confirm RBAC grants on resources that were denied cluster-wide. */
const MAX_GRANT_REVIEWS = 250;

/** A resource in the home cluster that the caller may not list cluster-wide. */
export interface RestrictedResource {
  action: Action;
  isNamespaced: boolean;
  /**
   * True if the query selects the resource and the cluster-wide review denied it. Each RBAC grant then applies only if
   * its own review allows it.
   */
  needsGrantReviews: boolean;
  /** Computes the RBAC grants on the resource, cluster-wide and in the query's namespaces. Called only if needed. */
  grants: () => Grant[];
}

/** A SubjectAccessReview request that is limited to a namespace, an object name or both. */
interface ReviewRequest {
  action: Action;
  namespace?: string;
  name?: string;
}

/** A review request with the home cluster's decision. */
export type NamespaceReview = ReviewRequest & { decision: Decision };

/**
 * Sends SubjectAccessReviews for the namespaces that a query names, and for RBAC grants that need confirming. The
 * warnings say if a limit caused reviews to be skipped.
 */
export async function reviewNamespaces(
  home: Pick<HomeCluster, 'name' | 'authorize'>,
  caller: Caller,
  resources: readonly RestrictedResource[],
  namespaces: readonly string[],
): Promise<{ reviews: NamespaceReview[]; warnings: string[] }> {
  const warnings: string[] = [];
  const named = requestsForNamespaces(resources, namespaces);
  if (named.length > MAX_NAMED_NAMESPACES)
    warnings.push(
      `the home cluster was asked about your rights in only ${MAX_NAMED_NAMESPACES} of the namespaces where you have no RoleBinding, so objects may be missing; name fewer`,
    );
  const granted: ReviewRequest[] = [];
  for (const request of requestsForGrants(resources)) {
    if (granted.length === MAX_GRANT_REVIEWS) {
      warnings.push(
        `the home cluster was asked to confirm only ${MAX_GRANT_REVIEWS} of your grants, so objects may be missing; name a namespace or a resource`,
      );
      break;
    }
    granted.push(request);
  }
  const requests = [...named.slice(0, MAX_NAMED_NAMESPACES).flat(), ...granted];
  const reviews = await mapConcurrently(MAX_CONCURRENT_REVIEWS, requests, async (request) => ({
    ...request,
    decision: await home.authorize(caller, request.action, request.name, request.namespace),
  }));
  return { reviews, warnings };
}

/** Returns the reviews for resources that RBAC does not grant in a named namespace, grouped by namespace. */
function requestsForNamespaces(
  resources: readonly RestrictedResource[],
  namespaces: readonly string[],
): ReviewRequest[][] {
  // Drop an empty namespace, which the API server would read as all namespaces.
  const requests = new Map(
    namespaces.filter(Boolean).map((namespace): [string, ReviewRequest[]] => [namespace, []]),
  );
  for (const { action, isNamespaced, grants } of requests.size > 0 ? resources : []) {
    if (!isNamespaced) continue;
    const ungranted = new Set(requests.keys());
    for (const grant of grants())
      if (!grant.names) for (const { name } of grant.namespaces ?? []) ungranted.delete(name);
    for (const namespace of ungranted) requests.get(namespace)?.push({ action, namespace });
  }
  return [...requests.values()].filter(({ length }) => length > 0);
}

function* requestsForGrants(resources: readonly RestrictedResource[]): Generator<ReviewRequest> {
  for (const { action, needsGrantReviews, grants } of resources)
    for (const grant of needsGrantReviews ? grants() : []) {
      // Skip an unrestricted grant: its review would be the cluster-wide one that was already denied.
      if (covers(grant)) continue;
      for (const namespace of grant.namespaces?.map(({ name }) => name) ?? [undefined])
        for (const name of grant.names ?? [undefined]) yield { action, namespace, name };
    }
}
