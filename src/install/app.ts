import type { KubernetesObject, V1EnvVar, V1ObjectMeta, V1PolicyRule } from '@kubernetes/client-node';
import type { ManifestBody, ManifestKind } from './models.js';

/** What is known of a program to install, before it is configured. */
export interface AppIdentity {
  /** Of its Deployment or StatefulSet, Service, ServiceAccount, roles and chart. */
  name: string;
  /** For the chart. */
  description: string;
  /** The Service's ports, and by default the pods' too, so both are unprivileged. */
  port: { name: string; number: number };
  metricsPort: number;
  /** The Secret through which its replicas share certificates. */
  certificateSecret: string;
  /** The DNS names and addresses that its certificate has beside the Service's. */
  extraAltNames?: string[];
  /** The pod annotation that holds a hash of its configuration, so that a change rolls the pods. */
  hashAnnotation: string;
  /** What a pod asks for, and what it is killed at. */
  memory: { request: string; limit: string };
  /** How long a pod may take before it listens. */
  startupTimeoutSeconds: number;
}

/** All that an install is made from. */
export interface App extends AppIdentity {
  /** A ConfigMap, mounted at `CONFIG_DIRECTORY`. It is left out if it would be empty. */
  config: {
    name: string;
    files: Record<string, string>;
    /** Lets the install's readers read it. */
    isPublic: boolean;
    /** The message for files that pass a ConfigMap's limit. */
    tooLargeMessage: (bytes: number, limit: number) => string;
  };
  /** The arguments before and after those for its address and certificates. */
  command: string[];
  flags: string[];
  /** The container's environment variables. */
  env?: V1EnvVar[];
  /** Secrets to mount read-only. The kubelet reads them, so the account needs no permission to. */
  secrets?: SecretMount[];
  /** Where it keeps files that outlive a pod. With one it is a StatefulSet of one replica, and else a Deployment. */
  dataDirectory?: string;
  /** RBAC rules: what it needs for its work, and to publish its CA unless cert-manager does. */
  permissions: {
    work: V1PolicyRule[];
    caPublishing: V1PolicyRule[];
    /** What it needs in `kube-system` alone. */
    kubeSystem?: V1PolicyRule[];
    /** A ClusterRole that gathers the rules of all those whose `label` is "true". */
    aggregated?: { name: string; label: string };
  };
  /**
   * For an app that answers users: the RBAC rule that lets the install's readers ask it, and the flag that makes it
   * check that rule itself. The flag is passed only if a site names its readers.
   */
  callers?: { rule: V1PolicyRule; flag: string };
  /** Without pods, the workload is the ConfigMap and the permission to read it. */
  hasPods: boolean;
  /** The objects that put it to work, which are applied once it runs. */
  registration: KubernetesObject[];
  /** The first Kubernetes 1.x that serves all of its objects. */
  minKubeMinor: number;
}

/** A Secret of the install's namespace, as a folder of the container. */
export interface SecretMount {
  volume: string;
  secretName: string;
  directory: string;
}

/** Where a pod finds its ConfigMap's files. */
export const CONFIG_DIRECTORY = '/etc/kube-usher';

/** The label that every object of an install has, and that its pods are found by. */
export function labelsFor({ name }: Pick<AppIdentity, 'name'>): Record<string, string> {
  return { 'app.kubernetes.io/name': name };
}

/** An object of an app's install, checked against the model of its kind. Fields that are `undefined` are not printed. */
export function manifest<Kind extends ManifestKind>(
  app: Pick<AppIdentity, 'name'>,
  apiVersion: string,
  kind: Kind,
  metadata: V1ObjectMeta,
  body?: ManifestBody<Kind>,
): KubernetesObject {
  return { apiVersion, kind, metadata: { ...metadata, labels: metadata.labels ?? labelsFor(app) }, ...body };
}
