import { Counter, Gauge, Histogram, type Registry } from 'prom-client';

/** The state of one cache, for metrics. */
export interface CacheStats {
  resource: string;
  usable: boolean;
  objects: number;
  /** The time since the API server last confirmed the cache, or since the cache started if it never has. */
  ageSeconds: number;
}

/**
 * The webhook's Prometheus metrics. Every label value comes from the rules, a class kind's CRD or a fixed list, never
 * from a request.
 */
export class WebhookMetrics {
  readonly reviews: Counter;
  readonly reviewDuration: Histogram;
  readonly ruleOutcomes: Counter;

  constructor(private readonly registry: Registry) {
    this.reviews = new Counter({
      name: 'kube_usher_reviews_total',
      help: 'Requests to the webhook, by outcome.',
      labelNames: ['phase', 'resource', 'outcome'],
      registers: [registry],
    });
    this.reviewDuration = new Histogram({
      name: 'kube_usher_review_duration_seconds',
      help: 'Time from the headers of a request to its answer.',
      labelNames: ['phase'],
      buckets: [0.0005, 0.001, 0.0025, 0.01, 0.05, 0.25, 1, 5],
      registers: [registry],
    });
    this.ruleOutcomes = new Counter({
      name: 'kube_usher_rule_outcomes_total',
      help: 'What each rule made of the reviews that it saw.',
      labelNames: ['rule', 'outcome'],
      registers: [registry],
    });
  }

  /** Removes the series of every rule but these, so that they do not pile up in a server whose rules change. */
  async keepOnlyRules(names: ReadonlySet<unknown>): Promise<void> {
    for (const { labels } of (await this.ruleOutcomes.get()).values)
      if (!names.has(labels.rule)) this.ruleOutcomes.remove(labels);
  }

  registerCacheGauges(getStats: () => CacheStats[]): void {
    const gauge = (name: string, help: string, read: (stats: CacheStats) => number): Gauge =>
      new Gauge({
        name,
        help,
        labelNames: ['resource'],
        registers: [this.registry],
        collect() {
          // Drop stale series: a class kind's cache is removed along with its CRD.
          this.reset();
          for (const stats of getStats()) this.set({ resource: stats.resource }, read(stats));
        },
      });
    gauge(
      'kube_usher_cache_age_seconds',
      'Time since the API server last confirmed the cache.',
      (stats) => stats.ageSeconds,
    );
    gauge('kube_usher_cache_usable', '0 while requests that need this resource fail.', (stats) =>
      Number(stats.usable),
    );
    gauge('kube_usher_cache_objects', 'Objects in the cache.', (stats) => stats.objects);
  }
}
