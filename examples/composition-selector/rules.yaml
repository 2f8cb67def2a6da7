# yaml-language-server: $schema=../../rules.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata: {name: composition-selector}
rules:
  # With no classes the rule only defaults the selector, and Crossplane resolves it.
  - name: default-composition
    match:
      - {group: platform.example.com, kind: Database, resource: databases}
    selectClass:
      selectorField: spec.compositionSelector
      refField: spec.compositionRef
      namespaceAnnotation: platform.example.com/default-composition
      defaultSelector: {matchLabels: {tier: dev}}
