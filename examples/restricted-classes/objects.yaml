apiVersion: v1
kind: Namespace
metadata:
  name: bank
  labels: {tier: gold}
---
apiVersion: v1
kind: Namespace
metadata:
  name: blog
---
# A provider ships this CRD and the ClusterRole after it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: sqlclasses.cloud.example.com
  labels:
    crossplane.io/resource-claim: MySQLInstance
spec:
  group: cloud.example.com
  scope: Cluster
  names: {kind: SQLClass, plural: sqlclasses}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: read-sqlclasses
  labels:
    kube-usher.dev/aggregate-to-classes: "true"
rules:
  - {apiGroups: [cloud.example.com], resources: [sqlclasses], verbs: [list, watch]}
---
apiVersion: cloud.example.com/v1
kind: SQLClass
metadata:
  name: replicated
  labels: {engine: mysql, zones: many}
  annotations:
    kube-usher.dev/allowed-namespaces: tier=gold
    kube-usher.dev/class-weight: "10"
    resourceclass.crossplane.io/is-default-class: "true"
---
apiVersion: cloud.example.com/v1
kind: SQLClass
metadata:
  name: single
  labels: {engine: mysql, zones: one}
