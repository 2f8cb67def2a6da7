# Installs the controller, and then the RuleSets in the folder `rules` of your own repository.
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: kube-usher, namespace: flux-system}
spec:
  url: https://git.example.com/platform/kube-usher # Your copy of this repository.
  ref: {branch: main}
  interval: 1h
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: kube-usher, namespace: flux-system}
spec:
  sourceRef: {kind: GitRepository, name: kube-usher}
  path: ./manifests/controller
  images: [{name: kube-usher, newName: registry.example.com/kube-usher}]
  interval: 10m
  wait: true
  prune: true
  # Pruning the CRD would delete every RuleSet.
  patches:
    - target: {kind: CustomResourceDefinition}
      patch: |
        - {op: add, path: /metadata/annotations/kustomize.toolkit.fluxcd.io~1prune, value: disabled}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: kube-usher-rules, namespace: flux-system}
spec:
  dependsOn: [{name: kube-usher}]
  sourceRef: {kind: GitRepository, name: flux-system}
  path: ./rules # Keep RuleTests out of it, or list the RuleSets in a kustomization.yaml.
  interval: 10m
  prune: true
  wait: true
  # Without this, a RuleSet that has no status yet counts as healthy. It needs Flux 2.5.
  healthCheckExprs:
    - apiVersion: kube-usher.dev/v1alpha1
      kind: RuleSet
      current: has(status.conditions) && status.conditions.exists(c, c.type == 'Ready' && c.status == 'True' && c.observedGeneration == metadata.generation)
