import { InvalidArgumentError, Option, type Command } from 'commander';
import { InputError } from '../../base/errors.js';
import { didYouMean } from '../../base/text.js';
import { unknownFieldWarnings } from '../../operations/check/built-in-fields.js';
import { checkCluster, checkSchemas, type CheckReport } from '../../operations/check/check.js';
import { CHECK_NAMES, INCOMPLETE, type CheckName } from '../../operations/check/checks.js';
import { crdCatalog } from '../../operations/check/crd-catalog.js';
import { printRules } from './list-rules.js';
import {
  clientFromFlags,
  refuseClusterFlags,
  withClusterFlags,
  type ClusterFlags,
} from '../flags/cluster.js';
import { readSources } from '../files.js';
import {
  loadRulesFromFlags,
  installNamespaceOption,
  outputOption,
  repeatable,
  loadRulesOrPresets,
  withExamples,
  withRulesFlags,
  type RulesFlags,
} from '../flags/common.js';
import { inProcessModeFromFlags, withInProcessFlags, type InProcessFlags } from '../flags/in-process.js';
import { abortOnInterrupt } from '../interruption.js';
import { EXIT, printNote, plural, printData, tablePrinter } from '../output.js';

interface CheckFlags extends RulesFlags, InProcessFlags, ClusterFlags {
  cluster?: boolean;
  crds?: string[];
  skip?: CheckName[];
  installNamespace: string;
  output: 'table' | 'json' | 'yaml';
}

const EXIT_CODES = { sound: 0, faulty: EXIT.finding, incomplete: EXIT.badInput };

/** Adds `kube-usher check`. */
export function addCheck(program: Command): void {
  const command = withRulesFlags(
    program.command('check').description('check the rules, alone or against a cluster or CRDs'),
    'all presets; with --cluster, the installed rules',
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
  ).action((flags: CheckFlags) => (flags.cluster ? printClusterCheck(flags) : printOfflineCheck(flags)));
}

function parseCheckName(text: string, earlier: CheckName[] = []): CheckName[] {
  const name = CHECK_NAMES.find((each) => each === text);
  if (!name) throw new InvalidArgumentError(`There is no such check${didYouMean(text, CHECK_NAMES)}`);
  return [...earlier, name];
}

async function printOfflineCheck(flags: CheckFlags): Promise<void> {
  refuseClusterFlags(flags);
  if (flags.crds) {
    const ruleSet = await loadRulesOrPresets(flags);
    const catalog = crdCatalog(await readSources(flags.crds));
    const report = await checkSchemas(catalog, ruleSet, flags.skip);
    return printReport({ ...report, warnings: await unknownFieldWarnings(ruleSet) }, flags);
  }
  if (flags.skip) throw new InputError('--skip needs --cluster or --crds');
  const inProcess = inProcessModeFromFlags(flags);
  await printRules(await loadRulesOrPresets(flags), { ...flags, inProcess });
}

async function printClusterCheck(flags: CheckFlags): Promise<void> {
  const inProcess = inProcessModeFromFlags(flags);
  const rules = await loadRulesFromFlags(flags);
  const report = await checkCluster(await clientFromFlags(flags), {
    ...flags,
    rules,
    inProcess,
    signal: abortOnInterrupt().signal,
  });
  await printReport(report, flags);
}

async function printReport(report: CheckReport, { output, skip }: CheckFlags): Promise<void> {
  const { ruleCount, problems, skipped, warnings, verdict, mode } = report;
  process.exitCode = EXIT_CODES[verdict];
  // `--skip incomplete` keeps these from failing the command, but they must not look as if they were checked.
  const unchecked = new Set(
    skipped.filter(({ check }) => check === INCOMPLETE).map(({ subject }) => subject),
  );
  if (unchecked.size > 0) printNote(`not checked in full: ${[...unchecked].join(', ')}`);
  for (const warning of warnings) printNote(`warning: ${warning}`);
  if (output !== 'table')
    return printData(output, {
      problems,
      ...(warnings.length > 0 && { warnings }),
      ...(skip && { skipped }),
      ...(mode && { inProcess: mode }),
    });
  await tablePrinter(['SUBJECT', 'CHECK', 'PROBLEM'])(
    problems.map(({ subject, check, message }) => [subject, check, message]),
  );
  const summary = [
    plural(ruleCount, 'rule') + (mode ? ` with --in-process ${mode}` : ''),
    problems.length > 0 ? plural(problems.length, 'problem') : 'no problems',
    ...(warnings.length > 0 ? [plural(warnings.length, 'warning')] : []),
    ...(skipped.length > 0 ? [`${skipped.length} skipped`] : []),
  ];
  printNote(summary.join(', '));
}
