import type { JsonMap } from '../base/json.js';
import { labelsFor, manifest, type App } from './app.js';
import { DATA_VOLUME, omitUndefined, podTemplate, type PodOptions } from './pod.js';

/** The StatefulSet of an app that keeps files. It has one replica, since a second would have other files. */
export function statefulSet(app: App, options: PodOptions): JsonMap {
  const { storage } = options.tunables;
  const claim = {
    metadata: { name: DATA_VOLUME },
    spec: omitUndefined({
      accessModes: ['ReadWriteOnce'],
      storageClassName: storage?.storageClass ?? undefined,
      resources: { requests: omitUndefined({ storage: storage?.storageSize }) },
    }),
  };
  const spec = {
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
