const ANYTHING = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

/** A small CRD, with what tests need to make and address its objects. */
export function customKind(
  group,
  kind,
  { resource = `${kind.toLowerCase()}s`, namespaced = true, shortNames, versions = { v1: {} } } = {},
) {
  const [version] = Object.keys(versions);
  const apiVersion = `${group}/${version}`;
  return {
    apiVersion,
    match: { group, kind, resource },
    crd: {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: {
        name: `${resource}.${group}`,
        annotations: { 'api-approved.kubernetes.io': 'unapproved, for tests' },
      },
      spec: {
        group,
        scope: namespaced ? 'Namespaced' : 'Cluster',
        names: { kind, plural: resource, shortNames },
        versions: Object.entries(versions).map(([name, { spec, subresources }]) => ({
          name,
          served: true,
          storage: name === version,
          subresources,
          schema: {
            openAPIV3Schema: spec
              ? { type: 'object', properties: { spec: { type: 'object', properties: spec } } }
              : ANYTHING,
          },
        })),
      },
    },
    object: (name, spec, metadata) => ({ apiVersion, kind, metadata: { name, ...metadata }, spec }),
    path: (name, namespace = 'default') =>
      `/apis/${apiVersion}${namespaced ? `/namespaces/${namespace}` : ''}/${resource}${name ? `/${name}` : ''}`,
  };
}

export const widgets = customKind('example.com', 'Widget', { shortNames: ['wg'] });
export const widgetClasses = customKind('example.com', 'WidgetClass', {
  resource: 'widgetclasses',
  namespaced: false,
});

export const plans = customKind('servicecatalog.k8s.io', 'ClusterServicePlan', {
  namespaced: false,
  versions: { v1beta1: {} },
});
export const applications = customKind('applicationconnector.kyma-project.io', 'Application', {
  namespaced: false,
  versions: { v1alpha1: {} },
});
export const claims = customKind('database.crossplane.io', 'MySQLInstance', { versions: { v1alpha1: {} } });
export const gcpClasses = customKind('database.gcp.crossplane.io', 'CloudSQLInstanceClass', {
  resource: 'cloudsqlinstanceclasses',
  namespaced: false,
  versions: { v1beta1: {} },
});
export const awsClasses = customKind('database.aws.crossplane.io', 'RDSInstanceClass', {
  resource: 'rdsinstanceclasses',
  namespaced: false,
  versions: { v1beta1: {} },
});
export const bindings = customKind('addons.cluster.x-k8s.io', 'ClusterResourceSetBinding', {
  versions: { v1beta1: {} },
});
export const clusters = customKind('cluster.x-k8s.io', 'Cluster', { versions: { v1beta1: {} } });

export const builtIn = {
  configMaps: { group: '', kind: 'ConfigMap', resource: 'configmaps' },
  namespaces: { group: '', kind: 'Namespace', resource: 'namespaces' },
  pods: { group: '', kind: 'Pod', resource: 'pods' },
  services: { group: '', kind: 'Service', resource: 'services' },
  claims: { group: '', kind: 'PersistentVolumeClaim', resource: 'persistentvolumeclaims' },
  deployments: { group: 'apps', kind: 'Deployment', resource: 'deployments' },
  replicaSets: { group: 'apps', kind: 'ReplicaSet', resource: 'replicasets' },
  jobs: { group: 'batch', kind: 'Job', resource: 'jobs' },
};

export const ownedBy = (name) => ({
  apiVersion: clusters.apiVersion,
  kind: 'Cluster',
  name,
  uid: `uid-${name}`,
});

/** The text of a rules file. Rules match widgets and are numbered, unless they say otherwise. */
export function rulesText(...rules) {
  const complete = rules.map((rule, index) => ({ name: `rule-${index}`, match: [widgets.match], ...rule }));
  return JSON.stringify({ apiVersion: 'kube-usher.dev/v1alpha1', kind: 'RuleSet', rules: complete }, null, 2);
}

export function reviewOf(object, oldObject, request) {
  const [version, group = ''] = object.apiVersion.split('/').reverse();
  return {
    apiVersion: 'admission.k8s.io/v1',
    kind: 'AdmissionReview',
    request: {
      uid: 'uid-1',
      kind: { group, version, kind: object.kind },
      resource: { group, version, resource: `${object.kind.toLowerCase()}s` },
      namespace: object.metadata?.namespace ?? 'default',
      operation: oldObject ? 'UPDATE' : 'CREATE',
      object,
      oldObject,
      ...request,
    },
  };
}
