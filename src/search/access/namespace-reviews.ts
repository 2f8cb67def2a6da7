import { mapAtMost } from '../../base/map-at-most.js';
import type { Grant } from '../store/store.js';
import { covers } from './grants.js';
import { REVIEWS_AT_ONCE, type Caller, type Decision, type Home } from './home.js';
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
  hasDoubtedGrants: boolean;
  /** What RBAC grants of it, cluster-wide and in the query's namespaces. It is asked for only where it matters. */
  grants: () => Grant[];
}

/** A question that is narrower than the whole cluster. */
interface Question {
  action: Action;
  namespace?: string;
  name?: string;
}

/** Such a question, and the home's answer. */
export type NamespaceReview = Question & { decision: Decision };

/** Asks the home about the namespaces that a query names, and about doubted grants. A warning says what was not asked. */
export async function reviewNamespaces(
  home: Pick<Home, 'name' | 'decide'>,
  caller: Caller,
  resources: readonly RestrictedResource[],
  namespaces: readonly string[],
): Promise<{ reviews: NamespaceReview[]; warnings: string[] }> {
  const warnings: string[] = [];
  const named = aboutNamed(resources, namespaces);
  if (named.length > MAX_NAMED_NAMESPACES)
    warnings.push(
      `the home cluster was asked about your rights in only ${MAX_NAMED_NAMESPACES} of the namespaces where you have no RoleBinding, so objects may be missing; name fewer`,
    );
  const granted: Question[] = [];
  for (const question of aboutGrants(resources)) {
    if (granted.length === MAX_GRANT_REVIEWS) {
      warnings.push(
        `the home cluster was asked to confirm only ${MAX_GRANT_REVIEWS} of your grants, so objects may be missing; name a namespace or a resource`,
      );
      break;
    }
    granted.push(question);
  }
  const questions = [...named.slice(0, MAX_NAMED_NAMESPACES).flat(), ...granted];
  const reviews = await mapAtMost(REVIEWS_AT_ONCE, questions, async (question) => ({
    ...question,
    decision: await home.decide(caller, question.action, question.name, question.namespace),
  }));
  return { reviews, warnings };
}

/** For each named namespace, the questions about the resources that RBAC does not grant there. */
function aboutNamed(resources: readonly RestrictedResource[], namespaces: readonly string[]): Question[][] {
  // The API server takes an empty namespace for all of them.
  const questions = new Map(
    namespaces.filter(Boolean).map((namespace): [string, Question[]] => [namespace, []]),
  );
  for (const { action, isNamespaced, grants } of questions.size > 0 ? resources : []) {
    if (!isNamespaced) continue;
    const ungranted = new Set(questions.keys());
    for (const grant of grants())
      if (!grant.names) for (const { name } of grant.namespaces ?? []) ungranted.delete(name);
    for (const namespace of ungranted) questions.get(namespace)?.push({ action, namespace });
  }
  return [...questions.values()].filter(({ length }) => length > 0);
}

function* aboutGrants(resources: readonly RestrictedResource[]): Generator<Question> {
  for (const { action, hasDoubtedGrants, grants } of resources)
    for (const grant of hasDoubtedGrants ? grants() : []) {
      // That is the question which the home has denied.
      if (covers(grant)) continue;
      for (const namespace of grant.namespaces?.map(({ name }) => name) ?? [undefined])
        for (const name of grant.names ?? [undefined]) yield { action, namespace, name };
    }
}
