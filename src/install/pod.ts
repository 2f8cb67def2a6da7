import type {
  V1Container,
  V1PodTemplateSpec,
  V1Probe,
  V1Volume,
  V1VolumeMount,
} from '@kubernetes/client-node';
import { CONFIG_DIRECTORY, labelsFor, type App, type SecretMount } from './app.js';
import { certManagerSecretName } from './cert-manager.js';
import type { Tunables } from './tunables.js';

/** The key of `--client-ca` in the app's ConfigMap. */
export const CLIENT_CA_KEY = 'client-ca.crt';
/** The name of the volume at an app's `dataDirectory`. */
export const DATA_VOLUME = 'data';
const CERT_DIRECTORY = '/var/run/kube-usher';

/** What an app's pods are made from. */
export interface PodOptions {
  namespace: string;
  tunables: Tunables;
  /** Without one, there is no ConfigMap to mount. */
  configHash?: string;
  certManager?: boolean;
  clientCa?: string;
}

/** The template of the app's pods, which passes the `restricted` level unless it is on the host network. */
export function podTemplate(app: App, options: PodOptions): V1PodTemplateSpec {
  const { configHash, tunables } = options;
  const { network, imagePullSecrets, nodeSelector, tolerations, affinity, priorityClassName } = tunables;
  const volumes: V1Volume[] = [
    ...(configHash === undefined ? [] : [{ name: 'config', configMap: { name: app.config.name } }]),
    // The files are root's, and we may be any user. Only our container mounts them.
    ...secretMountsOf(app, options).map(({ volume, secretName }): V1Volume => ({
      name: volume,
      secret: { secretName, defaultMode: 0o444 },
    })),
  ];
  const hasVolume = app.dataDirectory !== undefined;
  return {
    metadata: {
      labels: { ...tunables.podLabels, ...labelsFor(app) },
      annotations: {
        ...tunables.podAnnotations,
        ...(configHash !== undefined && { [app.hashAnnotation]: configHash }),
      },
    },
    spec: {
      serviceAccountName: app.name,
      hostNetwork: network.hostNetwork,
      dnsPolicy: network.dnsPolicy,
      // No user or group: the image names one, and OpenShift insists on its own.
      securityContext: {
        runAsNonRoot: true,
        seccompProfile: { type: 'RuntimeDefault' },
        // A new volume is root's. Were it handed over at every start, the group could read our private files.
        fsGroup: hasVolume ? (tunables.storage?.fsGroup ?? undefined) : undefined,
        fsGroupChangePolicy: hasVolume ? 'OnRootMismatch' : undefined,
      },
      containers: [container(app, options)],
      volumes: volumes.length > 0 ? volumes : undefined,
      topologySpreadConstraints: hasVolume ? undefined : tunables.topologySpreadConstraints,
      imagePullSecrets,
      nodeSelector,
      tolerations,
      affinity,
      priorityClassName,
    },
  };
}

function secretMountsOf(app: App, { certManager }: PodOptions): SecretMount[] {
  const certificates = { volume: 'certs', secretName: certManagerSecretName(app), directory: CERT_DIRECTORY };
  return [...(certManager ? [certificates] : []), ...(app.secrets ?? [])];
}

function container(app: App, options: PodOptions): V1Container {
  const { namespace, certManager, clientCa, configHash } = options;
  const { image, resources, port, metricsPort } = options.tunables;
  const probe = (path: string): V1Probe => ({ httpGet: { path, port: 'metrics' } });
  return {
    name: app.name,
    image,
    resources,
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
    env: app.env,
    ports: [
      { name: app.port.name, containerPort: port },
      { name: 'metrics', containerPort: metricsPort },
    ],
    startupProbe: { ...probe('/healthz'), periodSeconds: 1, failureThreshold: app.startupTimeoutSeconds },
    readinessProbe: { ...probe('/readyz'), periodSeconds: 2, timeoutSeconds: 2 },
    livenessProbe: { ...probe('/healthz'), periodSeconds: 10, timeoutSeconds: 5 },
    securityContext: {
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ['ALL'] },
    },
    volumeMounts: [
      ...(configHash === undefined ? [] : [{ name: 'config', mountPath: CONFIG_DIRECTORY, readOnly: true }]),
      ...secretMountsOf(app, options).map(({ volume, directory }): V1VolumeMount => ({
        name: volume,
        mountPath: directory,
        readOnly: true,
      })),
      ...(app.dataDirectory === undefined ? [] : [{ name: DATA_VOLUME, mountPath: app.dataDirectory }]),
    ],
  };
}
