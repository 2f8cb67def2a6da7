# kustomize build --enable-alpha-plugins --enable-exec .
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - input.yaml
patches:
  - target: { kind: ConfigMap, name: shop }
    patch: |
      - { op: replace, path: /data/tier, value: gold }
# Transformers run after patches, so the label says gold.
transformers:
  - rules.yaml
