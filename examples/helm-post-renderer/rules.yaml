# Helm 3:
#   helm template shop ./chart --post-renderer ./post-renderer.sh
# Helm 4:
#   helm plugin install ./plugin
#   helm template shop ./chart --post-renderer kube-usher --post-renderer-args --rules=rules.yaml
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata: {name: helm-post-renderer}
rules:
  - name: tier
    match:
      - { group: "", kind: ConfigMap, resource: configmaps }
    copyToLabels:
      fields:
        - { field: data.tier, label: example.com/tier, default: basic }
