import type {
  KubernetesObject,
  V1DeploymentSpec,
  V1LabelSelector,
  V1ObjectMeta,
  V1PodDisruptionBudgetSpec,
} from '@kubernetes/client-node';
import { labelsFor, manifest, type App } from './app.js';
import { podTemplate, type PodOptions } from './pod.js';

/** Returns a stateless app's Deployment, and a PodDisruptionBudget that lets a drain evict one replica at a time. */
export function deployment(app: App, options: PodOptions): KubernetesObject[] {
  const { replicas, network } = options.tunables;
  const metadata: V1ObjectMeta = { name: app.name, namespace: options.namespace };
  const selector: V1LabelSelector = { matchLabels: labelsFor(app) };
  const spec: V1DeploymentSpec = {
    replicas,
    selector,
    strategy: network.strategy,
    template: podTemplate(app, options),
  };
  const budget: V1PodDisruptionBudgetSpec = {
    maxUnavailable: 1,
    unhealthyPodEvictionPolicy: 'AlwaysAllow',
    selector,
  };
  return [
    manifest(app, 'apps/v1', 'Deployment', metadata, { spec }),
    manifest(app, 'policy/v1', 'PodDisruptionBudget', metadata, { spec: budget }),
  ];
}
