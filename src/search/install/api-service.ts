import type { KubernetesObject, V1APIServiceSpec, V1ObjectMeta } from '@kubernetes/client-node';
import { manifest } from '../../install/app.js';
import { caInjectionAnnotation } from '../../install/cert-manager.js';
import { INDEX_APP } from '../../install/index-names.js';
import { API_SERVICE, SEARCH_API } from '../aggregated/names.js';

/** The APIService that has the API server pass queries on to the index. */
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
    // Below the 1000 of CRDs, so that `kubectl get results` goes on meaning one of theirs.
    groupPriorityMinimum: 100,
    versionPriority: 10,
  };
  return manifest(INDEX_APP, `${API_SERVICE.group}/v1`, 'APIService', metadata, { spec });
}
