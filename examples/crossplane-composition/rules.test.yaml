# yaml-language-server: $schema=../../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
rules: [rules.yaml]
objects: [objects.yaml]
cases:
  - name: picks the Composition of its own kind, by the namespace's selector
    object:
      apiVersion: platform.example.com/v1
      kind: Database
      metadata: {name: db, namespace: payments}
    expect:
      fields:
        spec.crossplane.compositionRef.name: database-prod

  - name: falls back on the rule's selector
    object:
      apiVersion: platform.example.com/v1
      kind: Database
      metadata: {name: db, namespace: sandbox}
    expect:
      fields:
        spec.crossplane.compositionRef.name: database-dev

  - name: leaves a Database that pins a revision alone
    object:
      apiVersion: platform.example.com/v1
      kind: Database
      metadata: {name: db, namespace: payments}
      spec: {crossplane: {compositionRevisionRef: {name: database-1}}}
    expect: {unchanged: true}
