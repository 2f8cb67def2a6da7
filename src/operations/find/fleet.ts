import { InputError, ReportedError } from '../../base/errors.js';
import { formatPath } from '../../base/paths.js';
import type { ApiClient } from '../../cluster/client.js';
import { matchesResourceArg } from '../../kubernetes/resource-names.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { requireInstalledRules } from '../installed-rules.js';
import { resolveTarget } from '../resolve-target.js';
import { fieldQuery } from './field-query.js';
import { find, type FindOptions, type FindResult } from './find.js';

/** What to find in each cluster. */
export interface FleetQuery extends Pick<FindOptions, 'resourceArg' | 'terms' | 'installNamespace'> {
  /** The rules to use. Defaults to each cluster's installed rules. */
  rules?: RuleSet;
  /** Empty for all namespaces. Defaults to each context's namespace. */
  namespace?: string;
  signal: AbortSignal;
}

/** One cluster's matches, or the error that prevented the search. */
export type ClusterResult = { cluster: string } & ((FindResult & { namespace: string }) | { error: string });

/**
 * Searches all contexts concurrently. Each has its own promise, so a slow or failing cluster does not delay the others.
 */
export function findInFleet(
  contexts: readonly string[],
  connect: (context: string) => ApiClient,
  query: FleetQuery,
): Promise<ClusterResult>[] {
  return contexts.map(async (cluster) => {
    try {
      const client = connect(cluster).withSignal(query.signal);
      const ruleSet = query.rules ?? (await requireInstalledRules(client, query.installNamespace));
      const namespace = query.namespace ?? client.connection.namespace;
      return { cluster, namespace, ...(await find(client, { ...query, ruleSet, namespace })) };
    } catch (error) {
      if (!(error instanceof ReportedError)) throw error;
      return { cluster, error: error.message };
    }
  });
}

/**
 * Returns the label selector for a query. No cluster is contacted if rules are given and exactly one of their resources
 * matches the resource argument.
 */
export async function resolveLabelSelector(
  connect: () => Promise<ApiClient>,
  query: FleetQuery,
): Promise<string> {
  const { resourceArg, terms } = query;
  let client: ApiClient | undefined;
  const getClient = async (): Promise<ApiClient> => (client ??= (await connect()).withSignal(query.signal));
  const ruleSet = query.rules ?? (await requireInstalledRules(await getClient(), query.installNamespace));
  const [named, otherMatch] = ruleSet.targets.filter((target) => matchesResourceArg(resourceArg, target));
  const resource =
    named && !otherMatch ? named : await resolveTarget(await getClient(), ruleSet, resourceArg);
  const { selector, residualTerms } = fieldQuery(ruleSet, resource, terms, query.namespace);
  // A selector that omitted a term would match too much, and the user may pass it to `kubectl delete`.
  if (residualTerms.length > 0)
    throw new InputError(
      `no rule labels ${residualTerms.map(({ field }) => formatPath(field)).join(' or ')}, so no selector can express it`,
    );
  return selector;
}
