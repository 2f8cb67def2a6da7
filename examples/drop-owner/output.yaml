apiVersion: addons.cluster.x-k8s.io/v1beta1
kind: ClusterResourceSetBinding
metadata:
  name: addons
  ownerReferences:
    - {apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster, name: prod, uid: 7be1d0aa}
    - {apiVersion: addons.cluster.x-k8s.io/v1beta1, kind: ClusterResourceSet, name: cni, uid: 91c4e7f3}
spec:
  clusterName: prod
