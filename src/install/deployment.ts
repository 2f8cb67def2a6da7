import { APP_NAME, CERTIFICATE_SECRET, RULES_CONFIG_MAP } from '../kubernetes/install-names.js';
import type { Json, JsonMap } from '../kubernetes/json.js';
import { CERT_MANAGER_SECRET } from './cert-manager.js';
import { APP_LABELS, manifest, STATUS_PORT, WEBHOOK_PORT } from './metadata.js';

export const CLIENT_CA_KEY = 'client-ca.crt';
const CONFIG_DIRECTORY = '/etc/kube-usher';
const CERT_DIRECTORY = '/var/run/kube-usher';
/** The `node` user of the image. */
const USER = 1000;

/** What a site may want to change. These are also the Helm chart's values. */
export interface Tunables {
  image: Json;
  replicas: Json;
  resources: Json;
  topologySpreadConstraints: Json;
  imagePullSecrets?: Json;
  nodeSelector?: Json;
  tolerations?: Json;
  affinity?: Json;
  priorityClassName?: Json;
}

export function defaultTunables(image: string): Tunables {
  return {
    image,
    replicas: 2,
    // No CPU limit: throttling would add to the latency of every write.
    resources: { requests: { cpu: '100m', memory: '192Mi' }, limits: { memory: '512Mi' } },
    topologySpreadConstraints: [
      {
        topologyKey: 'kubernetes.io/hostname',
        maxSkew: 1,
        whenUnsatisfiable: 'ScheduleAnyway',
        labelSelector: { matchLabels: APP_LABELS },
        matchLabelKeys: ['pod-template-hash'],
      },
    ],
  };
}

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
  const { image, replicas, resources, ...placement } = options.tunables;
  const certificates: JsonMap = {
    name: 'certs',
    secret: { secretName: CERT_MANAGER_SECRET, defaultMode: 0o440 },
  };
  const pod = {
    serviceAccountName: APP_NAME,
    securityContext: {
      runAsNonRoot: true,
      runAsUser: USER,
      runAsGroup: USER,
      fsGroup: USER,
      seccompProfile: { type: 'RuntimeDefault' },
    },
    containers: [{ name: APP_NAME, image, resources, ...container(options) }],
    volumes: [
      { name: 'config', configMap: { name: RULES_CONFIG_MAP.name } },
      ...(certManager ? [certificates] : []),
    ],
    ...placement,
  };
  const spec = {
    replicas,
    selector: { matchLabels: APP_LABELS },
    strategy: { rollingUpdate: { maxUnavailable: 0, maxSurge: 1 } },
    // The hash rolls the pods when the rules change.
    template: {
      metadata: { labels: APP_LABELS, annotations: { 'kube-usher.dev/rules-hash': rulesHash } },
      spec: pod,
    },
  };
  return manifest('apps/v1', 'Deployment', { name: APP_NAME, namespace }, { spec });
}

function container({ namespace, needsLookups, certManager, clientCa }: DeploymentOptions): JsonMap {
  return {
    args: [
      'serve',
      `--rules=${CONFIG_DIRECTORY}/${RULES_CONFIG_MAP.key}`,
      // The pod's own address, whichever family the cluster uses.
      '--host=$(POD_IP)',
      certManager ? `--cert-dir=${CERT_DIRECTORY}` : `--cert-secret=${namespace}/${CERTIFICATE_SECRET}`,
      ...(needsLookups ? ['--cluster'] : []),
      ...(clientCa === undefined ? [] : [`--client-ca=${CONFIG_DIRECTORY}/${CLIENT_CA_KEY}`]),
    ],
    env: [{ name: 'POD_IP', valueFrom: { fieldRef: { fieldPath: 'status.podIP' } } }],
    ports: [
      { name: 'webhook', containerPort: WEBHOOK_PORT },
      { name: 'metrics', containerPort: STATUS_PORT },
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
