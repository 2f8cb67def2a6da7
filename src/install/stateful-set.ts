import type { KubernetesObject, V1PersistentVolumeClaim, V1StatefulSetSpec } from '@kubernetes/client-node';
import { labelsFor, manifest, type App } from './app.js';
import { DATA_VOLUME, podTemplate, type PodOptions } from './pod.js';

/** Returns the StatefulSet of an app with a volume. It has one replica, since a second would have different data. */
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
    // With `OrderedReady`, a pod that never becomes ready would block the rollout that fixes it.
    podManagementPolicy: 'Parallel',
    selector: { matchLabels: labelsFor(app) },
    template: podTemplate(app, options),
    volumeClaimTemplates: [claim],
  };
  return manifest(app, 'apps/v1', 'StatefulSet', { name: app.name, namespace: options.namespace }, { spec });
}
