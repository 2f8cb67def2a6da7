# yaml-language-server: $schema=../../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
rules: [rules.yaml]
cases:
  - name: labels a ConfigMap with its tier
    object: {apiVersion: v1, kind: ConfigMap, metadata: {name: shop}, data: {tier: gold}}
    expect:
      fields:
        metadata.labels["example.com/tier"]: gold

  - name: takes one with no tier for basic
    object: {apiVersion: v1, kind: ConfigMap, metadata: {name: shop}}
    expect:
      fields:
        metadata.labels["example.com/tier"]: basic
