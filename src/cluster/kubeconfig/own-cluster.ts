import { ApiClient } from '../client.js';
import type { Clusters } from './clusters.js';

/**
 * The current context of `own` under a name, as the current context beside those of `others`. One of theirs with that
 * name is hidden, so that no kubeconfig can put another cluster in its place.
 */
export function withOwnCluster(name: string, own: Clusters, others?: Clusters): Clusters {
  return {
    contexts: [...new Set([name, ...(others?.contexts ?? [])])],
    client(options) {
      const { context = name } = options;
      if (context !== name) return (others ?? own).client(options);
      return new ApiClient({ ...own.client({ ...options, context: undefined }).connection, name });
    },
  };
}
