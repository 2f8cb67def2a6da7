import { Option, type Command } from 'commander';
import { describeEdit } from '../engine/run-rules.js';
import { InputError } from '../base/errors.js';
import { readObjects } from '../kubernetes/manifests.js';
import { kindName, nameOf, typeOf } from '../kubernetes/objects.js';
import { printable, quote } from '../base/text.js';
import { writeWhole } from '../base/write-whole.js';
import { isJsonText } from '../yaml/edit.js';
import { toYaml } from '../yaml/output.js';
import { manifestMutator, type Judged, type MutatedFile } from '../operations/mutate/mutate.js';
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
  namespace: string;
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
    .option('-n, --namespace <name>', 'for manifests that name none', namespaceName, 'default')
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
  const files = await mutateAll(paths, flags);
  const manifests = files.flatMap((file) => file.manifests);
  for (const manifest of manifests) report(manifest, flags);
  if (flags.old && !manifests.some(({ isUpdate }) => isUpdate))
    note('warning: no object in --old has the kind, namespace and name of a manifest');

  const changed = files.filter(({ source, text }) => text !== source.text);
  if (manifests.some(({ result }) => result.denial)) process.exitCode = EXIT.finding;
  else if (flags.inPlace) await rewrite(changed);
  else if (flags.check) {
    if (changed.length > 0) process.exitCode = EXIT.finding;
    await print(changed.map(({ source }) => `${printable(source.name)}\n`).join(''));
  } else if (flags.output) {
    const items = manifests.map(({ result }) => result.object);
    await printData(flags.output, items.length === 1 ? items[0] : { apiVersion: 'v1', kind: 'List', items });
  } else await print(concatenate(files));
}

/** Every file is read and judged before any is written, and every bad one is named. */
async function mutateAll(paths: string[], flags: MutateFlags): Promise<MutatedFile[]> {
  const ruleSet = (await rulesOrPresets(flags)).only(flags.rule);
  const stored = readObjects(await readSources(flags.old));
  const mutate = manifestMutator({
    ...flags,
    ruleSet,
    stored,
    lookups: await givenLookups(ruleSet, flags.objects),
  });
  const files: MutatedFile[] = [];
  const problems: string[] = [];
  for (const source of await readSources(paths)) {
    try {
      files.push(await mutate(source));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(error.message);
    }
  }
  if (problems.length > 0) throw new InputError(problems.join('\n'));
  return files;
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

async function rewrite(files: MutatedFile[]): Promise<void> {
  await writeWhole(files.map(({ source, text }) => ({ path: source.name, text })));
  for (const { source } of files) note(`rewrote ${source.name}`);
}

function concatenate(files: MutatedFile[]): string {
  if (files.length === 1) return files[0]?.text ?? '';
  // kubectl takes a stream that starts with "{" for JSON throughout.
  const texts = files.map(({ text, manifests }) =>
    isJsonText(text) ? toYaml(...manifests.map(({ result }) => result.object)) : text,
  );
  return texts
    .map(
      (text, index) =>
        (index === 0 || /^---\s/.test(text) ? '' : '---\n') + (text.endsWith('\n') ? text : `${text}\n`),
    )
    .join('');
}
