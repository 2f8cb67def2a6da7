import { Counter, Gauge, Histogram, type Registry } from 'prom-client';
import type { CollectionRunner } from '../collect/collection-runner.js';

/**
 * The index's Prometheus metrics. A cluster's metrics are reported by the replica that collects it. No label value is
 * taken from a request.
 */
export class IndexMetrics {
  readonly queries: Counter<'code'>;
  readonly queryDuration: Histogram;

  constructor(registry: Registry, collector: CollectionRunner, contexts: readonly string[]) {
    const registers = [registry];
    this.queries = new Counter({
      name: 'kube_usher_index_queries_total',
      help: 'Queries answered, by HTTP status.',
      labelNames: ['code'],
      registers,
    });
    this.queryDuration = new Histogram({
      name: 'kube_usher_index_query_duration_seconds',
      help: 'From the headers of a query to its answer.',
      buckets: [0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5],
      registers,
    });
    new Gauge({
      name: 'kube_usher_index_stale',
      help: '1 while the rows of a resource of a cluster may be out of date.',
      labelNames: ['cluster', 'resource'],
      registers,
      collect() {
        this.reset();
        for (const { cluster, resource, stale } of collector.localState.sources)
          this.set({ cluster, resource }, stale ? 1 : 0);
      },
    });
    new Gauge({
      name: 'kube_usher_index_rbac_confirmed_timestamp_seconds',
      help: "When a cluster's RBAC was last confirmed. Five minutes later it grants nothing.",
      labelNames: ['cluster'],
      registers,
      collect() {
        this.reset();
        const { sources, accessOf } = collector.localState;
        for (const { cluster } of sources)
          this.set({ cluster }, (accessOf(cluster)?.confirmedAt ?? 0) / 1000);
      },
    });
    new Gauge({
      name: 'kube_usher_index_collecting',
      help: '1 while this replica is the one that collects a cluster.',
      labelNames: ['cluster'],
      registers,
      collect() {
        const { accessOf } = collector.localState;
        for (const cluster of contexts) this.set({ cluster }, accessOf(cluster) ? 1 : 0);
      },
    });
  }
}
