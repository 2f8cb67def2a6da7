# The metadata is for kustomize. The same file serves --rules and the webhook.
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata:
  name: rules
  annotations:
    config.kubernetes.io/function: |
      exec:
        path: ./kube-usher.sh
rules:
  - name: tier
    match:
      - { group: "", kind: ConfigMap, resource: configmaps }
    copyToLabels:
      fields:
        - { field: data.tier, label: example.com/tier, default: basic }
