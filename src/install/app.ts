import type { JsonMap } from '../base/json.js';

/** What is known of a program to install, before it is configured. */
export interface AppIdentity {
  /** Of its Deployment, Service, ServiceAccount, roles and chart. */
  name: string;
  /** For the chart. */
  description: string;
  /** The Service's ports, and by default the pods' too, so both are unprivileged. */
  port: { name: string; number: number };
  statusPort: number;
  /** The Secret through which its replicas share certificates. */
  certificateSecret: string;
  /** The pod annotation that holds a hash of its configuration, so that a change rolls the pods. */
  hashAnnotation: string;
}

/** All that an install is made from. */
export interface App extends AppIdentity {
  /** A ConfigMap, mounted at `CONFIG_DIRECTORY`, which any authenticated user may read. */
  config: {
    name: string;
    files: Record<string, string>;
    /** The message for files that pass a ConfigMap's limit. */
    tooLarge: (bytes: number, limit: number) => string;
  };
  /** The arguments before and after those for its address and certificates. */
  command: string[];
  flags: string[];
  /** RBAC rules: what it needs for its work, and to publish its CA unless cert-manager does. */
  permissions: {
    work: JsonMap[];
    publishing: JsonMap[];
    /** A ClusterRole that gathers the rules of all those whose `label` is "true". */
    aggregated?: { name: string; label: string };
  };
  /** Without pods, the workload is the ConfigMap and the permission to read it. */
  hasPods: boolean;
  /** The objects that put it to work, which are applied once it runs. */
  registration: JsonMap[];
  /** The first Kubernetes 1.x that serves all of its objects. */
  firstMinor: number;
}

export const CONFIG_DIRECTORY = '/etc/kube-usher';

/** The label that every object of an install has, and that its pods are found by. */
export function labelsFor({ name }: Pick<AppIdentity, 'name'>): Record<string, string> {
  return { 'app.kubernetes.io/name': name };
}

/** An object of an app's install. */
export function manifest(
  app: AppIdentity,
  apiVersion: string,
  kind: string,
  metadata: JsonMap,
  body: JsonMap = {},
): JsonMap {
  return { apiVersion, kind, metadata: { ...metadata, labels: metadata.labels ?? labelsFor(app) }, ...body };
}
