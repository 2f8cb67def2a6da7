import { InvalidArgumentError, Option, type Command } from 'commander';
import { isLabelKey, isLabelPrefix } from '../../kubernetes/labels.js';
import { backfill, type BackfillSummary } from '../../operations/backfill/backfill.js';
import { BackfillReport } from './report.js';
import { clientFromFlags, withClusterFlags, type ClusterFlags } from '../flags/cluster.js';
import {
  loadRulesFromFlags,
  installNamespaceOption,
  parseNamespace,
  numberParser,
  outputOption,
  repeatable,
  withExamples,
  withRulesFlags,
  type RulesFlags,
} from '../flags/common.js';
import { Interrupted, abortOnInterrupt } from '../interruption.js';
import { EXIT, printNote, plural, type Format } from '../output.js';

interface BackfillFlags extends RulesFlags, ClusterFlags {
  apply: boolean;
  rule?: string[];
  removeLabel?: string[];
  limit?: number;
  qps: number;
  namespace?: string;
  installNamespace: string;
  output: Format;
}

const EXIT_CODES = { 'in-line': 0, 'out-of-line': EXIT.finding, incomplete: EXIT.badInput };

/** Adds `kube-usher backfill`. */
export function addBackfill(program: Command): void {
  const command = program
    .command('backfill')
    .description('list stored objects that the rules would change, or change them')
    .argument('[resource...]', 'default: every resource that a rule matches');
  withRulesFlags(command, 'the installed rules')
    .option('--apply', 'change the objects', false)
    .option(
      '--rule <name>',
      'run only this rule, and let setFields change more than metadata; repeatable',
      repeatable,
    )
    .option(
      '--remove-label <key>',
      'remove a label that no rule writes, or all under a prefix ending in /; repeatable',
      parseLabelToRemove,
    )
    .option('--limit <count>', 'stop after this many objects that need a change', numberParser(1, Infinity))
    .option('--qps <rate>', 'objects to change in a second', numberParser(0.01, 10_000, false), 20)
    .option('-n, --namespace <name>', 'only this namespace, and no cluster-scoped objects', parseNamespace)
    .addOption(new Option('-A, --all-namespaces', 'every namespace (the default)').conflicts('namespace'))
    .addOption(installNamespaceOption())
    .addOption(outputOption('table', 'name', 'json', 'yaml').default('table'));
  withExamples(
    withClusterFlags(command),
    'kube-usher backfill',
    'kube-usher backfill --apply --rule route-parents --limit 100',
    'kube-usher backfill widgets --remove-label example.com/size --apply',
  ).action(run);
}

function parseLabelToRemove(text: string, earlier?: string[]): string[] {
  if (isLabelKey(text) || isLabelPrefix(text)) return repeatable(text, earlier);
  throw new InvalidArgumentError('Give a label key, or a prefix such as example.com/.');
}

async function run(resourceArgs: string[], flags: BackfillFlags): Promise<void> {
  const rules = await loadRulesFromFlags(flags);
  const client = await clientFromFlags(flags);
  const stop = abortOnInterrupt();
  const report = await BackfillReport.open(flags.output, stop);
  const { removeLabel: removeLabels = [], rule: only } = flags;
  const summary = await backfill(
    client,
    { ...flags, rules, only, resourceArgs, removeLabels, signal: stop.signal },
    report,
  );

  const reason: unknown = stop.signal.reason;
  process.exitCode =
    summary.stoppedBy === 'signal' && reason instanceof Interrupted
      ? reason.exitCode
      : EXIT_CODES[summary.verdict];
  await report.end(summary.counts).finally(() => {
    if (summary.stoppedBy === 'limit') printNote('stopped at --limit; run it again for the rest');
    printNote(summaryLine(summary, flags.apply, reason));
  });
}

function summaryLine(
  { seen, changed, counts, stoppedBy }: BackfillSummary,
  apply: boolean,
  reason: unknown,
): string {
  const done = `${plural(seen, 'object')} checked${apply ? `, ${changed} changed` : ''}`;
  if (stoppedBy === 'signal') {
    const cause = reason instanceof Interrupted ? reason.message : 'the output could not be written';
    return `${cause}: ${done}; run it again for the rest`;
  }
  return counts.some(({ pending }) => pending > 0) ? `${done}; --apply changes those that are pending` : done;
}
