import type { KubernetesObject, V1EnvVar, V1ObjectMeta, V1PolicyRule } from '@kubernetes/client-node';
import type { ManifestBody, ManifestKind } from './models.js';

/** The fixed names, ports and limits of an installable app, which do not depend on its configuration. */
export interface AppIdentity {
  /** The name of its Deployment or StatefulSet, Service, ServiceAccount, roles and chart. */
  name: string;
  /** The Helm chart's description. */
  description: string;
  /** `port` and `metricsPort` are the Service's ports and by default the pods' too, so both are unprivileged. */
  port: { name: string; number: number };
  metricsPort: number;
  /** The Secret through which its replicas share certificates. */
  certificateSecret: string;
  /** The DNS names and addresses that its certificate has beside the Service's. */
  extraAltNames?: string[];
  /** The pod annotation that holds a hash of its configuration, so that a change rolls the pods. */
  hashAnnotation: string;
  /** The container's memory request and limit. */
  memory: { request: string; limit: string };
  /** How long the startup probe waits for a pod to listen. */
  startupTimeoutSeconds: number;
}

/** A configured app, from which its manifests and Helm chart are generated. */
export interface App extends AppIdentity {
  /** A ConfigMap, mounted at `CONFIG_DIRECTORY`. It is left out if it would be empty. */
  config: {
    name: string;
    files: Record<string, string>;
    /** Builds the error message for files that exceed a ConfigMap's size limit. The default blames `--client-ca`. */
    tooLargeMessage?: (bytes: number, limit: number) => string;
  };
  /** The name of a ConfigMap that `WorkloadOptions.readers` may get. */
  readableConfigMap?: string;
  /** CRDs, which are applied before the workload. */
  definitions?: KubernetesObject[];
  /** The container's arguments: `command` goes before the address and certificate flags, and `flags` after them. */
  command: string[];
  flags: string[];
  /** The container's environment variables. */
  env?: V1EnvVar[];
  /** Secrets to mount read-only. The kubelet reads them, so the ServiceAccount needs no permission for them. */
  secrets?: SecretMount[];
  /** Where to mount a persistent volume. If set, the app is a one-replica StatefulSet instead of a Deployment. */
  dataDirectory?: string;
  /** The app's RBAC rules. `work` is always granted, and `caPublishing` only without cert-manager. */
  permissions: {
    work: V1PolicyRule[];
    caPublishing: V1PolicyRule[];
    /** Rules that are granted only in the app's own namespace. */
    ownNamespace?: V1PolicyRule[];
    /** Rules that are granted only in `kube-system`. */
    kubeSystem?: V1PolicyRule[];
    /** An aggregated ClusterRole, which collects the rules of every ClusterRole whose `label` is "true". */
    aggregated?: { name: string; label: string };
  };
  /**
   * For an app that users call: the RBAC rule that lets `WorkloadOptions.readers` call it, and the flag that makes the
   * app check that rule itself. The flag is passed only if the install names its readers.
   */
  callers?: { rule: V1PolicyRule; flag: string };
  /** If false, the workload is only the ConfigMap and the permission to read it. */
  hasPods: boolean;
  /** The objects that put the app into use, such as webhook configurations. They are applied once it is running. */
  registration: KubernetesObject[];
  /** The oldest Kubernetes minor version that serves all of the app's objects. */
  minKubeMinor: number;
}

/** A Secret in the install's namespace, mounted as a directory in the container. */
export interface SecretMount {
  volume: string;
  secretName: string;
  directory: string;
}

/** Where a pod finds its ConfigMap's files. */
export const CONFIG_DIRECTORY = '/etc/kube-usher';

/** Returns the label that every object of an install has, and that selects its pods. */
export function labelsFor({ name }: Pick<AppIdentity, 'name'>): Record<string, string> {
  return { 'app.kubernetes.io/name': name };
}

/** Builds one object of an install, type-checked against its kind. Fields that are `undefined` are not printed. */
export function manifest<Kind extends ManifestKind>(
  app: Pick<AppIdentity, 'name'>,
  apiVersion: string,
  kind: Kind,
  metadata: V1ObjectMeta,
  body?: ManifestBody<Kind>,
): KubernetesObject {
  return { apiVersion, kind, metadata: { ...metadata, labels: metadata.labels ?? labelsFor(app) }, ...body };
}
