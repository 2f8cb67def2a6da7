# yaml-language-server: $schema=../../rule-test.schema.json
apiVersion: kube-usher.dev/v1alpha1
kind: RuleTest
rules: [rules.yaml]
objects:
  - {apiVersion: v1, kind: Namespace, metadata: {name: payments, labels: {example.com/chargeback: "true", team: payments}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: new, labels: {example.com/chargeback: "true"}}}
  - {apiVersion: v1, kind: Namespace, metadata: {name: sandbox, labels: {team: labs}}}
cases:
  - name: corrects the label to the namespace's team
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: shop, namespace: payments, labels: {team: other}}
    expect:
      fields:
        metadata.labels.team: payments

  - name: falls back where the namespace has no team
    object:
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: report, namespace: new}
    expect:
      fields:
        metadata.labels.team: unassigned

  - name: leaves a namespace without chargeback alone
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: shop, namespace: sandbox}
    expect: {unchanged: true}
