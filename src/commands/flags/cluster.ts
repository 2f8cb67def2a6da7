import { Option, type Command } from 'commander';
import { InputError } from '../../base/errors.js';
import type { ApiClient } from '../../cluster/client.js';
import type { ClientOptions, Clusters } from '../../cluster/kubeconfig/clusters.js';
import { durationOption, repeatable } from './common.js';

/** The values of the flags that `withClusterFlags` adds. */
export interface ClusterFlags extends ClientOptions {
  kubeconfig?: string;
}

/** Adds kubectl's flags for reaching a cluster. */
export function withClusterFlags(
  command: Command,
  context = new Option('--context <name>', 'the kubeconfig context'),
): Command {
  return command
    .optionsGroup('Cluster options:')
    .option('--kubeconfig <file>', "default: $KUBECONFIG, ~/.kube/config, or the pod's account")
    .addOption(context)
    .option('--as <user>', 'a user to impersonate')
    .option('--as-uid <uid>', 'a uid to impersonate')
    .option('--as-group <group>', 'a group to impersonate; repeatable', repeatable)
    .addOption(
      durationOption('--request-timeout <duration>', 'how long to wait for each answer', '15s', [
        '100ms',
        '1h',
      ]),
    );
}

/**
 * Throws if a cluster flag is given to a command that will not contact a cluster. Otherwise `check --context prod`
 * would look like a pass against prod.
 */
export function refuseClusterFlags({ kubeconfig, context, as, asUid, asGroup }: ClusterFlags): void {
  if ((kubeconfig ?? context ?? as ?? asUid ?? asGroup) !== undefined)
    throw new InputError('the cluster options need --cluster');
}

/** Loads the contexts of `--kubeconfig`, or of the default kubeconfig. */
export async function clustersFromFlags({ kubeconfig }: Pick<ClusterFlags, 'kubeconfig'>): Promise<Clusters> {
  // Imported lazily, so that commands that need no cluster start without loading TLS and HTTP.
  const { loadClusters } = await import('../../cluster/kubeconfig/clusters.js');
  return loadClusters(kubeconfig);
}

/** Creates a client for the context that the flags name. No request is sent yet. */
export async function clientFromFlags(flags: ClusterFlags): Promise<ApiClient> {
  return (await clustersFromFlags(flags)).client(flags);
}

/** The values of the flags that `withFleetFlags` adds. */
export interface FleetFlags extends Omit<ClusterFlags, 'context'> {
  context?: string[];
  allContexts?: boolean;
}

/** Adds the cluster flags of a command that reads several clusters. */
export function withFleetFlags(command: Command): Command {
  return withClusterFlags(
    command,
    new Option('--context <name>', 'a kubeconfig context; repeatable').argParser(repeatable),
  ).addOption(new Option('--all-contexts', 'every context of the kubeconfig').conflicts('context'));
}

/** Returns the contexts that the flags name, by default the current one, and a function that connects to each. */
export async function fleetFromFlags(
  flags: FleetFlags,
): Promise<{ contexts: string[]; clientFor: (context: string) => ApiClient }> {
  const clusters = await clustersFromFlags(flags);
  const clientFor = (context?: string): ApiClient => clusters.client({ ...flags, context });
  const contexts = flags.allContexts ? clusters.contexts : [...new Set(flags.context)];
  return { contexts: contexts.length > 0 ? contexts : [clientFor().connection.name], clientFor };
}
