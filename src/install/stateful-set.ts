import type { KubernetesObject, V1PersistentVolumeClaim, V1StatefulSetSpec } from '@kubernetes/client-node';
import { labelsFor, manifest, type App } from './app.js';
import { DATA_VOLUME, podTemplate, type PodOptions } from './pod.js';

/** The StatefulSet of an app that keeps files. It has one replica, since a second would have other files. */
export function statefulSet(app: App, options: PodOptions): KubernetesObject {
  const { storage } = options.tunables;
  const claim: V1PersistentVolumeClaim = {
    metadata: { name: DATA_VOLUME },
    spec: {
      accessModes: ['ReadWriteOnce'],
      storageClassName: storage?.storageClass ?? undefined,
      resources: { requests: storage ? { storage: storage.storageSize } : {} },
    },
  };
  const spec: V1StatefulSetSpec = {
    replicas: 1,
    serviceName: app.name,
    // In order, a pod that never turns ready would not be replaced by the change that repairs it.
    podManagementPolicy: 'Parallel',
    selector: { matchLabels: labelsFor(app) },
    template: podTemplate(app, options),
    volumeClaimTemplates: [claim],
  };
  return manifest(app, 'apps/v1', 'StatefulSet', { name: app.name, namespace: options.namespace }, { spec });
}
