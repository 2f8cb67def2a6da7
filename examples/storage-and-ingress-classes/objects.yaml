apiVersion: v1
kind: Namespace
metadata:
  name: shop
  labels: {tier: gold}
  annotations:
    example.com/storage-selector: disk=ssd
    example.com/ingress-selector: reach=public
---
apiVersion: v1
kind: Namespace
metadata:
  name: wiki
  annotations:
    example.com/storage-selector: disk=hdd
    example.com/ingress-selector: reach=internal
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
  labels: {disk: ssd}
  annotations:
    kube-usher.dev/allowed-namespaces: tier=gold
provisioner: example.com/disks
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: slow
  labels: {disk: hdd}
provisioner: example.com/disks
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: edge
  labels: {reach: public}
  annotations:
    kube-usher.dev/allowed-namespaces: tier=gold
spec:
  controller: example.com/ingress
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: office
  labels: {reach: internal}
spec:
  controller: example.com/ingress
