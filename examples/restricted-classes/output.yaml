apiVersion: database.example.com/v1
kind: MySQLInstance
metadata:
  name: db
  namespace: bank
spec:
  storageGB: 20
  classRef:
    apiVersion: cloud.example.com/v1
    kind: SQLClass
    name: replicated
---
apiVersion: database.example.com/v1
kind: MySQLInstance
metadata:
  name: db
  namespace: blog
spec:
  storageGB: 20
  classSelector:
    matchLabels:
      engine: mysql
  classRef:
    apiVersion: cloud.example.com/v1
    kind: SQLClass
    name: single
