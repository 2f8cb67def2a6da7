# Installs the controller, and the RuleSets in the folder `rules` of your own repository.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: kube-usher, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc}
  source:
    repoURL: https://git.example.com/platform/kube-usher # Your copy of this repository.
    targetRevision: main
    path: manifests/controller
    kustomize:
      images: [kube-usher=registry.example.com/kube-usher:0.1.0]
      # Deleting the CRD would delete every RuleSet.
      patches:
        - target: {kind: CustomResourceDefinition}
          patch: |
            - {op: add, path: /metadata/annotations/argocd.argoproj.io~1sync-options, value: "Prune=false,Delete=false"}
  syncPolicy:
    automated: {prune: true}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: kube-usher-rules, namespace: argocd}
spec:
  project: default
  destination: {server: https://kubernetes.default.svc}
  source:
    repoURL: https://git.example.com/platform/cluster
    targetRevision: main
    path: rules
    directory: {exclude: "*.test.yaml"}
  syncPolicy:
    automated: {prune: true}
    # The first sync fails until the other Application has installed the CRD.
    retry: {limit: 10}
---
# Do not apply this one: merge its key into the ConfigMap that Argo CD already has.
apiVersion: v1
kind: ConfigMap
metadata: {name: argocd-cm, namespace: argocd}
data:
  resource.customizations.health.kube-usher.dev_RuleSet: |
    local ready = obj.status and obj.status.conditions and obj.status.conditions[1]
    if not ready or ready.observedGeneration ~= obj.metadata.generation then
      return {status = "Progressing", message = "waiting for the controller"}
    end
    return {status = ready.status == "True" and "Healthy" or "Degraded", message = ready.message}
