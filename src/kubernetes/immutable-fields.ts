import { getOwn, type JsonMap } from '../base/json.js';
import { parsePath, pathCovers, pathsOverlap, type Path } from '../base/paths.js';
import { kindName, groupVersionKindOf, type GroupKind } from './objects.js';

const paths = (...texts: string[]): Path[] => texts.map(parsePath);
const SELECTOR = paths('spec.selector');
const DATA = paths('data', 'binaryData');

const GUARDED_IMMUTABLE: Record<string, Path[]> = {
  Pod: paths('spec'),
  PersistentVolumeClaim: paths('spec'),
  'Job.batch': paths('spec.template', 'spec.selector'),
  'Deployment.apps': SELECTOR,
  'ReplicaSet.apps': SELECTOR,
  'DaemonSet.apps': SELECTOR,
  'StatefulSet.apps': [...SELECTOR, ...paths('spec.serviceName', 'spec.volumeClaimTemplates')],
  'ControllerRevision.apps': DATA,
  'StorageClass.storage.k8s.io': paths('parameters'),
};

/**
 * Returns the immutable fields of a stored built-in object that the engine keeps rules from changing. The API server
 * rejects updates to them, apart from a few exceptions such as those in `MUTABLE`.
 */
export function guardedImmutableFields(kind: GroupKind, stored: JsonMap): Path[] {
  const name = kindName(kind);
  return name === 'ConfigMap' && stored.immutable === true ? DATA : (getOwn(GUARDED_IMMUTABLE, name) ?? []);
}

const ROLE_REF = paths('roleRef');

/** More fields that no update can change. The engine does not guard these, and leaves the refusal to the API server. */
const UNGUARDED_IMMUTABLE: Record<string, Path[]> = {
  Secret: paths('type'),
  Service: paths(
    'spec.clusterIP',
    'spec.clusterIPs[0]',
    'spec.loadBalancerClass',
    'spec.healthCheckNodePort',
  ),
  ResourceQuota: paths('spec.scopes'),
  PersistentVolume: ['volumeMode', 'csi', 'nfs', 'hostPath', 'local', 'iscsi', 'fc'].map((key) => [
    'spec',
    key,
  ]),
  'StatefulSet.apps': paths('spec.podManagementPolicy'),
  'Job.batch': [
    'completions',
    'completionMode',
    'podFailurePolicy',
    'successPolicy',
    'backoffLimitPerIndex',
    'managedBy',
  ].map((key) => ['spec', key]),
  'StorageClass.storage.k8s.io': paths('provisioner', 'reclaimPolicy', 'volumeBindingMode'),
  'VolumeAttributesClass.storage.k8s.io': paths('driverName', 'parameters'),
  'CSIDriver.storage.k8s.io': paths('spec.attachRequired', 'spec.volumeLifecycleModes'),
  'PriorityClass.scheduling.k8s.io': paths('value', 'preemptionPolicy'),
  'RuntimeClass.node.k8s.io': paths('handler'),
  'IngressClass.networking.k8s.io': paths('spec.controller'),
  'EndpointSlice.discovery.k8s.io': paths('addressType'),
  'RoleBinding.rbac.authorization.k8s.io': ROLE_REF,
  'ClusterRoleBinding.rbac.authorization.k8s.io': ROLE_REF,
  'ResourceClaim.resource.k8s.io': paths('spec'),
  'ResourceClaimTemplate.resource.k8s.io': paths('spec'),
};

/** The fields inside `GUARDED_IMMUTABLE` paths that an update may change nevertheless. */
const MUTABLE: Record<string, Path[]> = {
  Pod: paths(
    'spec.containers[*].image',
    'spec.initContainers[*].image',
    'spec.tolerations',
    'spec.activeDeadlineSeconds',
  ),
  PersistentVolumeClaim: paths('spec.resources.requests.storage', 'spec.volumeAttributesClassName'),
};

/** Returns the immutable field of a built-in object that overlaps `path`, or `undefined` if none is known. */
export function immutableFieldAt(object: JsonMap, path: Path): Path | undefined {
  const type = groupVersionKindOf(object);
  const name = kindName(type);
  if (getOwn(MUTABLE, name)?.some((mutable) => pathCovers(mutable, path))) return undefined;
  return [...guardedImmutableFields(type, object), ...(getOwn(UNGUARDED_IMMUTABLE, name) ?? [])].find(
    (field) => pathsOverlap(field, path),
  );
}
