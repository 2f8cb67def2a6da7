# yaml-language-server: $schema=../../rules.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleSet
metadata: {name: gateway-routes}
rules:
  - name: route-parents
    match:
      - {group: gateway.networking.k8s.io, kind: HTTPRoute, resource: httproutes}
    copyToLabels:
      fields:
        - {field: "spec.parentRefs[*].name", label: gateway.example.com/}
