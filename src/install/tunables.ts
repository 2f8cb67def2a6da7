import type {
  V1Affinity,
  V1DeploymentStrategy,
  V1LocalObjectReference,
  V1ResourceRequirements,
  V1Toleration,
  V1TopologySpreadConstraint,
} from '@kubernetes/client-node';
import { labelsFor, type AppIdentity } from './app.js';

/** The install settings that a user can change. In the Helm chart, each is a placeholder for a Helm expression. */
export interface Tunables {
  image: string;
  /** `replicas` and `topologySpreadConstraints` apply to a Deployment, and `storage` to a StatefulSet. */
  replicas?: number;
  topologySpreadConstraints?: V1TopologySpreadConstraint[];
  storage?: Storage;
  resources: V1ResourceRequirements;
  imagePullSecrets?: V1LocalObjectReference[];
  nodeSelector?: Record<string, string>;
  tolerations?: V1Toleration[];
  affinity?: V1Affinity;
  priorityClassName?: string;
  /** The pod's ports. The Service's ports are fixed, so changing these never changes the registration. */
  port: number;
  metricsPort: number;
  podLabels: Record<string, string>;
  podAnnotations: Record<string, string>;
  network: NetworkSettings;
}

/** The settings of an app's persistent volume. A null `storageClass` or `fsGroup` leaves the choice to the cluster. */
export interface Storage {
  storageSize: string;
  storageClass: string | null;
  fsGroup: number | null;
}

/** The settings that depend on whether pods use the pod network or the host network. */
export interface NetworkSettings {
  hostNetwork?: boolean;
  dnsPolicy: string;
  strategy: V1DeploymentStrategy;
}

/** The settings for pods on the pod network. */
export const POD_NETWORK: NetworkSettings = {
  dnsPolicy: 'ClusterFirst',
  strategy: { rollingUpdate: { maxUnavailable: 0, maxSurge: 1 } },
};

/** The settings for pods on the host network, which bind their node's ports. */
export const HOST_NETWORK: NetworkSettings = {
  hostNetwork: true,
  dnsPolicy: 'ClusterFirstWithHostNet',
  // A surge pod would stay Pending forever if a replica already holds the ports on every node.
  strategy: { rollingUpdate: { maxUnavailable: 1, maxSurge: 0 } },
};

/** The range of ports that a non-root process can bind on any node. */
export const PORT_RANGE = [1024, 65535] as const;

/** Returns the label and annotation keys that a user cannot set, because they select or roll the pods. */
export function reservedKeys(app: AppIdentity): Record<'podLabels' | 'podAnnotations', string[]> {
  return {
    podLabels: [...Object.keys(labelsFor(app)), 'pod-template-hash'],
    podAnnotations: [app.hashAnnotation],
  };
}

/** Returns the default settings for an app with several replicas. */
export function defaultTunables(app: AppIdentity, image: string): Tunables {
  return {
    image,
    replicas: 2,
    // No CPU limit: throttling would add to the latency of every write.
    resources: {
      requests: { cpu: '100m', memory: app.memory.request },
      limits: { memory: app.memory.limit },
    },
    topologySpreadConstraints: [
      {
        topologyKey: 'kubernetes.io/hostname',
        maxSkew: 1,
        whenUnsatisfiable: 'ScheduleAnyway',
        labelSelector: { matchLabels: labelsFor(app) },
        matchLabelKeys: ['pod-template-hash'],
      },
    ],
    port: app.port.number,
    metricsPort: app.metricsPort,
    podLabels: {},
    podAnnotations: {},
    network: POD_NETWORK,
  };
}

/** Adapts settings to a single replica with a volume, which has no replica count or topology spread. */
export function withStorage(tunables: Tunables, storage: Storage): Tunables {
  return { ...tunables, replicas: undefined, topologySpreadConstraints: undefined, storage };
}
