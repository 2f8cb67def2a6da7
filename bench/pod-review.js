const NAMESPACE = 'shop';
const OWNER_UID = '0b6f3c1e-52d7-4a0c-9d55-7c1f0e8a9b42';
const TOKEN_VOLUME = 'kube-api-access-7xk2p';

/** The Pod's containers. Two have no limits, and one of those has a partial security context. */
export const CONTAINERS = [
  {
    name: 'web',
    image: 'registry.example.com/shop/web:1.42.0',
    ports: [{ name: 'http', containerPort: 8080, protocol: 'TCP' }],
    env: [{ name: 'LOG_LEVEL', value: 'info' }],
    resources: { limits: { cpu: '1', memory: '512Mi' }, requests: { cpu: '1', memory: '512Mi' } },
  },
  {
    name: 'proxy',
    image: 'registry.example.com/mesh/proxy:2.8.1',
    args: ['--upstream=127.0.0.1:8080'],
    resources: {},
    securityContext: { capabilities: { drop: ['NET_RAW'] }, runAsUser: 1337 },
  },
  { name: 'logs', image: 'registry.example.com/tools/logs:3.1.0', resources: {} },
];

const withDefaults = (container) => ({
  ...container,
  terminationMessagePath: '/dev/termination-log',
  terminationMessagePolicy: 'File',
  imagePullPolicy: 'IfNotPresent',
});

const LIST_KEYS = { containers: ['name'], env: ['name'], ports: ['containerPort', 'protocol'] };

/** The `fieldsV1` of a map. A list with no keys is owned whole. */
function fieldsOf(map) {
  const owned = (value) => (value?.constructor === Object ? fieldsOf(value) : {});
  const marked = (fields) => (Object.keys(fields).length > 0 ? { '.': {}, ...fields } : {});
  const elements = (list, keys) =>
    Object.fromEntries(list.map((each) => [`k:${JSON.stringify(each, keys)}`, marked(owned(each))]));
  return Object.fromEntries(
    Object.keys(map)
      .sort()
      .map((key) => [
        `f:${key}`,
        marked(LIST_KEYS[key] ? elements(map[key], LIST_KEYS[key]) : owned(map[key])),
      ]),
  );
}

/** What the built-in admission plugins add before a webhook is called. No manager owns it. */
function admitted(spec) {
  const mount = {
    name: TOKEN_VOLUME,
    readOnly: true,
    mountPath: '/var/run/secrets/kubernetes.io/serviceaccount',
  };
  const sources = [
    { serviceAccountToken: { expirationSeconds: 3607, path: 'token' } },
    { configMap: { name: 'kube-root-ca.crt', items: [{ key: 'ca.crt', path: 'ca.crt' }] } },
    {
      downwardAPI: {
        items: [{ path: 'namespace', fieldRef: { apiVersion: 'v1', fieldPath: 'metadata.namespace' } }],
      },
    },
  ];
  return {
    volumes: [{ name: TOKEN_VOLUME, projected: { sources, defaultMode: 420 } }],
    ...spec,
    containers: spec.containers.map((container) => ({ ...container, volumeMounts: [mount] })),
    serviceAccountName: 'default',
    serviceAccount: 'default',
    tolerations: ['not-ready', 'unreachable'].map((state) => ({
      key: `node.kubernetes.io/${state}`,
      operator: 'Exists',
      effect: 'NoExecute',
      tolerationSeconds: 300,
    })),
    priority: 0,
    preemptionPolicy: 'PreemptLowerPriority',
  };
}

/** The review of a Pod that the ReplicaSet controller creates. */
export function podReview(containers) {
  const metadata = {
    generateName: 'web-6d4cf56db6-',
    labels: { app: 'web', 'pod-template-hash': '6d4cf56db6' },
  };
  const spec = {
    containers: containers.map(withDefaults),
    restartPolicy: 'Always',
    terminationGracePeriodSeconds: 30,
    dnsPolicy: 'ClusterFirst',
    securityContext: {},
    schedulerName: 'default-scheduler',
    enableServiceLinks: true,
  };
  const owner = { apiVersion: 'apps/v1', kind: 'ReplicaSet', name: 'web-6d4cf56db6', uid: OWNER_UID };
  const fieldsV1 = {
    'f:metadata': {
      ...fieldsOf(metadata),
      'f:ownerReferences': { '.': {}, [`k:{"uid":"${OWNER_UID}"}`]: {} },
    },
    'f:spec': fieldsOf(spec),
  };
  const kind = { group: '', version: 'v1', kind: 'Pod' };
  const resource = { group: '', version: 'v1', resource: 'pods' };
  return JSON.stringify({
    kind: 'AdmissionReview',
    apiVersion: 'admission.k8s.io/v1',
    request: {
      uid: '5f0d2a77-3c41-4be8-a1d6-92e4c07b3f18',
      kind,
      resource,
      requestKind: kind,
      requestResource: resource,
      namespace: NAMESPACE,
      operation: 'CREATE',
      userInfo: {
        username: 'system:serviceaccount:kube-system:replicaset-controller',
        uid: 'c2a9e1d4-8b37-4f60-b5a2-1e7d3c9f4a06',
        groups: ['system:serviceaccounts', 'system:serviceaccounts:kube-system', 'system:authenticated'],
        extra: { 'authentication.kubernetes.io/credential-id': ['JTI=7e1b5c90-4d2f-4a83-9c6e-0f8a2b7d1e35'] },
      },
      object: {
        kind: 'Pod',
        apiVersion: 'v1',
        metadata: {
          ...metadata,
          namespace: NAMESPACE,
          ownerReferences: [{ ...owner, controller: true, blockOwnerDeletion: true }],
          managedFields: [
            {
              manager: 'kube-controller-manager',
              operation: 'Update',
              apiVersion: 'v1',
              time: '2026-01-15T09:30:00Z',
              fieldsType: 'FieldsV1',
              fieldsV1,
            },
          ],
        },
        spec: admitted(spec),
        status: {},
      },
      oldObject: null,
      dryRun: false,
      options: { kind: 'CreateOptions', apiVersion: 'meta.k8s.io/v1' },
    },
  });
}
