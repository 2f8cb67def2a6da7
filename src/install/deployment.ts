import type { JsonMap } from '../base/json.js';
import { labelsFor, manifest, type App } from './app.js';
import { omitUndefined, podTemplate, type PodOptions } from './pod.js';

/** The Deployment of an app that keeps no files, and the budget that lets a drain take one replica at a time. */
export function deployment(app: App, options: PodOptions): JsonMap[] {
  const { replicas, network } = options.tunables;
  const metadata = { name: app.name, namespace: options.namespace };
  const selector = { matchLabels: labelsFor(app) };
  const spec = omitUndefined({
    replicas,
    selector,
    strategy: network.strategy,
    template: podTemplate(app, options),
  });
  const budget = { maxUnavailable: 1, unhealthyPodEvictionPolicy: 'AlwaysAllow', selector };
  return [
    manifest(app, 'apps/v1', 'Deployment', metadata, { spec }),
    manifest(app, 'policy/v1', 'PodDisruptionBudget', metadata, { spec: budget }),
  ];
}
