import { InputError } from '../base/errors.js';
import { askingApiServer } from '../search/aggregated/ask.js';
import { askingServer, askingStore, pagesOf, type Ask, type RemoteIndex } from '../search/ask.js';
import { QUERY_LIMITS, readQuery } from '../search/query/query.js';
import { clustersOf, connect } from './cluster-flags.js';
import { readCaFile, readSource } from './files.js';
import { interruption } from './interruption.js';
import type { SearchFlags } from './search.js';
import { printPages } from './search-report.js';

/** Asks the index that the flags name, and prints its answer. */
export async function runSearch(terms: string[], flags: SearchFlags): Promise<void> {
  const parameters = parametersOf(terms, flags);
  // A bad query is refused before any credential is fetched or sent.
  const query = readQuery(parameters);
  const ask = await asking(flags, interruption().signal);
  await printPages(pagesOf(ask, parameters, flags.all === true), query, flags.output);
}

function parametersOf(terms: string[], flags: SearchFlags): URLSearchParams {
  const { selector, cluster, namespace, resource, status, facet, sort } = flags;
  const limit = flags.limit ?? (flags.all ? String(QUERY_LIMITS.rows) : undefined);
  const deleted = flags.deleted ? 'true' : undefined;
  const given = {
    q: terms,
    labelSelector: selector,
    cluster,
    namespace,
    resource,
    status,
    deleted,
    facet,
    sort,
    limit,
    continue: flags.continue,
  };
  return new URLSearchParams(
    Object.entries(given).flatMap(([name, values = []]) =>
      [values].flat().map((value): [string, string] => [name, value]),
    ),
  );
}

async function asking(flags: SearchFlags, signal: AbortSignal): Promise<Ask> {
  const { server, caFile, context, tokenFile, kubeconfig, requestTimeout: timeoutMs } = flags;
  if (flags.aggregated) return askingApiServer(await connect(flags), signal);
  if (server !== undefined) {
    const ca = caFile === undefined ? undefined : await readCaFile(caFile);
    return askingServer({ server, ca, timeoutMs, credentials: await credentialsOf(flags) }, signal);
  }
  if ((caFile ?? context ?? tokenFile ?? kubeconfig) !== undefined)
    throw new InputError(
      '--ca-file, --context, --kubeconfig and --token-file need --server; to search one cluster, use --cluster',
    );
  const { openStoreToRead } = await import('../search/store/open-store.js');
  return askingStore(await openStoreToRead(flags.db), signal);
}

async function credentialsOf({
  context,
  tokenFile,
  kubeconfig,
  requestTimeout,
}: SearchFlags): Promise<RemoteIndex['credentials']> {
  if (context !== undefined)
    return (await clustersOf({ kubeconfig })).client({ context, requestTimeout }).connection.credentials;
  if (tokenFile === undefined)
    throw new InputError(
      "--server needs --context or --token-file: the index sees what is sent, so the current context's credentials are never sent unasked",
    );
  const { name, text } = await readSource(tokenFile);
  if (!/^[!-~]+$/.test(text.trim())) throw new InputError(`${name} does not hold one token`);
  return () => Promise.resolve({ headers: { authorization: `Bearer ${text.trim()}` } });
}
