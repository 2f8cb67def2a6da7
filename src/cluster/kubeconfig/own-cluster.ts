import { ApiClient } from '../client.js';
import type { Clusters } from './clusters.js';

/**
 * Adds the current context of `own` to the contexts of `others`, under `name`, and makes it the default. It shadows any
 * context of that name in `others`, so that no kubeconfig can substitute another cluster for it.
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
