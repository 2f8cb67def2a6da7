# yaml-language-server: $schema=../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
presets: [cluster-api]
cases:
  - name: fills a binding from its owner, and labels it
    object:
      apiVersion: addons.cluster.x-k8s.io/v1beta1
      kind: ClusterResourceSetBinding
      metadata:
        name: addons
        ownerReferences: [{ apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster, name: prod, uid: 7be1d0aa }]
    expect:
      fields:
        spec.clusterName: prod
        metadata.labels["cluster.x-k8s.io/cluster-name"]: prod

  - name: leaves a binding with no owner alone
    object:
      apiVersion: addons.cluster.x-k8s.io/v1beta1
      kind: ClusterResourceSetBinding
      metadata: { name: addons }
    expect: { unchanged: true }

  - name: keeps Cluster API's own label where the field is unset
    object:
      apiVersion: cluster.x-k8s.io/v1beta1
      kind: Machine
      metadata: { name: m, labels: { cluster.x-k8s.io/cluster-name: prod } }
    expect: { unchanged: true }

  - name: denies moving a Machine to another Cluster
    old:
      apiVersion: cluster.x-k8s.io/v1beta1
      kind: Machine
      metadata: { name: m }
      spec: { clusterName: prod }
    object:
      apiVersion: cluster.x-k8s.io/v1beta1
      kind: Machine
      metadata: { name: m }
      spec: { clusterName: staging }
    expect: { denied: field is immutable }

  - name: denies a name that cannot be a label
    object:
      apiVersion: cluster.x-k8s.io/v1beta1
      kind: Machine
      metadata: { name: m }
      spec: { clusterName: not a label }
    expect: { denied: cannot be a label }
