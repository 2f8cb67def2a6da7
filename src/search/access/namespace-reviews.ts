import { mapConcurrently } from '../../base/map-concurrently.js';
import type { Grant } from '../store/store.js';
import { covers } from './grants.js';
import { MAX_CONCURRENT_REVIEWS, type Caller, type Decision, type HomeCluster } from './home-cluster.js';
import type { Action } from './rbac.js';

// A cluster-wide SubjectAccessReview does not settle what a caller may list at home. A cloud role may be for one
// namespace. And AKS answers `denied` to whoever lacks a cloud role, though a RoleBinding lets them list a namespace.

/** The namespaces of a query that are asked about, for each resource that the caller has no binding for there. */
const MAX_NAMED_NAMESPACES = 10;
/** The reviews of one query about what RBAC grants and the home has denied cluster-wide. */
const MAX_GRANT_REVIEWS = 250;

/** A resource of the home that the caller may not list cluster-wide. */
export interface RestrictedResource {
  action: Action;
  isNamespaced: boolean;
  /** The home has denied it, and the query wants it. Each of its grants then counts only if the home agrees. */
  needsGrantReviews: boolean;
  /** What RBAC grants of it, cluster-wide and in the query's namespaces. It is asked for only where it matters. */
  grants: () => Grant[];
}

/** A question that is narrower than the whole cluster. */
interface ReviewRequest {
  action: Action;
  namespace?: string;
  name?: string;
}

/** Such a question, and the home's answer. */
export type NamespaceReview = ReviewRequest & { decision: Decision };

/** Asks the home about the namespaces that a query names, and about doubted grants. A warning says what was not asked. */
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

/** For each named namespace, the questions about the resources that RBAC does not grant there. */
function requestsForNamespaces(
  resources: readonly RestrictedResource[],
  namespaces: readonly string[],
): ReviewRequest[][] {
  // The API server takes an empty namespace for all of them.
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
      // That is the question which the home has denied.
      if (covers(grant)) continue;
      for (const namespace of grant.namespaces?.map(({ name }) => name) ?? [undefined])
        for (const name of grant.names ?? [undefined]) yield { action, namespace, name };
    }
}
