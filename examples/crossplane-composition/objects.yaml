apiVersion: v1
kind: Namespace
metadata:
  name: payments
  annotations:
    kube-usher.dev/default-class-selector: tier=prod
---
apiVersion: v1
kind: Namespace
metadata:
  name: sandbox
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: database-prod
  labels: {tier: prod}
spec:
  compositeTypeRef: {apiVersion: platform.example.com/v1, kind: Database}
  mode: Pipeline
  pipeline:
    - {step: render, functionRef: {name: function-patch-and-transform}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: database-dev
  labels: {tier: dev}
spec:
  compositeTypeRef: {apiVersion: platform.example.com/v1, kind: Database}
  mode: Pipeline
  pipeline:
    - {step: render, functionRef: {name: function-patch-and-transform}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name: bucket-prod
  labels: {tier: prod}
spec:
  compositeTypeRef: {apiVersion: platform.example.com/v1, kind: Bucket}
  mode: Pipeline
  pipeline:
    - {step: render, functionRef: {name: function-patch-and-transform}}
