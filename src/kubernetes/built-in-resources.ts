import type { Resource } from './objects.js';

/** For each group, its kinds, each followed by its short names. */
const KINDS: Record<string, string[]> = {
  '': [
    'ConfigMap cm',
    'Endpoints ep',
    'Event ev',
    'LimitRange limits',
    'Namespace ns',
    'Node no',
    'PersistentVolume pv',
    'PersistentVolumeClaim pvc',
    'Pod po',
    'PodTemplate',
    'ReplicationController rc',
    'ResourceQuota quota',
    'Secret',
    'Service svc',
    'ServiceAccount sa',
  ],
  'admissionregistration.k8s.io': [
    'MutatingAdmissionPolicy',
    'MutatingAdmissionPolicyBinding',
    'MutatingWebhookConfiguration',
    'ValidatingAdmissionPolicy',
    'ValidatingAdmissionPolicyBinding',
    'ValidatingWebhookConfiguration',
  ],
  'apiextensions.k8s.io': ['CustomResourceDefinition crd crds'],
  'apiregistration.k8s.io': ['APIService'],
  apps: ['ControllerRevision', 'DaemonSet ds', 'Deployment deploy', 'ReplicaSet rs', 'StatefulSet sts'],
  autoscaling: ['HorizontalPodAutoscaler hpa'],
  batch: ['CronJob cj', 'Job'],
  'certificates.k8s.io': ['CertificateSigningRequest csr'],
  'coordination.k8s.io': ['Lease'],
  'discovery.k8s.io': ['EndpointSlice'],
  'events.k8s.io': ['Event ev'],
  'flowcontrol.apiserver.k8s.io': ['FlowSchema', 'PriorityLevelConfiguration'],
  'networking.k8s.io': ['IPAddress ip', 'Ingress ing', 'IngressClass', 'NetworkPolicy netpol', 'ServiceCIDR'],
  'node.k8s.io': ['RuntimeClass'],
  policy: ['PodDisruptionBudget pdb'],
  'rbac.authorization.k8s.io': ['ClusterRole', 'ClusterRoleBinding', 'Role', 'RoleBinding'],
  'resource.k8s.io': ['DeviceClass', 'ResourceClaim', 'ResourceClaimTemplate', 'ResourceSlice'],
  'scheduling.k8s.io': ['PriorityClass pc'],
  'storage.k8s.io': [
    'CSIDriver',
    'CSINode',
    'CSIStorageCapacity',
    'StorageClass sc',
    'VolumeAttachment',
    'VolumeAttributesClass vac',
  ],
};

function pluralOf(kind: string): string {
  return kind === 'Endpoints'
    ? 'endpoints'
    : `${kind.toLowerCase().replace(/y$/, 'ie').replace(/s$/, 'se')}s`;
}

/** The built-in resources that can be listed and watched, core group first. Used when there is no cluster to ask. */
export const BUILT_IN_RESOURCES: readonly (Resource & { shortNames: string[] })[] = Object.entries(
  KINDS,
).flatMap(([group, entries]) =>
  entries.map((entry) => {
    const [kind = '', ...shortNames] = entry.split(' ');
    return { group, kind, resource: pluralOf(kind), shortNames };
  }),
);
