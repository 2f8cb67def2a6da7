apiVersion: database.example.com/v1
kind: MySQLInstance
metadata:
  name: db
  namespace: bank
spec:
  storageGB: 20
---
apiVersion: database.example.com/v1
kind: MySQLInstance
metadata:
  name: db
  namespace: blog
spec:
  storageGB: 20
