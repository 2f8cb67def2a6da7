import { InvalidArgumentError, Option, type Command } from 'commander';
import { durationOption, outputOption, repeatable, withExamples } from '../flags/common.js';
import { databaseOption } from '../index/command.js';
import type { SearchFlags } from './flags.js';

/** Adds `kube-usher search`. */
export function addSearch(program: Command): void {
  const command = program
    .command('search')
    .description('search an index by any word or field')
    .argument('[term...]', 'a word, the start of one as pre*, or PATH=VALUE; all must hold')
    .option('-l, --selector <selector>', 'a label selector, as for kubectl', repeatable)
    .option('--cluster <name>', 'only in this cluster; repeatable', repeatable)
    .option('-n, --namespace <name>', 'only in this namespace; repeatable', repeatable)
    .option('--resource <name>', 'only this resource; repeatable', repeatable)
    .option(
      '--status <status>',
      'ready, not-ready, suspended, terminating or unknown; repeatable',
      repeatable,
    )
    .option('--deleted', 'deleted objects instead of live ones')
    .option(
      '--facet <name>',
      'count all matches by cluster, namespace, resource or status; repeatable',
      repeatable,
    )
    .option('--sort <order>', 'name, or newest first by age or changed (default: name)')
    .option('--limit <rows>', 'the size of a page (default: 100)')
    .option('--continue <token>', 'the page after the one that gave this token')
    .option('--all', 'every page')
    .addOption(outputOption('table', 'name', 'json', 'yaml').default('table'))
    .optionsGroup('Where to ask:')
    .addOption(databaseOption('its database'))
    .addOption(new Option('--server <url>', 'a served index').argParser(parseServerUrl).conflicts('db'))
    .addOption(
      new Option('--aggregated', "the index behind a context's API server").conflicts([
        'db',
        'server',
        'caFile',
        'tokenFile',
      ]),
    )
    .option('--ca-file <file>', "the CA of that server's certificate")
    .option(
      '--context <name>',
      "the home cluster's context; --server is sent its token or client certificate",
    )
    .option('--kubeconfig <file>', 'default: $KUBECONFIG or ~/.kube/config')
    .addOption(new Option('--token-file <file>', 'send this bearer token instead').conflicts('context'))
    .addOption(
      durationOption('--request-timeout <duration>', 'how long to wait for each answer', '30s', [
        '100ms',
        '1h',
      ]),
    );
  withExamples(
    command,
    "kube-usher search 'nginx:1.25*' spec.replicas=3 -l team=a",
    'kube-usher search --status not-ready --facet cluster',
    'kube-usher search --aggregated --context hub checkout',
    'kube-usher search --server https://127.0.0.1:8444 --ca-file certs/ca.crt --context hub --deleted checkout',
  ).action(async (terms: string[], flags: SearchFlags) => {
    const { runSearch } = await import('./run.js');
    await runSearch(terms, flags);
  });
}

function parseServerUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === 'https:' && url.href === url.origin + url.pathname)
    return url.href.replace(/\/$/, '');
  throw new InvalidArgumentError(
    'Give an https URL with no user, query or fragment: credentials go only over TLS.',
  );
}
