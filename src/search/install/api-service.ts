import type { KubernetesObject, V1APIServiceSpec, V1ObjectMeta } from '@kubernetes/client-node';
import { manifest } from '../../install/app.js';
import { caInjectionAnnotation } from '../../install/cert-manager.js';
import { INDEX_APP } from '../../install/index-names.js';
import { API_SERVICE, SEARCH_API } from '../aggregated/names.js';

/** Builds the APIService that makes the API server proxy queries to the index. */
export function apiService(namespace: string, certManager = false): KubernetesObject {
  const { group, version } = SEARCH_API;
  const metadata: V1ObjectMeta = {
    name: API_SERVICE.name,
    annotations: certManager ? caInjectionAnnotation(INDEX_APP, namespace) : undefined,
  };
  const spec: V1APIServiceSpec = {
    group,
    version,
    service: { namespace, name: INDEX_APP.name, port: INDEX_APP.port.number },
    // Lower than the priority of CRDs (1000), so that `kubectl get results` still prefers a CRD of that name.
    groupPriorityMinimum: 100,
    versionPriority: 10,
  };
  return manifest(INDEX_APP, `${API_SERVICE.group}/v1`, 'APIService', metadata, { spec });
}
