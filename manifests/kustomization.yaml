# The install for all four presets. Set your own image in an overlay:
#   images: [{ name: kube-usher, newName: registry.example.com/kube-usher }]
# For other rules or another namespace, use `kube-usher manifests`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - workload.yaml
  - registration.yaml
