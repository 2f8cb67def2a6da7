apiVersion: platform.example.com/v1
kind: Database
metadata:
  name: ledger
  namespace: payments
spec:
  storageGB: 100
  compositionSelector:
    matchLabels:
      tier: prod
      provider: aws
---
apiVersion: platform.example.com/v1
kind: Database
metadata:
  name: scratch
  namespace: sandbox
spec:
  storageGB: 1
  compositionSelector:
    matchLabels:
      tier: dev
