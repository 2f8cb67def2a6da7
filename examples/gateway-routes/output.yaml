apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: shop
  labels:
    gateway.example.com/edge: "true"
    gateway.example.com/internal: "true"
spec:
  parentRefs:
    - name: edge
    - name: internal # for the back office
