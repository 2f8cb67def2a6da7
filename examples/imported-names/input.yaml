# Exported from the CRM.
apiVersion: platform.example.com/v1
kind: Tenant
metadata:
  name: Café Zürich (EU)
spec:
  crmId: "0042"
---
apiVersion: platform.example.com/v1
kind: Tenant
metadata:
  name: already-valid
spec:
  crmId: "0043"
