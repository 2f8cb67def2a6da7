import type { CollectionRunner, CollectionPlan } from './collect/collection-runner.js';
import { Collector } from './collect/collector.js';
import { Replica } from './replicas/replica.js';
import { withWriter } from './store/open-store.js';
import type { SharedStore, Store } from './store/store.js';

/**
 * Creates the runner that keeps a database current: a `Replica` for a shared store, or else a `Collector`. No cluster
 * is contacted until `run` is called.
 */
export async function openCollectionRunner(
  plan: CollectionPlan,
  store: Store | SharedStore,
): Promise<CollectionRunner> {
  return 'join' in store ? new Replica(plan, store) : Collector.open(plan, store);
}

/** Collects until the signal aborts. In `once` mode it makes one pass, and must be its clusters' only writer. */
export async function collect(plan: CollectionPlan, store: Store | SharedStore): Promise<void> {
  if (plan.mode !== 'once') return (await openCollectionRunner(plan, store)).run();
  return withWriter(store, plan.contexts, async (writer) => (await Collector.open(plan, writer)).run());
}
