import { InvalidArgumentError, Option, type Command } from 'commander';
import { isLabelKey } from '../../kubernetes/labels.js';
import { withFleetFlags } from '../flags/cluster.js';
import {
  installNamespaceOption,
  outputOption,
  parseNamespace,
  repeatable,
  withExamples,
  withRulesFlags,
} from '../flags/common.js';
import type { AuditFlags } from './run.js';

/** Adds `kube-usher audit`. */
export function addAudit(program: Command): void {
  const command = program
    .command('audit')
    .description('list the stored objects that the rules would deny or change, if they were created today');
  withRulesFlags(command, "each cluster's installed rules")
    .option('--rule <name>', 'report only this rule; repeatable', repeatable)
    .option('-n, --namespace <name>', 'only this namespace, and no cluster-scoped objects', parseNamespace)
    .addOption(new Option('-A, --all-namespaces', 'every namespace (the default)').conflicts('namespace'))
    .option('-l, --selector <labels>', 'only objects with these labels, as for kubectl')
    .option('--by <label>', 'group by this label of the object, or else of its namespace', parseLabelKey)
    .addOption(
      // A report that held only some findings would look complete.
      new Option(
        '--write-reports',
        'keep the findings in OpenReports objects, and exit 0 with findings',
      ).conflicts(['rule', 'selector']),
    )
    .addOption(installNamespaceOption())
    .addOption(outputOption('table', 'json', 'csv').default('table'));
  withExamples(
    withFleetFlags(command),
    'kube-usher audit --rules rules.yaml',
    'kube-usher audit --rule owner --by team --all-contexts -o csv',
    'kube-usher audit --write-reports',
  ).action(async (flags: AuditFlags) => {
    const { runAudit } = await import('./run.js');
    await runAudit(flags);
  });
}

function parseLabelKey(text: string): string {
  if (isLabelKey(text)) return text;
  throw new InvalidArgumentError('Give a label key, such as team or example.com/owner.');
}
