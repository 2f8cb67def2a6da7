import type { JsonMap } from '../base/json.js';
import { CONFIG_DIRECTORY, labelsFor, manifest, type App } from './app.js';
import { certManagerSecret } from './cert-manager.js';
import type { Tunables } from './tunables.js';

/** The key of `--client-ca` in the app's ConfigMap. */
export const CLIENT_CA_KEY = 'client-ca.crt';
const CERT_DIRECTORY = '/var/run/kube-usher';

export interface DeploymentOptions {
  namespace: string;
  tunables: Tunables;
  configHash: string;
  certManager?: boolean;
  clientCa?: string;
}

/** The app's Deployment, which passes the `restricted` level unless it is on the host network. */
export function deployment(app: App, options: DeploymentOptions): JsonMap {
  const { namespace, certManager, configHash } = options;
  const { image, replicas, resources, port, metricsPort, podLabels, podAnnotations, network, ...placement } =
    options.tunables;
  const { strategy, ...podNetwork } = network;
  const certificates: JsonMap = {
    name: 'certs',
    // The files are root's, and we may be any user. Only our container mounts them.
    secret: { secretName: certManagerSecret(app), defaultMode: 0o444 },
  };
  const pod = {
    serviceAccountName: app.name,
    ...podNetwork,
    // No user or group: the image names one, and OpenShift insists on its own.
    securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
    containers: [{ name: app.name, image, resources, ...container(app, options, port, metricsPort) }],
    volumes: [
      { name: 'config', configMap: { name: app.config.name } },
      ...(certManager ? [certificates] : []),
    ],
    ...placement,
  };
  const spec = {
    replicas,
    selector: { matchLabels: labelsFor(app) },
    strategy,
    template: {
      metadata: {
        labels: { ...podLabels, ...labelsFor(app) },
        annotations: { ...podAnnotations, [app.hashAnnotation]: configHash },
      },
      spec: pod,
    },
  };
  return manifest(app, 'apps/v1', 'Deployment', { name: app.name, namespace }, { spec });
}

function container(
  app: App,
  { namespace, certManager, clientCa }: DeploymentOptions,
  port: Tunables['port'],
  metricsPort: Tunables['metricsPort'],
): JsonMap {
  return {
    args: [
      ...app.command,
      // Every address of either family, with the loopback one that `kubectl port-forward` dials.
      '--host=::',
      `--port=${port}`,
      `--metrics-port=${metricsPort}`,
      certManager ? `--cert-dir=${CERT_DIRECTORY}` : `--cert-secret=${namespace}/${app.certificateSecret}`,
      ...app.flags,
      ...(clientCa === undefined ? [] : [`--client-ca=${CONFIG_DIRECTORY}/${CLIENT_CA_KEY}`]),
    ],
    ports: [
      { name: app.port.name, containerPort: port },
      { name: 'metrics', containerPort: metricsPort },
    ],
    startupProbe: { httpGet: { path: '/healthz', port: 'metrics' }, periodSeconds: 1, failureThreshold: 60 },
    readinessProbe: { httpGet: { path: '/readyz', port: 'metrics' }, periodSeconds: 2, timeoutSeconds: 2 },
    livenessProbe: { httpGet: { path: '/healthz', port: 'metrics' }, periodSeconds: 10, timeoutSeconds: 5 },
    securityContext: {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ['ALL'] },
    },
    volumeMounts: [
      { name: 'config', mountPath: CONFIG_DIRECTORY, readOnly: true },
      ...(certManager ? [{ name: 'certs', mountPath: CERT_DIRECTORY, readOnly: true }] : []),
    ],
  };
}
