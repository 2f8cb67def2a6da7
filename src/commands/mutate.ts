import { Option, type Command } from 'commander';
import { InputError } from '../base/errors.js';
import type { Json } from '../base/json.js';
import { printable } from '../base/text.js';
import type { RuleSet } from '../engine/rule-set.js';
import { concatenate, mutateFiles, type MutatedFiles } from '../operations/mutate/files.js';
import { readInputs } from '../operations/mutate/inputs.js';
import type { Judged, Remark } from '../operations/mutate/remarks.js';
import { functionRules, soleResourceList } from '../operations/mutate/resource-list.js';
import { readSource } from './files.js';
import {
  givenLookups,
  givenObjects,
  givenRules,
  installNamespaceOption,
  namespaceName,
  objectsOption,
  outputOption,
  repeatable,
  rulesOrPresets,
  withExamples,
  withRulesFlags,
  type RulesFlags,
} from './flags.js';
import { reportInputs, reportManifest } from './mutate-report.js';
import { EXIT, note, print, printData } from './output.js';

interface MutateFlags extends RulesFlags {
  rule?: string[];
  exclude?: string[];
  old?: string[];
  objects?: string[];
  namespace?: string;
  installNamespace: string;
  inPlace?: boolean;
  check?: boolean;
  explain?: boolean;
  output?: 'json' | 'yaml';
}

/** Adds `kube-usher mutate`. */
export function addMutate(program: Command): void {
  const command = program
    .command('mutate')
    .description('print manifests as admission would store them')
    .argument('<file...>', 'YAML or JSON files, folders, or - for standard input');
  withRulesFlags(command)
    .option('--rule <name>', 'run only this rule; repeatable', repeatable)
    .option('--exclude <glob>', 'leave out these files and folders; repeatable', repeatable)
    .option('--old <file>', 'stored objects; a manifest of the same kind and name is an update', repeatable)
    .addOption(objectsOption())
    .option('-n, --namespace <name>', 'for manifests that name none (default: "default")', namespaceName)
    .addOption(installNamespaceOption())
    .addOption(new Option('-i, --in-place', 'rewrite the files that change').conflicts(['check', 'output']))
    .addOption(
      new Option('--check', 'list the files that would change, and exit 1 if there are any').conflicts(
        'output',
      ),
    )
    .option('--explain', 'say why each rule did or did not act, and what was passed over')
    .addOption(outputOption('json', 'yaml'));
  withExamples(
    command,
    'kube-usher mutate --explain app.yaml',
    'kube-usher mutate --rules rules.yaml --check clusters/',
    "kube-usher mutate --rules rules.yaml --in-place --exclude 'vendor/**' .",
    'helm template ./chart | kube-usher mutate - | kubectl apply --server-side -f -',
  ).action(run);
}

async function run(paths: string[], flags: MutateFlags): Promise<void> {
  if (flags.inPlace && paths.includes('-')) throw new InputError('--in-place cannot rewrite standard input');
  // A mistake in the rules is reported before we wait for input.
  const given = await givenRules(flags);
  const inputs = await readInputs(paths, flags.exclude ?? [], readSource);
  const resourceList = soleResourceList(inputs.files);
  const ruleSet = (configuredRules(resourceList, flags) ?? given ?? (await rulesOrPresets({}))).only(
    flags.rule,
  );
  const stored = await givenObjects(flags.old);
  const lookups = await givenLookups(ruleSet, flags.objects);
  const addsResults = resourceList !== undefined && !(flags.inPlace ?? flags.check ?? flags.output);

  reportInputs(inputs, flags.explain);
  let updates = 0;
  const onJudged = (judged: Judged, remarks: Remark[]): void => {
    if (judged.isUpdate) updates++;
    reportManifest(judged, remarks, flags.explain);
  };
  const warn = (message: string): void => note(`warning: ${message}`);
  const mutated = await mutateFiles(inputs, {
    ...flags,
    ruleSet,
    stored,
    lookups,
    addsResults,
    onJudged,
    warn,
  });
  if (flags.old && updates === 0)
    note('warning: no object in --old has the kind, namespace and name of a manifest');

  if (mutated.isDenied) process.exitCode = EXIT.finding;
  // A KRM function answers a denial too, in its results.
  if (!mutated.isDenied || addsResults) await printOutcome(mutated, flags);
}

function configuredRules(resourceList: Json | undefined, flags: MutateFlags): RuleSet | undefined {
  const ruleSet = functionRules(resourceList, flags);
  for (const warning of ruleSet?.warnings ?? []) note(`warning: ${warning}`);
  return ruleSet;
}

async function printOutcome({ files, changed }: MutatedFiles, flags: MutateFlags): Promise<void> {
  if (flags.inPlace) for (const { source } of changed) note(`rewrote ${source.name}`);
  else if (flags.check) {
    if (changed.length > 0) process.exitCode = EXIT.finding;
    await print(changed.map(({ source }) => `${printable(source.name)}\n`).join(''));
  } else if (flags.output) {
    const items = files.flatMap(({ objects }) => objects);
    await printData(flags.output, items.length === 1 ? items[0] : { apiVersion: 'v1', kind: 'List', items });
  } else await print(concatenate(files));
}
