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

/** The install settings that affect an app's pods. */
export interface PodOptions {
  namespace: string;
  tunables: Tunables;
  /** A hash of the ConfigMap's data, or `undefined` if there is no ConfigMap to mount. */
  configHash?: string;
  certManager?: boolean;
  clientCa?: string;
}

/** Returns the app's pod template. It meets the `restricted` Pod Security level unless it uses the host network. */
export function podTemplate(app: App, options: PodOptions): V1PodTemplateSpec {
  const { configHash, tunables } = options;
  const { network, imagePullSecrets, nodeSelector, tolerations, affinity, priorityClassName } = tunables;
  const volumes: V1Volume[] = [
    ...(configHash === undefined ? [] : [{ name: 'config', configMap: { name: app.config.name } }]),
    // World-readable, since root owns the files and we may run as any user. Only our container mounts them.
    ...secretMountsOf(app, options).map(({ volume, secretName }): V1Volume => ({
      name: volume,
      secret: { secretName, defaultMode: 0o444 },
    })),
  ];
  const hasVolume = app.dataDirectory !== undefined;
  return {
    metadata: {
      labels: { ...tunables.podLabels, ...labelsFor(app) },
      annotations: unlessEmpty({
        ...tunables.podAnnotations,
        ...(configHash !== undefined && { [app.hashAnnotation]: configHash }),
      }),
    },
    spec: {
      serviceAccountName: app.name,
      hostNetwork: network.hostNetwork,
      dnsPolicy: network.dnsPolicy,
      // No runAsUser or runAsGroup: the image sets a user, and OpenShift insists on assigning its own.
      securityContext: {
        runAsNonRoot: true,
        seccompProfile: { type: 'RuntimeDefault' },
        // Root owns a new volume, so it needs fsGroup. Applying that at every start, instead of `OnRootMismatch`, would
        // make our private files group-readable.
        fsGroup: hasVolume ? (tunables.storage?.fsGroup ?? undefined) : undefined,
        fsGroupChangePolicy: hasVolume ? 'OnRootMismatch' : undefined,
      },
      containers: [container(app, options)],
      volumes: unlessEmpty(volumes),
      topologySpreadConstraints: hasVolume ? undefined : tunables.topologySpreadConstraints,
      imagePullSecrets,
      nodeSelector,
      tolerations,
      affinity,
      priorityClassName,
    },
  };
}

/** The API server drops an empty list or map, so each `kubectl apply` would find it missing and send it again. */
function unlessEmpty<Value extends object>(value: Value): Value | undefined {
  return Object.keys(value).length > 0 ? value : undefined;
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
      // Listen on every IPv4 and IPv6 address, including loopback, which `kubectl port-forward` connects to.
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
    volumeMounts: unlessEmpty([
      ...(configHash === undefined ? [] : [{ name: 'config', mountPath: CONFIG_DIRECTORY, readOnly: true }]),
      ...secretMountsOf(app, options).map(({ volume, directory }): V1VolumeMount => ({
        name: volume,
        mountPath: directory,
        readOnly: true,
      })),
      ...(app.dataDirectory === undefined ? [] : [{ name: DATA_VOLUME, mountPath: app.dataDirectory }]),
    ]),
  };
}
