import type { JsonMap } from '../base/json.js';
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
export function podTemplate(app: App, options: PodOptions): JsonMap {
  const { configHash, tunables } = options;
  const { network, imagePullSecrets, nodeSelector, tolerations, affinity, priorityClassName } = tunables;
  const volumes = [
    ...(configHash === undefined ? [] : [{ name: 'config', configMap: { name: app.config.name } }]),
    // The files are root's, and we may be any user. Only our container mounts them.
    ...secretMountsOf(app, options).map(({ volume, secretName }) => ({
      name: volume,
      secret: { secretName, defaultMode: 0o444 },
    })),
  ];
  const hasVolume = app.dataDirectory !== undefined;
  return {
    metadata: {
      labels: { ...tunables.podLabels, ...labelsFor(app) },
      annotations: omitUndefined({ ...tunables.podAnnotations, [app.hashAnnotation]: configHash }),
    },
    spec: omitUndefined({
      serviceAccountName: app.name,
      hostNetwork: network.hostNetwork,
      dnsPolicy: network.dnsPolicy,
      // No user or group: the image names one, and OpenShift insists on its own.
      securityContext: omitUndefined({
        runAsNonRoot: true,
        seccompProfile: { type: 'RuntimeDefault' },
        // A new volume is root's. Were it handed over at every start, the group could read our private files.
        ...(hasVolume && {
          fsGroup: tunables.storage?.fsGroup ?? undefined,
          fsGroupChangePolicy: 'OnRootMismatch',
        }),
      }),
      containers: [container(app, options)],
      volumes: volumes.length > 0 ? volumes : undefined,
      topologySpreadConstraints: hasVolume ? undefined : tunables.topologySpreadConstraints,
      imagePullSecrets,
      nodeSelector,
      tolerations,
      affinity,
      priorityClassName,
    }),
  };
}

/** The fields that have a value. */
export function omitUndefined(fields: Partial<JsonMap>): JsonMap {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as JsonMap;
}

function secretMountsOf(app: App, { certManager }: PodOptions): SecretMount[] {
  const certificates = { volume: 'certs', secretName: certManagerSecretName(app), directory: CERT_DIRECTORY };
  return [...(certManager ? [certificates] : []), ...(app.secrets ?? [])];
}

function container(app: App, options: PodOptions): JsonMap {
  const { namespace, certManager, clientCa, configHash } = options;
  const { image, resources, port, metricsPort } = options.tunables;
  const probe = (path: string): JsonMap => ({ httpGet: { path, port: 'metrics' } });
  return omitUndefined({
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
      ...secretMountsOf(app, options).map(({ volume, directory }) => ({
        name: volume,
        mountPath: directory,
        readOnly: true,
      })),
      ...(app.dataDirectory === undefined ? [] : [{ name: DATA_VOLUME, mountPath: app.dataDirectory }]),
    ],
  });
}
