import { Option, type Command } from 'commander';
import { InputError } from '../base/errors.js';
import { stringAt } from '../base/paths.js';
import { printable } from '../base/text.js';
import type { ApiClient } from '../cluster/client.js';
import { nameOf, namespaceOf, resourceName } from '../kubernetes/objects.js';
import { parseTerm } from '../operations/find/field-query.js';
import { findInFleet, findSelector, type ClusterAnswer } from '../operations/find/fleet.js';
import { clustersOf, connect, withClusterFlags, type ClusterFlags } from './cluster-flags.js';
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
import { interruption } from './interruption.js';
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

/** Adds `kube-usher find`. */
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
  const query = {
    word,
    terms: texts.map(parseTerm),
    rules: await givenRules(flags),
    namespace: flags.allNamespaces ? '' : flags.namespace,
    installNamespace: flags.installNamespace,
    signal: interruption().signal,
  };
  if (flags.printSelector) {
    const [context, second] = flags.context ?? [];
    if (second !== undefined) throw new InputError('--print-selector takes one context');
    return print(`${await findSelector(() => connect({ ...flags, context }), query)}\n`);
  }

  const clusters = await clustersOf(flags);
  const clientFor = (context?: string): ApiClient => clusters.client({ ...flags, context });
  const contexts = flags.allContexts ? clusters.contexts : [...new Set(flags.context)];
  if (contexts.length === 0) contexts.push(clientFor().connection.name);
  const answers = findInFleet(contexts, clientFor, query).map(async (pending) =>
    noteOn(await pending, contexts.length > 1),
  );
  await printAnswers(answers, flags.output);
}

/** Puts an answer's errors and warnings on standard error, and passes it on. */
function noteOn(answer: ClusterAnswer, isOneOfMany: boolean): ClusterAnswer {
  const prefix = isOneOfMany ? `${answer.cluster}: ` : '';
  if ('error' in answer) {
    for (const line of answer.error.split('\n')) note(`error: ${prefix}${line}`);
    process.exitCode = EXIT.badInput;
    return answer;
  }
  const { served, objects, warnings, namespace } = answer;
  for (const warning of warnings) note(`warning: ${prefix}${warning}`);
  const place = served.namespaced && namespace !== '' ? ` in the namespace ${namespace}` : '';
  if (objects.length === 0) note(`${prefix}no ${resourceName(served)} found${place}`);
  return answer;
}

async function printAnswers(pending: Promise<ClusterAnswer>[], format: Format): Promise<void> {
  if (format === 'json' || format === 'yaml') {
    const answers = await Promise.all(pending);
    const items = answers.flatMap(({ cluster, ...answer }) =>
      'objects' in answer ? answer.objects.map((object) => ({ cluster, object })) : [],
    );
    return printData(format, { items, errors: answers.filter((answer) => 'error' in answer) });
  }
  // Each cluster is printed as it answers, so a slow one holds no other back.
  const printRows = tablePrinter(['CLUSTER', 'NAMESPACE', 'NAME', 'CREATED']);
  const printAnswer = async (answer: ClusterAnswer): Promise<void> => {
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
