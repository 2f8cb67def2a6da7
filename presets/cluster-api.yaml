# Keeps Cluster API objects tied to the Cluster that they were made for.
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata: { name: cluster-api }
rules:
  # Older bindings name their Cluster only in an owner reference.
  - name: binding-cluster-name
    match:
      - {
          group: addons.cluster.x-k8s.io,
          kind: ClusterResourceSetBinding,
          resource: clusterresourcesetbindings,
        }
    fillFromOwner:
      field: spec.clusterName
      owner: { group: cluster.x-k8s.io, kind: Cluster }

  - name: cluster-name-label
    match: &clusterMembers
      - {
          group: addons.cluster.x-k8s.io,
          kind: ClusterResourceSetBinding,
          resource: clusterresourcesetbindings,
        }
      - { group: cluster.x-k8s.io, kind: Machine, resource: machines }
      - { group: cluster.x-k8s.io, kind: MachineSet, resource: machinesets }
      - { group: cluster.x-k8s.io, kind: MachineDeployment, resource: machinedeployments }
      - { group: cluster.x-k8s.io, kind: MachinePool, resource: machinepools }
      - { group: cluster.x-k8s.io, kind: MachineHealthCheck, resource: machinehealthchecks }
    copyToLabels:
      # Cluster API reads and writes this label too, so it is never hashed or removed.
      encoding: raw
      whenUnset: keep
      fields:
        - { field: spec.clusterName, label: cluster.x-k8s.io/cluster-name }

  - name: cluster-name-immutable
    match: *clusterMembers
    setOnce:
      fields: [spec.clusterName]
