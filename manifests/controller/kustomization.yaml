# The controller, which takes its rules from RuleSets. Set your own image in an overlay:
#   images: [{ name: kube-usher, newName: registry.example.com/kube-usher }]
# For another namespace or other settings, use the chart beside this file, or `kube-usher manifests controller`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - install.yaml
