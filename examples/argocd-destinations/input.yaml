apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: shop
spec:
  project: default
  destination:
    server: https://kubernetes.default.svc
    namespace: shop
