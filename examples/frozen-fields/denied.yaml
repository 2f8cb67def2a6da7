apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 3
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      serviceAccountName: admin
      containers:
        - { name: web, image: "registry.example.com/web:1" }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ledger
  labels: { example.com/pinned: "true" }
spec:
  replicas: 3
  selector:
    matchLabels: { app: ledger }
  template:
    metadata:
      labels: { app: ledger }
    spec:
      containers:
        - { name: ledger, image: "registry.example.com/ledger:2" }
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
spec:
  project: default
  destination: { name: in-cluster, namespace: shop }
