import type { CollectionRunner, CollectionPlan } from './collect/collection-runner.js';
import { Collector } from './collect/collector.js';
import { Replica } from './replicas/replica.js';
import { withWriter } from './store/open-store.js';
import type { SharedStore, Store } from './store/store.js';

/** What keeps a database current: its one collector, or one of its replicas. Nothing is asked of a cluster before `run`. */
export async function openCollectionRunner(
  plan: CollectionPlan,
  store: Store | SharedStore,
): Promise<CollectionRunner> {
  return 'join' in store ? new Replica(plan, store) : Collector.open(plan, store);
}

/** Collects until the signal. With `once` it makes one pass, for which it must have every cluster to itself. */
export async function collect(plan: CollectionPlan, store: Store | SharedStore): Promise<void> {
  if (plan.mode !== 'once') return (await openCollectionRunner(plan, store)).run();
  return withWriter(store, plan.contexts, async (writer) => (await Collector.open(plan, writer)).run());
}
