import { APP_NAME, CERTIFICATE_SECRET, RULES_CONFIG_MAP } from '../webhook/names.js';
import type { JsonMap } from '../base/json.js';
import { CERT_MANAGER_SECRET } from './cert-manager.js';
import { APP_LABELS, manifest } from './metadata.js';
import { RULES_HASH, type Tunables } from './tunables.js';

export const CLIENT_CA_KEY = 'client-ca.crt';
const CONFIG_DIRECTORY = '/etc/kube-usher';
const CERT_DIRECTORY = '/var/run/kube-usher';

export interface DeploymentOptions {
  namespace: string;
  tunables: Tunables;
  rulesHash: string;
  needsLookups: boolean;
  certManager?: boolean;
  clientCa?: string;
}

export function deployment(options: DeploymentOptions): JsonMap {
  const { namespace, certManager, rulesHash } = options;
  const { image, replicas, resources, port, metricsPort, podLabels, podAnnotations, network, ...placement } =
    options.tunables;
  const { strategy, ...podNetwork } = network;
  const certificates: JsonMap = {
    name: 'certs',
    // The files are root's, and we may be any user. Only our container mounts them.
    secret: { secretName: CERT_MANAGER_SECRET, defaultMode: 0o444 },
  };
  const pod = {
    serviceAccountName: APP_NAME,
    ...podNetwork,
    // No user or group: the image names one, and OpenShift insists on its own.
    securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
    containers: [{ name: APP_NAME, image, resources, ...container(options, port, metricsPort) }],
    volumes: [
      { name: 'config', configMap: { name: RULES_CONFIG_MAP.name } },
      ...(certManager ? [certificates] : []),
    ],
    ...placement,
  };
  const spec = {
    replicas,
    selector: { matchLabels: APP_LABELS },
    strategy,
    // The hash rolls the pods when the rules change.
    template: {
      metadata: {
        labels: { ...podLabels, ...APP_LABELS },
        annotations: { ...podAnnotations, [RULES_HASH]: rulesHash },
      },
      spec: pod,
    },
  };
  return manifest('apps/v1', 'Deployment', { name: APP_NAME, namespace }, { spec });
}

function container(
  { namespace, needsLookups, certManager, clientCa }: DeploymentOptions,
  port: Tunables['port'],
  metricsPort: Tunables['metricsPort'],
): JsonMap {
  return {
    args: [
      'serve',
      `--rules=${CONFIG_DIRECTORY}/${RULES_CONFIG_MAP.key}`,
      // Every address of either family, with the loopback one that `kubectl port-forward` dials.
      '--host=::',
      `--port=${port}`,
      `--metrics-port=${metricsPort}`,
      certManager ? `--cert-dir=${CERT_DIRECTORY}` : `--cert-secret=${namespace}/${CERTIFICATE_SECRET}`,
      ...(needsLookups ? ['--cluster'] : []),
      ...(clientCa === undefined ? [] : [`--client-ca=${CONFIG_DIRECTORY}/${CLIENT_CA_KEY}`]),
    ],
    ports: [
      { name: 'webhook', containerPort: port },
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
