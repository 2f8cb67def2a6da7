import { InputError } from '../../base/errors.js';
import { aggregatedSearchClient } from '../../search/aggregated/search-client.js';
import {
  httpsSearchClient,
  storeSearchClient,
  pagesOf,
  type SearchClient,
  type RemoteIndex,
} from '../../search/search-client.js';
import { QUERY_LIMITS, readQuery } from '../../search/query/query.js';
import { clustersFromFlags, clientFromFlags } from '../flags/cluster.js';
import { readCaFile, readSource } from '../files.js';
import { abortOnInterrupt } from '../interruption.js';
import type { SearchFlags } from './flags.js';
import { printPages } from './report.js';

/** Queries the index that the flags name, and prints the results. */
export async function runSearch(terms: string[], flags: SearchFlags): Promise<void> {
  const parameters = searchParamsOf(terms, flags);
  // Validate the query before any credential is fetched or sent.
  const query = readQuery(parameters);
  const search = await searchClientFor(flags, abortOnInterrupt().signal);
  await printPages(pagesOf(search, parameters, flags.all === true), query, flags.output);
}

function searchParamsOf(terms: string[], flags: SearchFlags): URLSearchParams {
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

async function searchClientFor(flags: SearchFlags, signal: AbortSignal): Promise<SearchClient> {
  const { server, caFile, context, tokenFile, kubeconfig, requestTimeout: timeoutMs } = flags;
  if (flags.aggregated) return aggregatedSearchClient(await clientFromFlags(flags), signal);
  if (server !== undefined) {
    const ca = caFile === undefined ? undefined : await readCaFile(caFile);
    return httpsSearchClient({ server, ca, timeoutMs, credentials: await loadCredentials(flags) }, signal);
  }
  if ((caFile ?? context ?? tokenFile ?? kubeconfig) !== undefined)
    throw new InputError(
      '--ca-file, --context, --kubeconfig and --token-file need --server; to search one cluster, use --cluster',
    );
  const { openStoreToRead } = await import('../../search/store/open-store.js');
  return storeSearchClient(await openStoreToRead(flags.db), signal);
}

async function loadCredentials({
  context,
  tokenFile,
  kubeconfig,
  requestTimeout,
}: SearchFlags): Promise<RemoteIndex['credentials']> {
  if (context !== undefined)
    return (await clustersFromFlags({ kubeconfig })).client({ context, requestTimeout }).connection
      .credentials;
  if (tokenFile === undefined)
    throw new InputError(
      "--server needs --context or --token-file: the index sees what is sent, so the current context's credentials are never sent unasked",
    );
  const { name, text } = await readSource(tokenFile);
  if (!/^[!-~]+$/.test(text.trim())) throw new InputError(`${name} does not hold one token`);
  return () => Promise.resolve({ headers: { authorization: `Bearer ${text.trim()}` } });
}
