# yaml-language-server: $schema=../../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
rules: [rules.yaml]
cases:
  - name: gives a label for each parent
    object: input.yaml
    expect:
      fields:
        metadata.labels["gateway.example.com/edge"]: "true"
        metadata.labels["gateway.example.com/internal"]: "true"

  - name: removes the label of a parent that is gone
    old: output.yaml
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      metadata: {name: shop, labels: {gateway.example.com/edge: "true", gateway.example.com/internal: "true"}}
      spec: {parentRefs: [{name: edge}]}
    expect:
      fields:
        metadata.labels: {gateway.example.com/edge: "true"}

  - name: leaves a route with no parent alone
    object:
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      metadata: {name: shop}
    expect: {unchanged: true}
