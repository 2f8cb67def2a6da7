# yaml-language-server: $schema=../../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
rules: [rules.yaml]
cases:
  - name: labels the destination, and hashes the URL
    object: input.yaml
    expect:
      fields:
        metadata.labels["destination.example.com/server"]: https-kubernetes.default.svc-1710ce7a0d4dfc0d
        metadata.labels["destination.example.com/namespace"]: shop
        metadata.labels["destination.example.com/name"]: null

  - name: removes the label of a field that is gone
    old: output.yaml
    object:
      apiVersion: argoproj.io/v1alpha1
      kind: Application
      metadata: {name: shop, labels: {destination.example.com/namespace: shop}}
      spec: {destination: {name: prod}}
    expect:
      fields:
        metadata.labels["destination.example.com/name"]: prod
        metadata.labels["destination.example.com/namespace"]: null

  - name: leaves a labelled Application alone
    object: output.yaml
    expect: {unchanged: true}
