import type { Command } from 'commander';
import { webhooksFor } from '../webhook/registration/registration.js';
import { resourceName } from '../kubernetes/objects.js';
import { registrationChecks } from '../operations/check/registration.js';
import { resourceChecks } from '../operations/check/resources.js';
import { INCOMPLETE, runChecks } from '../operations/check/checks.js';
import {
  connect,
  installedRules,
  refuseClusterFlags,
  withClusterFlags,
  type ClusterFlags,
} from './cluster-flags.js';
import {
  givenRules,
  installNamespaceOption,
  outputOption,
  rulesOrPresets,
  withExamples,
  withRulesFlags,
  type RulesFlags,
} from './flags.js';
import { EXIT, note, plural, printData, tablePrinter } from './output.js';

interface CheckFlags extends RulesFlags, ClusterFlags {
  cluster?: boolean;
  installNamespace: string;
  output: 'table' | 'json' | 'yaml';
}

export function addCheck(program: Command): void {
  const command = withRulesFlags(
    program.command('check').description('check the rules, alone or against a cluster'),
    'all presets; with --cluster, the installed rules',
  )
    .option('--cluster', "also check them against the cluster's schemas and the installed registration")
    .addOption(installNamespaceOption())
    .addOption(outputOption('table', 'json', 'yaml').default('table'));
  withExamples(
    withClusterFlags(command),
    'kube-usher check --rules rules.yaml',
    'kube-usher check --cluster --context prod',
  ).action((flags: CheckFlags) => (flags.cluster ? checkCluster(flags) : checkRules(flags)));
}

async function checkRules(flags: CheckFlags): Promise<void> {
  refuseClusterFlags(flags);
  const { rules: loaded, warnings } = await rulesOrPresets(flags);
  const rules = loaded.map(({ name, type, mode, match }) => ({
    name,
    type,
    mode,
    resources: match.map(resourceName),
  }));
  if (flags.output !== 'table') return printData(flags.output, { rules, warnings });
  await tablePrinter(['RULE', 'TYPE', 'MODE', 'RESOURCES'])(
    rules.map(({ name, type, mode, resources }) => [name, type, mode, resources.join(',')]),
  );
  note(
    `${plural(rules.length, 'rule')}, ${warnings.length > 0 ? plural(warnings.length, 'warning') : 'no problems'}`,
  );
}

async function checkCluster(flags: CheckFlags): Promise<void> {
  const given = await givenRules(flags);
  const client = await connect(flags);
  // An unreachable cluster is one error, not one for each check.
  await client.get('/api');
  const ruleSet = given ?? (await installedRules(client, flags.installNamespace));
  const problems = await runChecks([
    ...resourceChecks(client, ruleSet),
    ...registrationChecks(client, ruleSet, (phase) =>
      webhooksFor(ruleSet, phase, { namespace: flags.installNamespace }),
    ),
  ]);

  if (problems.length > 0)
    process.exitCode = problems.some(({ check }) => check === INCOMPLETE) ? EXIT.badInput : EXIT.finding;
  if (flags.output !== 'table') return printData(flags.output, { problems });
  await tablePrinter(['SUBJECT', 'CHECK', 'PROBLEM'])(
    problems.map(({ subject, check, message }) => [subject, check, message]),
  );
  note(
    `${plural(ruleSet.rules.length, 'rule')}, ${problems.length === 0 ? 'no problems' : plural(problems.length, 'problem')}`,
  );
}
