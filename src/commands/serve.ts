import type { Command } from 'commander';
import { clientFromFlags, refuseClusterFlags, withClusterFlags, type ClusterFlags } from './flags/cluster.js';
import {
  loadDefaultPresets,
  loadLookups,
  loadRulesFromFlags,
  objectsOption,
  PRESETS_NOTE,
  withExamples,
  withRulesFlags,
  type RulesFlags,
} from './flags/common.js';
import { printNote } from './output.js';
import {
  certificateOptions,
  listenOptions,
  refuseBadServerFlags,
  serverOptionsFromFlags,
  withOptions,
  type ServerFlags,
} from './flags/server.js';

interface ServeFlags extends RulesFlags, ClusterFlags, ServerFlags {
  cluster?: boolean;
  objects?: string[];
}

/** Adds `kube-usher serve`. */
export function addServe(program: Command): void {
  const command = withRulesFlags(program.command('serve').description('run the webhook'))
    .option('--cluster', 'look classes and namespaces up in the cluster')
    .addOption(objectsOption().conflicts('cluster'));
  withOptions(command, listenOptions('/mutate and /validate', 8443, 8080)).optionsGroup(
    'Certificate options:',
  );
  withOptions(
    command,
    certificateOptions('share certificates through this Secret, and keep caBundle current'),
  );
  withExamples(
    withClusterFlags(command),
    'kube-usher serve',
    'kube-usher serve --rules rules.yaml --cluster',
  ).action(run);
}

async function run(flags: ServeFlags): Promise<void> {
  refuseBadServerFlags(flags);
  const rulesFromFlags = await loadRulesFromFlags(flags);
  const ruleSet = rulesFromFlags ?? loadDefaultPresets();
  const client = flags.cluster || flags.certSecret ? await clientFromFlags(flags) : undefined;
  if (!client) refuseClusterFlags(flags);
  const lookups = await loadLookups(ruleSet, flags.objects);
  const { stopOnSignals, ...options } = await serverOptionsFromFlags(flags, client);

  // Imported lazily, since express, pino and prom-client would slow the start of every other command.
  const { startWebhook } = await import('../webhook/serve.js');
  const { ended } = await startWebhook({
    ...options,
    ruleSet,
    cluster: flags.cluster ? client : undefined,
    lookups,
  });
  stopOnSignals();
  // Printed after the server has started, so that a failed start prints only its error.
  if (!rulesFromFlags) printNote(PRESETS_NOTE);
  await ended;
}
