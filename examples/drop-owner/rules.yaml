# yaml-language-server: $schema=../../rules.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata: {name: drop-owner}
rules:
  # Use this instead of the cluster-api preset, which fills the same field.
  - name: binding-cluster
    match: &bindings
      - {group: addons.cluster.x-k8s.io, kind: ClusterResourceSetBinding, resource: clusterresourcesetbindings}
    fillFromOwner:
      field: spec.clusterName
      owner: {group: cluster.x-k8s.io, kind: Cluster}
      dropOwner: true

  - name: binding-cluster-immutable
    match: *bindings
    setOnce:
      fields: [spec.clusterName]
