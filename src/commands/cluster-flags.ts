import { Option, type Command } from 'commander';
import { hasCode } from '../cluster/api-error.js';
import type { ApiClient } from '../cluster/client.js';
import type { ClientOptions, Clusters } from '../cluster/kubeconfig/clusters.js';
import type { RuleSet } from '../engine/rule-set.js';
import { InputError } from '../base/errors.js';
import { readInstalledRules } from '../operations/installed-rules.js';
import { durationOption, repeatable } from './flags.js';

export interface ClusterFlags extends ClientOptions {
  kubeconfig?: string;
}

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

/** For a command that would ignore them: `check --context prod` must not look like a pass against prod. */
export function refuseClusterFlags({ kubeconfig, context, as, asUid, asGroup }: ClusterFlags): void {
  if ((kubeconfig ?? context ?? as ?? asUid ?? asGroup) !== undefined)
    throw new InputError('the cluster options need --cluster');
}

export async function clustersOf({ kubeconfig }: Pick<ClusterFlags, 'kubeconfig'>): Promise<Clusters> {
  // Commands that need no cluster start sooner without TLS and HTTP.
  const { loadClusters } = await import('../cluster/kubeconfig/clusters.js');
  return loadClusters(kubeconfig);
}

export async function connect(flags: ClusterFlags): Promise<ApiClient> {
  return (await clustersOf(flags)).client(flags);
}

export async function installedRules(client: ApiClient, namespace: string): Promise<RuleSet> {
  const advice = 'pass --rules or --preset, or --install-namespace if kube-usher is installed elsewhere';
  const ruleSet = await readInstalledRules(client, namespace).catch((error: unknown) => {
    // Where there is no install, nothing grants the right to look for one.
    throw hasCode(error, 403) ? new InputError(`${error.message}, or ${advice}`) : error;
  });
  if (!ruleSet) throw new InputError(`no rules are installed in the namespace ${namespace}; ${advice}`);
  return ruleSet;
}
