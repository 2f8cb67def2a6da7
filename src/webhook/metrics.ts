import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

export interface CacheReport {
  resource: string;
  usable: boolean;
  objects: number;
  /** Since the API server was last heard from; since start if never. */
  ageSeconds: number;
}

/** Every label value comes from the rules or from a fixed list, never from a request. */
export class Metrics {
  readonly registry = new Registry();

  readonly reviews = new Counter({
    name: 'kube_usher_reviews_total',
    help: 'Requests to the webhook, by outcome.',
    labelNames: ['phase', 'resource', 'outcome'],
    registers: [this.registry],
  });

  readonly reviewDuration = new Histogram({
    name: 'kube_usher_review_duration_seconds',
    help: 'Time from the headers of a request to its answer.',
    labelNames: ['phase'],
    buckets: [0.0005, 0.001, 0.0025, 0.01, 0.05, 0.25, 1, 5],
    registers: [this.registry],
  });

  readonly ruleOutcomes = new Counter({
    name: 'kube_usher_rule_outcomes_total',
    help: 'What each rule made of the reviews that it saw.',
    labelNames: ['rule', 'outcome'],
    registers: [this.registry],
  });

  readonly certificateExpiry = new Gauge({
    name: 'kube_usher_certificate_expiry_timestamp_seconds',
    help: 'When the certificate being served expires.',
    registers: [this.registry],
  });

  readonly droppedLogLines = new Counter({
    name: 'kube_usher_log_lines_dropped_total',
    help: 'Log lines dropped because standard output was not read.',
    registers: [this.registry],
  });

  constructor() {
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 100 });
  }

  observeCache(reports: () => CacheReport[]): void {
    const gauge = (name: string, help: string, read: (report: CacheReport) => number): Gauge =>
      new Gauge({
        name,
        help,
        labelNames: ['resource'],
        registers: [this.registry],
        collect() {
          for (const report of reports()) this.set({ resource: report.resource }, read(report));
        },
      });
    gauge(
      'kube_usher_cache_age_seconds',
      'Time since the API server last confirmed the cache.',
      (report) => report.ageSeconds,
    );
    gauge('kube_usher_cache_usable', '0 while requests that need this resource fail.', (report) =>
      Number(report.usable),
    );
    gauge('kube_usher_cache_objects', 'Objects in the cache.', (report) => report.objects);
  }
}
