import { collectDefaultMetrics, Counter, Gauge, Registry } from 'prom-client';

/** The Prometheus metrics that all our servers share, and the registry to which each server adds its own. */
export class ServerMetrics {
  readonly registry = new Registry();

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
}
