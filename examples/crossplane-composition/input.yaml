apiVersion: platform.example.com/v1
kind: Database
metadata:
  name: ledger
  namespace: payments
spec:
  storageGB: 100
---
apiVersion: platform.example.com/v1
kind: Database
metadata:
  name: scratch
  namespace: sandbox
spec:
  storageGB: 1
