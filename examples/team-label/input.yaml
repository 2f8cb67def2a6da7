apiVersion: v1
kind: Namespace
metadata:
  name: payments
  labels:
    example.com/chargeback: "true"
    team: payments
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  namespace: payments
spec:
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers:
        - name: web
          image: nginx
