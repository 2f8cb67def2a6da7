import { Option, type Command } from 'commander';
import { InputError } from '../base/errors.js';
import { APP_NAME } from '../base/product.js';
import { clientFromFlags, refuseClusterFlags, withClusterFlags, type ClusterFlags } from './flags/cluster.js';
import {
  loadDefaultPresets,
  loadLookups,
  loadRulesFromFlags,
  objectsOption,
  parseNamespace,
  PRESETS_NOTE,
  withExamples,
  withRulesFlags,
  type RulesFlags,
} from './flags/common.js';
import { limitHeapGrowth } from './heap.js';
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
  controller?: boolean;
  cluster?: boolean;
  objects?: string[];
}

/** Adds `kube-usher serve`. */
export function addServe(program: Command): void {
  const command = withRulesFlags(program.command('serve').description('run the webhook'))
    .addOption(
      new Option(
        '--controller',
        "take the rules from the cluster's RuleSets, and keep the registration current",
      ).conflicts(['rules', 'preset', 'objects']),
    )
    .option(
      '--install-namespace <name>',
      `with --controller: where it is installed (default: that of --cert-secret, or ${APP_NAME})`,
      parseNamespace,
    )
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
    'kube-usher serve --controller --cert-secret kube-usher/kube-usher-tls',
  ).action((flags: ServeFlags) => {
    refuseBadServerFlags(flags);
    return flags.controller ? serveRuleSets(flags) : serveFixedRules(flags);
  });
}

async function serveRuleSets(flags: ServeFlags): Promise<void> {
  limitHeapGrowth();
  const client = await clientFromFlags(flags);
  const { stopOnSignals, ...options } = await serverOptionsFromFlags(flags, client);
  const namespace = flags.installNamespace ?? flags.certSecret?.namespace ?? APP_NAME;
  const { startController } = await import('../controller/serve.js');
  const { ended } = await startController({ ...options, client, namespace });
  stopOnSignals();
  await ended;
}

async function serveFixedRules(flags: ServeFlags): Promise<void> {
  if (flags.installNamespace !== undefined) throw new InputError('--install-namespace needs --controller');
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
