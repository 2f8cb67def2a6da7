import type { JsonMap } from '../../base/json.js';
import { manifest } from '../../install/app.js';
import { injectionAnnotation } from '../../install/cert-manager.js';
import { INDEX_APP } from '../../install/index-names.js';
import { EVERYONE, grant } from '../../install/rbac.js';
import { API_SERVICE, SEARCH_API } from '../aggregated/names.js';

/** The APIService, and the role that lets anyone who has logged in ask it. What they see is the index's to decide. */
export function apiServiceObjects(namespace: string, certManager = false): JsonMap[] {
  const { group, version, resource } = SEARCH_API;
  const mayAsk = { apiGroups: [group], resources: [resource], verbs: ['list'] };
  const metadata = {
    name: API_SERVICE.name,
    ...(certManager && { annotations: injectionAnnotation(INDEX_APP, namespace) }),
  };
  const spec = {
    group,
    version,
    service: { namespace, name: INDEX_APP.name, port: INDEX_APP.port.number },
    // Below the 1000 of CRDs, so that `kubectl get results` goes on meaning one of theirs.
    groupPriorityMinimum: 100,
    versionPriority: 10,
  };
  return [
    ...grant(INDEX_APP, 'ClusterRole', { name: `${INDEX_APP.name}-callers` }, [EVERYONE], [mayAsk]),
    manifest(INDEX_APP, `${API_SERVICE.group}/v1`, 'APIService', metadata, { spec }),
  ];
}
