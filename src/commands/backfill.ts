import { InvalidArgumentError, Option, type Command } from 'commander';
import { ApiError } from '../cluster/api-error.js';
import type { ApiClient } from '../cluster/client.js';
import { discover, type ServedResource } from '../cluster/discovery.js';
import { RuleSet } from '../engine/rule-set.js';
import { InputError } from '../base/errors.js';
import { isLabelKey, isLabelPrefix, labelCovers } from '../kubernetes/labels.js';
import { resourceName } from '../kubernetes/objects.js';
import { backfill } from '../operations/backfill/visit.js';
import { resolveTarget } from '../operations/find/find.js';
import { readInstalledRules } from '../operations/installed-rules.js';
import { BackfillReport } from './backfill-report.js';
import { connect, installedRules, withClusterFlags, type ClusterFlags } from './cluster-flags.js';
import {
  givenRules,
  installNamespaceOption,
  namespaceName,
  numberIn,
  outputOption,
  repeatable,
  withExamples,
  withRulesFlags,
  type RulesFlags,
} from './flags.js';
import { interruption } from './interruption.js';
import { EXIT, note, OutputClosed, plural, type Format } from './output.js';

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

export function addBackfill(program: Command): void {
  const command = program
    .command('backfill')
    .description('list stored objects that the rules would change, or change them')
    .argument('[resource...]', 'default: every resource that a rule matches');
  withRulesFlags(command, 'the installed rules')
    .option('--apply', 'change the objects', false)
    .option('--rule <name>', 'run only this rule; repeatable', repeatable)
    .option(
      '--remove-label <key>',
      'remove a label that no rule writes, or all under a prefix ending in /; repeatable',
      labelToRemove,
    )
    .option('--limit <count>', 'stop after this many objects that need a change', numberIn(1, Infinity))
    .option('--qps <rate>', 'objects to change in a second', numberIn(0.01, 10_000, false), 20)
    .option('-n, --namespace <name>', 'only this namespace, and no cluster-scoped objects', namespaceName)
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

function labelToRemove(text: string, earlier?: string[]): string[] {
  if (isLabelKey(text) || isLabelPrefix(text)) return repeatable(text, earlier);
  throw new InvalidArgumentError('Give a label key, or a prefix such as example.com/.');
}

async function run(words: string[], flags: BackfillFlags): Promise<void> {
  const { removeLabel: removeLabels = [], installNamespace } = flags;
  const given = await givenRules(flags);
  const client = await connect(flags);
  // Cleaning up must work after an uninstall too.
  const isCleanUp = removeLabels.length > 0 && words.length > 0;
  const allRules =
    given ??
    (isCleanUp
      ? ((await readInstalledRules(client, installNamespace)) ?? new RuleSet([]))
      : await installedRules(client, installNamespace));
  const ruleSet = allRules.only(flags.rule);
  const resources =
    words.length > 0
      ? await Promise.all(words.map((word) => resolveTarget(client, allRules, word)))
      : await servedTargets(client, ruleSet);
  for (const served of resources) {
    refuseOwnedLabels(allRules, served, removeLabels);
    if (!isCleanUp && !ruleSet.targetFor(served))
      throw new InputError(`no rule matches ${resourceName(served)}`);
  }

  const report = new BackfillReport(flags.output);
  const inScope = resources.filter(({ namespaced }) => namespaced || flags.namespace === undefined);
  await runAndReport(client, inScope, report, { ...flags, ruleSet, removeLabels });
}

async function runAndReport(
  client: ApiClient,
  inScope: ServedResource[],
  report: BackfillReport,
  flags: BackfillFlags & { ruleSet: RuleSet; removeLabels: string[] },
): Promise<void> {
  const { signal, exitCode } = interruption();
  const tally: Tally = { seen: 0, changed: 0, complete: true };
  let stop: string | undefined;
  try {
    await visitAll(client, inScope, report, tally, { ...flags, signal });
  } catch (error) {
    stop = signal.aborted ? 'interrupted' : 'the output could not be written';
    if (!signal.aborted && !(error instanceof OutputClosed)) throw error;
  } finally {
    if (stop !== undefined || !tally.complete) process.exitCode = exitCode() ?? EXIT.badInput;
    else if (report.has('pending', 'failed', 'reported')) process.exitCode = EXIT.finding;
    await report.end().finally(() => note(conclusion(tally, stop, flags.apply, report.has('pending'))));
  }
}

interface Tally {
  seen: number;
  changed: number;
  /** Whether every resource could be listed. */
  complete: boolean;
}

function conclusion(
  { seen, changed }: Tally,
  stop: string | undefined,
  apply: boolean,
  pending: boolean,
): string {
  const done = `${plural(seen, 'object')} checked${apply ? `, ${changed} changed` : ''}`;
  if (stop !== undefined) return `${stop}: ${done}; run it again for the rest`;
  return pending ? `${done}; --apply changes those that are pending` : done;
}

async function servedTargets(client: ApiClient, ruleSet: RuleSet): Promise<ServedResource[]> {
  const served = await Promise.all(ruleSet.targets.map((target) => discover(client, target)));
  const absent = ruleSet.targets.filter((_target, index) => !served[index]).map(resourceName);
  if (absent.length > 0) note(`warning: not served by this cluster, and skipped: ${absent.join(', ')}`);
  return served.filter((resource) => resource !== undefined);
}

function refuseOwnedLabels(ruleSet: RuleSet, served: ServedResource, removeLabels: string[]): void {
  for (const { name, labels = [] } of ruleSet
    .targetFor(served)
    ?.rules.filter(({ mode }) => mode === 'enforce') ?? []) {
    const owned = labels.find(({ label }) =>
      removeLabels.some((key) => labelCovers(key, label) || labelCovers(label, key)),
    );
    if (owned)
      throw new InputError(
        `rule ${name} still writes ${owned.label} on ${resourceName(served)}; remove it from the rules first`,
      );
  }
}

async function visitAll(
  client: ApiClient,
  resources: ServedResource[],
  report: BackfillReport,
  tally: Tally,
  options: BackfillFlags & { ruleSet: RuleSet; removeLabels: string[]; signal: AbortSignal },
): Promise<void> {
  const { SingleBar } = await import('cli-progress');
  let left = options.limit ?? Infinity;
  for (const served of resources) {
    // It draws nothing unless standard error is a terminal.
    const bar = new SingleBar({
      format: '{bar} {value}/{total} {resource}',
      clearOnComplete: true,
      linewrap: true,
    });
    bar.start(1, 0, { resource: resourceName(served) });
    try {
      for await (const { findings, seen, total } of backfill(client, served, options)) {
        tally.seen++;
        if (findings.some(({ status }) => status === 'fixed')) tally.changed++;
        await report.add(findings);
        bar.setTotal(total);
        bar.update(seen);
        if (findings.some(({ status }) => status !== 'reported') && --left === 0) break;
      }
    } catch (error) {
      if (options.signal.aborted || !(error instanceof ApiError)) throw error;
      bar.stop();
      note(`error: ${resourceName(served)}: ${error.message}`);
      tally.complete = false;
    } finally {
      bar.stop();
    }
    if (left === 0) {
      note('stopped at --limit; run it again for the rest');
      break;
    }
  }
}
