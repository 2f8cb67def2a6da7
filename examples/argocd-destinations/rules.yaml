# yaml-language-server: $schema=../../rules.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata: {name: argocd-destinations}
rules:
  - name: application-destination
    match:
      - {group: argoproj.io, kind: Application, resource: applications}
    copyToLabels:
      fields:
        # A URL is not a label value, so it becomes a stem and a hash. find does the same to yours.
        - {field: spec.destination.server, label: destination.example.com/server}
        - {field: spec.destination.name, label: destination.example.com/name}
        - {field: spec.destination.namespace, label: destination.example.com/namespace}
