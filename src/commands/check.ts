import type { Command } from 'commander';
import { resourceName } from '../kubernetes/objects.js';
import { checkCluster } from '../operations/check/check.js';
import { connect, refuseClusterFlags, withClusterFlags, type ClusterFlags } from './cluster-flags.js';
import {
  givenRules,
  installNamespaceOption,
  outputOption,
  rulesOrPresets,
  withExamples,
  withRulesFlags,
  type RulesFlags,
} from './flags.js';
import { interruption } from './interruption.js';
import { EXIT, note, plural, printData, tablePrinter } from './output.js';

interface CheckFlags extends RulesFlags, ClusterFlags {
  cluster?: boolean;
  installNamespace: string;
  output: 'table' | 'json' | 'yaml';
}

const EXIT_CODES = { sound: 0, faulty: EXIT.finding, incomplete: EXIT.badInput };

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
  ).action((flags: CheckFlags) => (flags.cluster ? printClusterCheck(flags) : printRules(flags)));
}

async function printRules(flags: CheckFlags): Promise<void> {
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

async function printClusterCheck(flags: CheckFlags): Promise<void> {
  const rules = await givenRules(flags);
  const { ruleCount, problems, verdict } = await checkCluster(await connect(flags), {
    ...flags,
    rules,
    signal: interruption().signal,
  });
  process.exitCode = EXIT_CODES[verdict];
  if (flags.output !== 'table') return printData(flags.output, { problems });
  await tablePrinter(['SUBJECT', 'CHECK', 'PROBLEM'])(
    problems.map(({ subject, check, message }) => [subject, check, message]),
  );
  note(
    `${plural(ruleCount, 'rule')}, ${problems.length === 0 ? 'no problems' : plural(problems.length, 'problem')}`,
  );
}
