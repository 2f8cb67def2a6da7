import { setFlagsFromString } from 'node:v8';
import { InputError } from '../base/errors.js';
import { quote, suggest } from '../base/text.js';
import type { ApiClient } from '../cluster/client.js';
import type { Clusters } from '../cluster/kubeconfig/clusters.js';
import type { CollectionPlan } from '../search/collect/collecting.js';
import { resourceWords } from '../search/collect/locate.js';
import { collect } from '../search/start-collecting.js';
import { openStore } from '../search/store/open-store.js';
import type { SharedStore, Store } from '../search/store/store.js';
import { indexClusters } from './index-clusters.js';
import type { IndexFlags } from './index-command.js';
import { IndexReport } from './index-report.js';
import { Interrupted, interruption } from './interruption.js';
import { EXIT } from './output.js';
import { refuseBadServerFlags, serverOptions } from './server-flags.js';

type Plan = Pick<CollectionPlan, 'words' | 'contexts' | 'connect' | 'retainMs'> & {
  store: Store | SharedStore;
};

/** `serverFlags` are those that were given, and mean something only with `--serve`. */
export async function runIndex(texts: string[], flags: IndexFlags, serverFlags: string[]): Promise<void> {
  const [stray] = serverFlags;
  if (stray !== undefined && !flags.serve) throw new InputError(`${stray} needs --serve`);
  refuseBadServerFlags(flags);
  const words = resourceWords(texts);
  const clusters = indexClusters(flags);
  const connect = (context?: string): ApiClient => clusters.client({ ...flags, context });
  const contexts = flags.allContexts
    ? clusters.contexts
    : (flags.context ?? [undefined]).map((name) => connect(name).connection.name);
  const home = flags.serve ? homeAmong([...new Set(contexts)], flags.home) : undefined;

  // A list is nearly all garbage, and on a large machine V8 lets the heap grow fourfold before it collects.
  setFlagsFromString('--heap-growing-percent=30');
  const store = await openStore(flags.db);
  const plan = { words, contexts: [...new Set(contexts)], connect, retainMs: flags.retain, store };
  try {
    await (home === undefined ? collectAndReport(plan, flags) : serve(plan, flags, clusters, home));
  } finally {
    await store.close();
  }
}

function homeAmong(contexts: string[], given?: string): string {
  const [only, other] = contexts;
  const home = given ?? (other === undefined ? only : undefined);
  if (home === undefined)
    throw new InputError(
      'to serve several clusters, pass --home with the most trusted one: it says who a caller is, and its admins see everything',
    );
  if (!contexts.includes(home))
    throw new InputError(
      `--home ${quote(home)} is not among the clusters to collect${suggest(home, contexts)}`,
    );
  return home;
}

async function collectAndReport(plan: Plan, { once }: IndexFlags): Promise<void> {
  const { signal } = interruption();
  const report = await IndexReport.open();
  const reported: CollectionPlan = {
    ...plan,
    mode: once ? 'once' : 'watch',
    signal,
    onProgress: (progress) => report.add(progress),
    onHandover: (cluster, isOurs) => report.handOver(cluster, isOurs),
    warn: (cluster, message) => report.warn(cluster, message),
  };
  await collect(reported, plan.store).finally(() => report.stop());
  // To be stopped is how a collector that keeps running ends.
  if (!once) return;
  if (signal.reason instanceof Interrupted) throw signal.reason;
  if (!report.conclude(plan.contexts.length, plan.store.place)) process.exitCode = EXIT.badInput;
}

async function serve(plan: Plan, flags: IndexFlags, clusters: Clusters, home: string): Promise<void> {
  const homeClient = clusters.client({ context: home, requestTimeout: flags.requestTimeout });
  const { stopOnSignals, ...options } = await serverOptions(flags, homeClient);
  const { startIndexServer } = await import('../search/serve/serve.js');
  const { ended } = await startIndexServer({
    ...plan,
    ...options,
    home,
    homeClient,
    mayChangeHome: flags.changeHome === true,
    isAggregated: flags.aggregated === true,
    authorizesCallers: flags.authorizeCallers,
    isImpersonating: flags.as !== undefined,
  });
  stopOnSignals();
  await ended;
}
