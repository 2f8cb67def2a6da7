# yaml-language-server: $schema=../../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
rules: [rules.yaml]
objects: [objects.yaml]
cases:
  - name: takes the namespace's selector
    object:
      apiVersion: platform.example.com/v1
      kind: Database
      metadata: {name: db, namespace: payments}
    expect:
      fields:
        spec.compositionSelector.matchLabels: {tier: prod, provider: aws}
        spec.compositionRef: null

  - name: falls back on the rule's selector
    object:
      apiVersion: platform.example.com/v1
      kind: Database
      metadata: {name: db, namespace: sandbox}
    expect:
      fields:
        spec.compositionSelector.matchLabels: {tier: dev}

  - name: keeps the user's selector
    object:
      apiVersion: platform.example.com/v1
      kind: Database
      metadata: {name: db, namespace: payments}
      spec: {compositionSelector: {matchLabels: {tier: test}}}
    expect: {unchanged: true}
