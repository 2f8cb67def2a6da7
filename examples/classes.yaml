# For --objects: what selectClass would find in a cluster.
apiVersion: v1
kind: Namespace
metadata:
  name: shop
  annotations:
    kube-usher.dev/default-class-selector: tier=gold
---
apiVersion: database.gcp.crossplane.io/v1beta1
kind: CloudSQLInstanceClass
metadata:
  name: gold-gcp
  labels: {tier: gold}
---
apiVersion: database.aws.crossplane.io/v1beta1
kind: RDSInstanceClass
metadata:
  name: gold-aws
  labels: {tier: gold}
  annotations:
    kube-usher.dev/class-weight: "10"
