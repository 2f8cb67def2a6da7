apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
  labels:
    destination.example.com/server: https-kubernetes.default.svc-1710ce7a0d4dfc0d
    destination.example.com/namespace: shop
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: shop
