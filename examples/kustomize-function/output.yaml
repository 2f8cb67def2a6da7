apiVersion: v1
kind: ConfigMap
metadata:
  name: shop
  labels:
    example.com/tier: silver
data:
  tier: silver
