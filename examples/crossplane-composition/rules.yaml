# yaml-language-server: $schema=../../rules.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata: {name: crossplane-composition}
rules:
  # Crossplane v2 keeps its own fields under spec.crossplane.
  - name: database-composition
    match:
      - {group: platform.example.com, kind: Database, resource: databases}
    selectClass:
      selectorField: spec.crossplane.compositionSelector
      refField: spec.crossplane.compositionRef.name
      refFormat: name
      skipIfSet: [spec.crossplane.compositionRevisionRef]
      defaultSelector: {matchLabels: {tier: dev}}
      classes:
        - group: apiextensions.crossplane.io
          kind: Composition
          resource: compositions
          where:
            - {field: spec.compositeTypeRef.apiVersion, operator: In, values: [platform.example.com/v1]}
            - {field: spec.compositeTypeRef.kind, operator: In, values: [Database]}
