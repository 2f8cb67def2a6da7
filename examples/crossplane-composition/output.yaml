apiVersion: platform.example.com/v1
kind: Database
metadata:
  name: ledger
  namespace: payments
spec:
  storageGB: 100
  crossplane:
    compositionSelector:
      matchLabels:
        tier: prod
    compositionRef:
      name: database-prod
---
apiVersion: platform.example.com/v1
kind: Database
metadata:
  name: scratch
  namespace: sandbox
spec:
  storageGB: 1
  crossplane:
    compositionSelector:
      matchLabels:
        tier: dev
    compositionRef:
      name: database-dev
