import { InputError, ReportedError } from '../../base/errors.js';
import { formatPath } from '../../base/paths.js';
import type { ApiClient } from '../../cluster/client.js';
import { isNameFor } from '../../cluster/resolve-resource.js';
import type { RuleSet } from '../../engine/rule-set.js';
import { installedRules } from '../installed-rules.js';
import { resolveTarget } from '../resolve-target.js';
import { fieldQuery } from './field-query.js';
import { find, type FindOptions, type Found } from './find.js';

/** What to find in each cluster. */
export interface FleetQuery extends Pick<FindOptions, 'word' | 'terms' | 'installNamespace'> {
  /** When absent, each cluster's installed rules. */
  rules?: RuleSet;
  /** Empty for all namespaces. When absent, each context's own. */
  namespace?: string;
  signal: AbortSignal;
}

/** What one cluster has, or why it could not say. */
export type ClusterAnswer = { cluster: string } & ((Found & { namespace: string }) | { error: string });

/** Asks all the contexts at once. A slow or failing one holds no other back. */
export function findInFleet(
  contexts: readonly string[],
  connect: (context: string) => ApiClient,
  query: FleetQuery,
): Promise<ClusterAnswer>[] {
  return contexts.map(async (cluster) => {
    try {
      const client = connect(cluster).until(query.signal);
      const ruleSet = query.rules ?? (await installedRules(client, query.installNamespace));
      const namespace = query.namespace ?? client.connection.namespace;
      return { cluster, namespace, ...(await find(client, { ...query, ruleSet, namespace })) };
    } catch (error) {
      if (!(error instanceof ReportedError)) throw error;
      return { cluster, error: error.message };
    }
  });
}

/** The label selector for a query. With rules given and a resource that they name, it needs no cluster. */
export async function findSelector(connect: () => Promise<ApiClient>, query: FleetQuery): Promise<string> {
  const { word, terms } = query;
  let client: ApiClient | undefined;
  const reach = async (): Promise<ApiClient> => (client ??= (await connect()).until(query.signal));
  const ruleSet = query.rules ?? (await installedRules(await reach(), query.installNamespace));
  const [named, rival] = ruleSet.targets.filter((target) => isNameFor(word, target));
  const resource = named && !rival ? named : await resolveTarget(await reach(), ruleSet, word);
  const { selector, others } = fieldQuery(ruleSet, resource, terms, query.namespace);
  // A selector that left a term out would select too much, and may be on its way to kubectl delete.
  if (others.length > 0)
    throw new InputError(
      `no rule labels ${others.map(({ field }) => formatPath(field)).join(' or ')}, so no selector can express it`,
    );
  return selector;
}
