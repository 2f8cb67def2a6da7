# Exported from the CRM.
apiVersion: platform.example.com/v1
kind: Tenant
metadata:
  name: cafe-zurich-eu-1e20f383
  annotations:
    kube-usher.dev/original-name: Café Zürich (EU)
spec:
  crmId: "0042"
---
apiVersion: platform.example.com/v1
kind: Tenant
metadata:
  name: already-valid
spec:
  crmId: "0043"
