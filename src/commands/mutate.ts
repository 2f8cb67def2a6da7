import { Option, type Command } from 'commander';
import { InputError } from '../base/errors.js';
import { printable, quote } from '../base/text.js';
import { describeEdit } from '../engine/carry-out.js';
import { readObjects } from '../kubernetes/manifests.js';
import { kindName, nameOf, typeOf } from '../kubernetes/objects.js';
import { concatenate, mutateFiles } from '../operations/mutate/files.js';
import type { Judged } from '../operations/mutate/mutate.js';
import { readSources } from './files.js';
import {
  givenLookups,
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
import { EXIT, note, print, printData } from './output.js';

interface MutateFlags extends RulesFlags {
  rule?: string[];
  old?: string[];
  objects?: string[];
  namespace?: string;
  installNamespace: string;
  inPlace?: boolean;
  check?: boolean;
  explain?: boolean;
  output?: 'json' | 'yaml';
}

export function addMutate(program: Command): void {
  const command = program
    .command('mutate')
    .description('print manifests as admission would store them')
    .argument('<file...>', 'YAML or JSON files, folders, or - for standard input');
  withRulesFlags(command)
    .option('--rule <name>', 'run only this rule; repeatable', repeatable)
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
    .option('--explain', 'say why each rule did or did not act')
    .addOption(outputOption('json', 'yaml'));
  withExamples(
    command,
    'kube-usher mutate --explain app.yaml',
    'kube-usher mutate --rules rules.yaml --check clusters/',
    'helm template ./chart | kube-usher mutate - | kubectl apply --server-side -f -',
  ).action(run);
}

async function run(paths: string[], flags: MutateFlags): Promise<void> {
  if (flags.inPlace && paths.includes('-')) throw new InputError('--in-place cannot rewrite standard input');
  const ruleSet = (await rulesOrPresets(flags)).only(flags.rule);
  const stored = readObjects(await readSources(flags.old));
  const lookups = await givenLookups(ruleSet, flags.objects);
  const onJudged = (manifests: Judged[]): void => {
    for (const manifest of manifests) report(manifest, flags);
    if (flags.old && !manifests.some(({ isUpdate }) => isUpdate))
      note('warning: no object in --old has the kind, namespace and name of a manifest');
  };
  const { files, changed, isDenied } = await mutateFiles(await readSources(paths), {
    ...flags,
    ruleSet,
    stored,
    lookups,
    onJudged,
  });

  if (isDenied) process.exitCode = EXIT.finding;
  else if (flags.inPlace) for (const { source } of changed) note(`rewrote ${source.name}`);
  else if (flags.check) {
    if (changed.length > 0) process.exitCode = EXIT.finding;
    await print(changed.map(({ source }) => `${printable(source.name)}\n`).join(''));
  } else if (flags.output) {
    const items = files.flatMap(({ manifests }) => manifests.map(({ result }) => result.object));
    await printData(flags.output, items.length === 1 ? items[0] : { apiVersion: 'v1', kind: 'List', items });
  } else await print(concatenate(files));
}

function report({ place, object, result, isUpdate }: Judged, { explain }: MutateFlags): void {
  const subject = `${place}: ${typeOf(object).kind} ${quote(nameOf(object))}`;
  if (explain) {
    note(`${subject} (${isUpdate ? 'UPDATE' : 'CREATE'})`);
    if (result.steps.length === 0) note(`  no rule matches ${kindName(typeOf(object))}`);
    for (const { rule, outcome, reason, edits } of result.steps) {
      note(`  ${rule.name}: ${outcome}: ${reason}`);
      for (const edit of edits) note(`    ${describeEdit(edit)}`);
    }
  }
  for (const { rule, outcome, denial, warnings, missingLookups = [] } of result.steps) {
    if (outcome === 'denied') note(`denied: ${subject}: ${rule.name}: ${denial?.message ?? ''}`);
    for (const warning of result.denial ? [] : warnings)
      note(`warning: ${subject}: ${rule.name}: ${warning}`);
    if (missingLookups.length > 0) {
      note(
        `warning: ${subject}: ${rule.name}: the webhook's result may differ; pass --objects with ${missingLookups.join(', ')}`,
      );
    }
  }
}
