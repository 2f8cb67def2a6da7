apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
    spec:
      serviceAccountName: web
      containers:
        - { name: web, image: "registry.example.com/web:1" }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: ledger
  labels: { example.com/pinned: "true" }
spec:
  replicas: 1
  selector:
    matchLabels: { app: ledger }
  template:
    metadata:
      labels: { app: ledger }
    spec:
      containers:
        - { name: ledger, image: "registry.example.com/ledger:1" }
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
spec:
  project: shop
  destination: { name: in-cluster, namespace: shop }
