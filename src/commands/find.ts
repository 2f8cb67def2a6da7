import { Option, type Command } from 'commander';
import type { ApiClient } from '../cluster/client.js';
import { isNameFor } from '../cluster/resolve-resource.js';
import type { RuleSet } from '../engine/rule-set.js';
import { InputError } from '../base/errors.js';
import { nameOf, namespaceOf, resourceName } from '../kubernetes/objects.js';
import { formatPath, stringAt } from '../base/paths.js';
import { printable } from '../base/text.js';
import { fieldQuery, parseTerm, type Term } from '../operations/find/field-query.js';
import { find, resolveTarget, type Found } from '../operations/find/find.js';
import { clustersOf, connect, installedRules, withClusterFlags, type ClusterFlags } from './cluster-flags.js';
import {
  givenRules,
  installNamespaceOption,
  namespaceName,
  outputOption,
  repeatable,
  withExamples,
  withRulesFlags,
  type RulesFlags,
} from './flags.js';
import { EXIT, note, print, printData, tablePrinter, type Format } from './output.js';

interface FindFlags extends RulesFlags, Omit<ClusterFlags, 'context'> {
  context?: string[];
  allContexts?: boolean;
  namespace?: string;
  allNamespaces?: boolean;
  installNamespace: string;
  printSelector?: boolean;
  output: Format;
}

type Answer = { cluster: string } & (Found | { error: string });

export function addFind(program: Command): void {
  const command = program
    .command('find')
    .description('find objects by spec field, through their labels, in one or many clusters')
    .argument('<resource>', 'a plural, kind or short name, as for kubectl')
    .argument('<PATH=VALUE...>', 'all must hold; an empty value means unset');
  withRulesFlags(command, "each cluster's installed rules")
    .option('-n, --namespace <name>', "default: the context's namespace", namespaceName)
    .addOption(new Option('-A, --all-namespaces', 'every namespace').conflicts('namespace'))
    .addOption(
      new Option('--print-selector', 'print the label selector for kubectl instead').conflicts([
        'allContexts',
        'output',
      ]),
    )
    .addOption(installNamespaceOption())
    .addOption(outputOption('table', 'name', 'json', 'yaml').default('table'));
  withClusterFlags(
    command,
    new Option('--context <name>', 'a kubeconfig context; repeatable').argParser(repeatable),
  ).addOption(new Option('--all-contexts', 'every context of the kubeconfig').conflicts('context'));
  withExamples(
    command,
    "kube-usher find httproutes 'spec.parentRefs[*].name=edge' -A",
    'kube-usher find machines spec.clusterName=prod --all-contexts -o json',
    'kubectl get machines -l "$(kube-usher find machines spec.clusterName=prod --print-selector)"',
  ).action(run);
}

async function run(word: string, texts: string[], flags: FindFlags): Promise<void> {
  const terms = texts.map(parseTerm);
  const given = await givenRules(flags);
  if (flags.printSelector) return printSelector(word, terms, given, flags);

  const clusters = await clustersOf(flags);
  const contexts = flags.allContexts ? clusters.contexts : [...new Set(flags.context)];
  if (contexts.length === 0) contexts.push(clusters.client({ ...flags, context: undefined }).connection.name);

  async function ask(cluster: string): Promise<Answer> {
    const prefix = contexts.length > 1 ? `${cluster}: ` : '';
    try {
      const client = clusters.client({ ...flags, context: cluster });
      const ruleSet = given ?? (await installedRules(client, flags.installNamespace));
      const namespace = flags.allNamespaces ? '' : (flags.namespace ?? client.connection.namespace);
      const found = await find(client, { ...flags, ruleSet, word, terms, namespace });
      for (const warning of found.warnings) note(`warning: ${prefix}${warning}`);
      if (found.objects.length === 0)
        note(
          `${prefix}no ${resourceName(found.served)} found${found.served.namespaced && namespace !== '' ? ` in the namespace ${namespace}` : ''}`,
        );
      return { cluster, ...found };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      for (const line of error.message.split('\n')) note(`error: ${prefix}${line}`);
      process.exitCode = EXIT.badInput;
      return { cluster, error: error.message };
    }
  }
  await printAnswers(contexts.map(ask), flags.output);
}

/** With rules given and a resource that they name, this needs no cluster. */
async function printSelector(
  word: string,
  terms: Term[],
  given: RuleSet | undefined,
  flags: FindFlags,
): Promise<void> {
  const [context, second] = flags.context ?? [];
  if (second !== undefined) throw new InputError('--print-selector takes one context');
  let client: ApiClient | undefined;
  const reach = async (): Promise<ApiClient> => (client ??= await connect({ ...flags, context }));
  const ruleSet = given ?? (await installedRules(await reach(), flags.installNamespace));
  const [named, rival] = ruleSet.targets.filter((target) => isNameFor(word, target));
  const { selector, others } = fieldQuery(
    ruleSet,
    named && !rival ? named : await resolveTarget(await reach(), ruleSet, word),
    terms,
  );
  // A selector that left a term out would select too much, and may be on its way to kubectl delete.
  if (others.length > 0)
    throw new InputError(
      `no rule labels ${others.map(({ field }) => formatPath(field)).join(' or ')}, so no selector can express it`,
    );
  await print(`${selector}\n`);
}

async function printAnswers(pending: Promise<Answer>[], format: Format): Promise<void> {
  if (format === 'json' || format === 'yaml') {
    const answers = await Promise.all(pending);
    const items = answers.flatMap(({ cluster, ...answer }) =>
      'objects' in answer ? answer.objects.map((object) => ({ cluster, object })) : [],
    );
    return printData(format, { items, errors: answers.filter((answer) => 'error' in answer) });
  }
  // Each cluster is printed as it answers, so a slow one holds no other back.
  const printRows = tablePrinter(['CLUSTER', 'NAMESPACE', 'NAME', 'CREATED']);
  const printAnswer = async (answer: Answer): Promise<void> => {
    if ('error' in answer) return;
    const { cluster, served, objects } = answer;
    if (format === 'table')
      return printRows(
        objects.map((object) => [
          cluster,
          namespaceOf(object),
          nameOf(object),
          stringAt(object, ['metadata', 'creationTimestamp']),
        ]),
      );
    const prefix = pending.length > 1 ? `${printable(cluster)}\t` : '';
    return print(
      objects.map((object) => `${prefix}${resourceName(served)}/${printable(nameOf(object))}\n`).join(''),
    );
  };
  await Promise.all(pending.map(async (answer) => printAnswer(await answer)));
}
