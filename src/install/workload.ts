import type { KubernetesObject, RbacV1Subject, V1ObjectMeta, V1ServicePort } from '@kubernetes/client-node';
import { hexDigest } from '../kubernetes/names.js';
import { labelsFor, manifest, type App } from './app.js';
import { certManagerObjects } from './cert-manager.js';
import { deployment } from './deployment.js';
import { CLIENT_CA_KEY } from './pod.js';
import { configReadersRole, rbacObjects } from './rbac.js';
import { serviceMonitor } from './service-monitor.js';
import { assertFitsConfigMap } from './size-limits.js';
import { statefulSet } from './stateful-set.js';
import type { Tunables } from './tunables.js';

/** Where and how to install an app. */
export interface WorkloadOptions {
  namespace: string;
  tunables: Tunables;
  certManager?: boolean;
  /** The PEM CA bundle for `--client-ca`. */
  clientCa?: string;
  /** Adds a ServiceMonitor, with these labels. */
  monitorLabels?: Record<string, string>;
  /** The RBAC subjects that may read the app's ConfigMap or call it. Defaults to all authenticated users. */
  readers?: RbacV1Subject[];
}

/** Returns the install's Namespace, labelled with the strictest Pod Security level that admits the app's pods. */
export function namespaceManifest(
  app: Pick<App, 'name' | 'hasPods'>,
  { namespace: name, tunables }: { namespace: string; tunables?: Tunables },
): KubernetesObject {
  const level = app.hasPods && tunables?.network.hostNetwork ? 'privileged' : 'restricted';
  return manifest(app, 'v1', 'Namespace', {
    name,
    labels: { ...labelsFor(app), 'pod-security.kubernetes.io/enforce': level },
  });
}

/** Returns the app's workload and its RBAC objects, without the Namespace. */
export function workloadObjects(app: App, options: WorkloadOptions): KubernetesObject[] {
  const { namespace, certManager, clientCa, monitorLabels } = options;
  const metadata: V1ObjectMeta = { name: app.name, namespace };
  const data = {
    ...app.config.files,
    ...(app.hasPods && clientCa !== undefined && { [CLIENT_CA_KEY]: clientCa }),
  };
  assertFitsConfigMap(data, app.config.tooLargeMessage);
  const hasConfig = Object.keys(data).length > 0;
  const config = [
    ...configReadersRole(app, namespace, options.readers),
    ...(hasConfig ? [manifest(app, 'v1', 'ConfigMap', { name: app.config.name, namespace }, { data })] : []),
  ];
  if (!app.hasPods) return config;

  const podOptions = {
    ...options,
    configHash: hasConfig ? hexDigest('sha256', JSON.stringify(data)) : undefined,
  };
  const ports: V1ServicePort[] = [
    { name: app.port.name, port: app.port.number, targetPort: app.port.name },
    { name: 'metrics', port: app.metricsPort, targetPort: 'metrics' },
  ];

  return [
    ...rbacObjects(app, options),
    ...config,
    // The Secret is installed empty for the server to fill, so the server needs no permission to create Secrets.
    ...(certManager
      ? certManagerObjects(app, namespace)
      : [manifest(app, 'v1', 'Secret', { name: app.certificateSecret, namespace }, { type: 'Opaque' })]),
    manifest(app, 'v1', 'Service', metadata, { spec: { selector: labelsFor(app), ports } }),
    ...(app.dataDirectory === undefined ? deployment(app, podOptions) : [statefulSet(app, podOptions)]),
    ...(monitorLabels ? [serviceMonitor(app, namespace, monitorLabels)] : []),
  ];
}
