import type { Command } from 'commander';
import { checkCluster } from '../operations/check/check.js';
import { printRules } from './check-rules.js';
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
import { givenMode, withInProcessFlags, type InProcessFlags } from './in-process-flags.js';
import { interruption } from './interruption.js';
import { EXIT, note, plural, printData, tablePrinter } from './output.js';

interface CheckFlags extends RulesFlags, InProcessFlags, ClusterFlags {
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
    withClusterFlags(withInProcessFlags(command)),
    'kube-usher check --rules rules.yaml',
    'kube-usher check --rules rules.yaml --in-process all',
    'kube-usher check --cluster --context prod',
  ).action((flags: CheckFlags) => (flags.cluster ? printClusterCheck(flags) : printOfflineCheck(flags)));
}

async function printOfflineCheck(flags: CheckFlags): Promise<void> {
  refuseClusterFlags(flags);
  const inProcess = givenMode(flags);
  await printRules(await rulesOrPresets(flags), { ...flags, inProcess });
}

async function printClusterCheck(flags: CheckFlags): Promise<void> {
  const inProcess = givenMode(flags);
  const rules = await givenRules(flags);
  const { ruleCount, problems, verdict, mode } = await checkCluster(await connect(flags), {
    ...flags,
    rules,
    inProcess,
    signal: interruption().signal,
  });
  process.exitCode = EXIT_CODES[verdict];
  if (flags.output !== 'table')
    return printData(flags.output, { problems, ...(mode && { inProcess: mode }) });
  await tablePrinter(['SUBJECT', 'CHECK', 'PROBLEM'])(
    problems.map(({ subject, check, message }) => [subject, check, message]),
  );
  note(
    `${plural(ruleCount, 'rule')}${mode ? ` with --in-process ${mode}` : ''}, ${problems.length === 0 ? 'no problems' : plural(problems.length, 'problem')}`,
  );
}
