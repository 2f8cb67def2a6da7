apiVersion: v1
kind: Namespace
metadata:
  name: payments
  annotations:
    platform.example.com/default-composition: tier=prod,provider=aws
---
apiVersion: v1
kind: Namespace
metadata:
  name: sandbox
