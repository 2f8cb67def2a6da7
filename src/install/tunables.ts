import type {
  V1Affinity,
  V1DeploymentStrategy,
  V1LocalObjectReference,
  V1ResourceRequirements,
  V1Toleration,
  V1TopologySpreadConstraint,
} from '@kubernetes/client-node';
import { labelsFor, type AppIdentity } from './app.js';

/** What a site may want to change. In the Helm chart, each stands for an expression over its values. */
export interface Tunables {
  image: string;
  /** These two are for a Deployment, and `storage` is for a StatefulSet. */
  replicas?: number;
  topologySpreadConstraints?: V1TopologySpreadConstraint[];
  storage?: Storage;
  resources: V1ResourceRequirements;
  imagePullSecrets?: V1LocalObjectReference[];
  nodeSelector?: Record<string, string>;
  tolerations?: V1Toleration[];
  affinity?: V1Affinity;
  priorityClassName?: string;
  /** The pod's ports. The Service keeps its own, so the registration never changes with them. */
  port: number;
  metricsPort: number;
  podLabels: Record<string, string>;
  podAnnotations: Record<string, string>;
  network: NetworkSettings;
}

/** The volume of an app that keeps files. A null leaves the class or the group to the cluster. */
export interface Storage {
  storageSize: string;
  storageClass: string | null;
  fsGroup: number | null;
}

/** What follows from the choice between the pod's own network and the node's. */
export interface NetworkSettings {
  hostNetwork?: boolean;
  dnsPolicy: string;
  strategy: V1DeploymentStrategy;
}

/** For a pod with an address of its own. */
export const POD_NETWORK: NetworkSettings = {
  dnsPolicy: 'ClusterFirst',
  strategy: { rollingUpdate: { maxUnavailable: 0, maxSurge: 1 } },
};

/** For a pod that takes its node's ports. */
export const HOST_NETWORK: NetworkSettings = {
  hostNetwork: true,
  dnsPolicy: 'ClusterFirstWithHostNet',
  // A surge pod would wait for ever where every node's ports are taken by a replica.
  strategy: { rollingUpdate: { maxUnavailable: 1, maxSurge: 0 } },
};

/** The ports that a process which is not root can have on any node. */
export const PORT_RANGE = [1024, 65535] as const;

/** Keys that the Deployment finds or rolls its pods by, and so a site cannot set. */
export function reservedKeys(app: AppIdentity): Record<'podLabels' | 'podAnnotations', string[]> {
  return {
    podLabels: [...Object.keys(labelsFor(app)), 'pod-template-hash'],
    podAnnotations: [app.hashAnnotation],
  };
}

/** What an app of several replicas gets unless a site says otherwise. */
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

/** The same for one replica with a volume, which has nothing to scale or spread. */
export function withStorage(tunables: Tunables, storage: Storage): Tunables {
  return { ...tunables, replicas: undefined, topologySpreadConstraints: undefined, storage };
}
