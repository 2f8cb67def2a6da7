apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: shop
  annotations:
    example.com/storage-selector: disk=ssd
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 1Gi
  storageClassName: fast
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  namespace: shop
spec:
  rules:
    - host: shop.example.com
  ingressClassName: edge
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: wiki
  annotations:
    example.com/storage-selector: disk=hdd
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 1Gi
  storageClassName: slow
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  namespace: wiki
spec:
  rules:
    - host: wiki.example.com
  ingressClassName: office
