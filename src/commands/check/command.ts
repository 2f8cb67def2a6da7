import { InvalidArgumentError, Option, type Command } from 'commander';
import { didYouMean } from '../../base/text.js';
import { CHECK_NAMES, type CheckName } from '../../operations/check/checks.js';
import { withClusterFlags } from '../flags/cluster.js';
import {
  installNamespaceOption,
  outputOption,
  repeatable,
  withExamples,
  withRulesFlags,
} from '../flags/common.js';
import { withInProcessFlags } from '../flags/in-process.js';
import type { CheckFlags } from './run.js';

/** Adds `kube-usher check`. */
export function addCheck(program: Command): void {
  const command = withRulesFlags(
    program.command('check').description('check the rules, alone or against a cluster or CRDs'),
    'the first four presets; with --cluster, the installed rules',
  )
    .option(
      '--cluster',
      "also check them against the cluster's schemas, the installed registration and the running webhook",
    )
    .addOption(
      new Option(
        '--crds <path>',
        'check them against the CRDs in a file or folder, with no cluster; repeatable',
      )
        .argParser(repeatable)
        .conflicts(['cluster', 'inProcess']),
    )
    .option(
      '--skip <name>',
      'silence one check of --cluster or --crds, such as scale; repeatable',
      parseCheckName,
    )
    .addOption(installNamespaceOption())
    .addOption(outputOption('table', 'json', 'yaml').default('table'));
  withExamples(
    withClusterFlags(withInProcessFlags(command)),
    'kube-usher check --rules rules.yaml',
    'kube-usher check --rules rules.yaml --in-process all',
    'kube-usher check --rules rules.yaml --crds config/crd --skip scale',
    'kube-usher check --cluster --context prod',
  ).action(async (flags: CheckFlags) => {
    // This loads the large table of built-in kinds, which the servers and most commands do without.
    const { runCheck } = await import('./run.js');
    await runCheck(flags);
  });
}

function parseCheckName(text: string, earlier: CheckName[] = []): CheckName[] {
  const name = CHECK_NAMES.find((each) => each === text);
  if (!name) throw new InvalidArgumentError(`There is no such check${didYouMean(text, CHECK_NAMES)}`);
  return [...earlier, name];
}
